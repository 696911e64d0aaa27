"""What changed since the earlier analysis, in words."""

import numpy as np

from pca_dash.core.analysis import Analysis
from pca_dash.core.carry_over import SameRows, label_in
from pca_dash.core.rerun.earlier import Earlier
from pca_dash.core.rerun.matching import Partner
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import named
from pca_dash.tables.dataset import Dataset
from pca_dash.wording import count, listing, shorten, when

MOST_NAMED, MOST_TURNS = 3, 8


def differences(earlier: Earlier, analysis: Analysis, found: list[Partner], dropped: list[str]) -> tuple[str, ...]:
    kept = analysis.components
    said = [
        _rows(earlier, analysis),
        _unfitted(earlier, analysis),
        *_columns(earlier, analysis),
        when(dropped, f"These choices no longer apply: {'; '.join(dict.fromkeys(dropped))}."),
        when(kept != earlier.kept, f"It keeps {count(kept, 'component')}, and not {earlier.kept}."),
        _turns(analysis, found[: min(kept, MOST_TURNS)]),
    ]
    return tuple(filter(None, said))


def _rows(earlier: Earlier, analysis: Analysis) -> str:
    then, new = shorten(earlier.name), analysis.dataset
    if not earlier.analysis:
        return f"The fit has {count(len(analysis.model.rows), 'row')}, and that of {then} had {earlier.settled.rows:,}."
    old = earlier.analysis.dataset
    same = SameRows(old, new, earlier.options)
    found, lost = same.find(np.ones(old.rows, bool))
    if found.all() and not lost.any():
        alike = "labels" if same.has_labels else "values"
        return f"It has {count(new.rows, 'row')}, with the same {alike} as the {old.rows:,} of {then}."
    gained, gone = _some(new, analysis, ~found), _some(old, earlier.analysis, lost)
    moves = filter(None, [when(gained, f"gained {gained}"), when(gone, f"lost {gone}")])
    return f"Against {then}, it has {' and '.join(moves)}."


def _unfitted(earlier: Earlier, analysis: Analysis) -> str:
    """New rows may all fall to a rule, or lack a line in the sample sheet."""
    if not earlier.analysis:
        return ""
    now, then = (it.dataset.rows - len(it.model.rows) for it in (analysis, earlier.analysis))
    said = when(now != then, f"The fit leaves out {count(now, 'row')}, where it left out {then:,}.")
    if (joined := analysis.dataset.joined) and joined.matched < joined.table.rows:
        said += f" The sample sheet matches only {count(joined.matched, 'row')}."
    return said.strip()


def _some(table: Dataset, analysis: Analysis, mask: Array) -> str:
    rows, label = np.flatnonzero(mask), label_in(table, analysis.options)
    names = listing(list(map(shorten, table.row_names(label, rows[:MOST_NAMED]))), total=len(rows))
    return when(len(rows), count(len(rows), "row") + when(label, f" ({names})"))


def _columns(earlier: Earlier, analysis: Analysis) -> list[str]:
    old, new = earlier.settled.roles, analysis.dataset.without_sheet.columns
    was_fitted, is_fitted = set(earlier.loadings.index), set(analysis.variables)
    kinds = {
        "Columns lost": [name for name in old if name not in new],
        "Columns gained, and fitted": [name for name in new if name not in old and name in is_fitted],
        "Columns gained, and not fitted": [name for name in new if name not in old and name not in is_fitted],
        "No longer fitted": [name for name in new if name in was_fitted and name not in is_fitted],
        "Now fitted too": [name for name in old if name in is_fitted and name not in was_fitted],
    }
    return [f"{kind}: {named(names)}." for kind, names in kinds.items() if names]


def _turns(analysis: Analysis, found: list[Partner]) -> str:
    if not found:
        return "Too few variables are the same for the components to be compared."

    def turn(place: int, partner: Partner) -> str:
        moved = when(partner.earlier != place, f" (which was {analysis.shown.usual_name(partner.earlier)})")
        return f"{analysis.shown.name(place)}{moved} by {partner.degrees:.{int(partner.degrees < 9.95)}f}°"

    turns = listing([turn(*pair) for pair in enumerate(found)], MOST_TURNS)
    return f"The components have turned: {turns}, where 0° is unchanged and 90° is unrelated."
