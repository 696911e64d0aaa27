"""The result of a fit, as labelled pandas objects. Costly parts are computed on first use."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pca_dash.core import fitting, new_rows
from pca_dash.core.decompose import blocks
from pca_dash.core.diagnostics import bootstrap, cautions, how_many, left_out, outliers
from pca_dash.core.diagnostics.assumptions import why_absent
from pca_dash.core.diagnostics.outliers import Yardstick
from pca_dash.core.diagnostics.questions import questions_of
from pca_dash.core.groups import numbered
from pca_dash.core.interpret import contrast, items, profiles, sentences
from pca_dash.core.interpret.associations import Association, correlation, of_other_columns
from pca_dash.core.interpret.clusters import Clusters
from pca_dash.core.model import Model
from pca_dash.core.options import Options
from pca_dash.core.recipe import Recipe
from pca_dash.core.rotation import Rotated
from pca_dash.core.saved_model import Components, SavedModel, numbered_components
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.more_rows import as_more_rows
from pca_dash.tables.notes import Note, Question, Rank, most_pressing
from pca_dash.tables.sources import Source
from pca_dash.wording import count, when

if TYPE_CHECKING:
    from sklearn.pipeline import Pipeline

BESIDE_COMPONENTS = "t2", "q", "level", "measure", "communality"  # columns of the same tables


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    dataset: Dataset
    options: Options
    model: Model  # without any rotation
    clusters: Clusters | None = None
    presentation: Mapping[str, Any] = field(default_factory=dict)  # the choices that change no number, for `save`
    changes: tuple[str, ...] = ()  # since the analysis whose settings it took

    @classmethod
    def fit(cls, dataset: Dataset, options: Options, lenient: bool = False) -> Analysis:
        """If `lenient`, as a link must be after a refit, components that do not exist are passed over."""
        analysis = cls(dataset, options, *fitting.fit(dataset, options))
        if not lenient:
            analysis.check_asked()
        if options.component_name:
            shown = analysis.shown
            numbered(options.component_name, list(map(shown.usual_name, range(shown.rank))), BESIDE_COMPONENTS)
        return analysis

    def check_asked(self) -> None:
        options, rank = self.options, self.model.rank
        if (asked := max(options.components or 0, *options.flip, 0)) > rank:
            raise InputError(f"This table has {count(rank, 'component')}, so choose 1 to {rank}, not {asked}.")
        if (asked := max([len(options.component_name), *options.flip])) > self.shown.rank:
            raise InputError(f"Only {count(self.shown.rank, 'component')} can be named or flipped, and not {asked}.")
        if len(options.cluster_name) > (found := len(self.clusters.sizes) if self.clusters else 0):
            raise InputError(f"There are more names for clusters than the {found} that were found (--clusters).")

    @cached_property
    def shown(self) -> Model:
        """The model whose scores and loadings are given: the rotated one, if there is one."""
        options = self.options
        if not options.rotate:
            return self.model
        return Rotated.of(self.model, options.rotate, self.components, options.flip, options.component_name)

    @property
    def component_names(self) -> pd.Index:
        return pd.Index([self.shown.name(component) for component in range(self.components)])

    # What was fitted

    @property
    def variables(self) -> list[str]:
        return list(self.model.variables)

    @cached_property
    def index(self) -> pd.Index:
        """The fitted rows: by a DataFrame's own index, or else by position in the table as read."""
        return self.dataset.index(self.model.rows)

    @property
    def rows_read(self) -> int:
        return self.dataset.rows

    @property
    def account(self) -> str:
        rows = f"{self.model.size:,} of {count(self.rows_read, 'row')}"
        steps = filter(None, (step.brief for step in self.model.steps))
        turned = [self.options.rotate] if self.options.rotate else []
        return " · ".join([rows, count(len(self.model.variables), "variable"), *steps, *turned])

    @cached_property
    def remarks(self) -> list[Note]:
        """The same as `history`, the weightiest first."""
        return sorted(self.history, key=lambda note: note.rank)

    @property
    def history(self) -> list[Note]:
        """Every guess, omission and fill, in the order in which they were made."""
        found = [*self.model.dataset.remarks, *self.model.prepared.notes]
        found += [Note(text, Rank.GUESS) for text in self.changes]
        ellipses = when(self.model.weights is not None, "ellipses, p-values, ")
        if why := why_absent(self.model, f"outlier limits, {ellipses}intervals or cross-validated errors"):
            found.append(Note(why, Rank.GUESS))
        if self.model.decomposition.truncated:
            text = f"Only the first {self.model.rank} components were computed. Their shares are of the whole variance."
            found.append(Note(text, Rank.GUESS))
        return found

    @property
    def plane(self) -> tuple[int, ...]:
        return (0, 1)[: self.shown.rank]

    @cached_property
    def warnings(self) -> list[str]:
        """Reasons to doubt the picture of the first two components."""
        return [note.text for note in cautions.cautions(self.shown, self.plane)]

    @property
    def notes(self) -> list[str]:
        return [*self.warnings, *(note.text for note in self.remarks)]

    @cached_property
    def doubts(self) -> list[Question]:
        return questions_of(self.model)

    @property
    def questions(self) -> list[Question]:
        """Where another reading is plausible and would change the result: at most three, the weightiest first."""
        return most_pressing(self.doubts)

    # How many components

    @cached_property
    def eigenvalues(self) -> pd.Series[float]:
        return pd.Series(self.model.eigenvalues, numbered_components(self.model.rank), name="eigenvalue")

    @cached_property
    def explained(self) -> pd.Series[float]:
        return pd.Series(self.model.shares, numbered_components(self.model.rank), name="explained")

    @property
    def suggested_components(self) -> int:
        return how_many.shuffled(self.model).suggested

    @cached_property
    def components(self) -> int:
        return fitting.kept_of(self.model, self.options)

    @cached_property
    def variance(self) -> pd.DataFrame:
        table = pd.concat([self.eigenvalues, self.explained, self.explained.cumsum().rename("cumulative")], axis=1)
        return table.assign(shuffled=how_many.shuffled(self.model).eigenvalues)

    @property
    def suggestions(self) -> dict[str, int | None]:
        """The number of components by each rule; None where a rule does not apply."""
        return {
            "parallel analysis": self.suggested_components,
            "cross-validation": left_out.cross_validated(self.model),
            "elbow": how_many.elbow(self.model),
            "threshold": how_many.for_threshold(self.model, self.options.threshold),
            "eigenvalue above 1": how_many.above_one(self.model),
        }

    # Variables

    def _by_variable(self, values: Array, names: pd.Index | None = None) -> pd.DataFrame:
        return pd.DataFrame(values, pd.Index(self.model.variables), self.component_names if names is None else names)

    @cached_property
    def loadings(self) -> pd.DataFrame:
        return self._by_variable(self.shown.loadings(range(self.components)))

    @cached_property
    def correlations(self) -> pd.DataFrame:
        return self._by_variable(self.shown.correlations(range(self.components)))

    @cached_property
    def contributions(self) -> pd.DataFrame:
        return self._by_variable(self.shown.contributions(range(self.components)))

    @cached_property
    def cos2(self) -> pd.DataFrame:
        return self._by_variable(self.shown.cos2(range(self.components)))

    @cached_property
    def sentences(self) -> list[str]:
        kept = tuple(range(min(self.components, 10)))
        found = [*(sentences.describe(self.shown, c) for c in kept), *sentences.best_separations(self.shown, kept)]
        return [str(sentence) for sentence in found]

    @cached_property
    def _associations(self) -> dict[str, Association]:
        return of_other_columns(self.shown, self.components)

    def _by_other_column(self, values: list[Array]) -> pd.DataFrame:
        names = self.component_names
        return pd.DataFrame(np.reshape(values, (-1, self.components)), list(self._associations), names)

    @cached_property
    def associations(self) -> pd.DataFrame:
        """Each group (η²) and supplementary column (r) against each kept component."""
        table = self._by_other_column([found.values for found in self._associations.values()])
        table.insert(0, "measure", [found.measure for found in self._associations.values()])
        return table

    @cached_property
    def association_p_values(self) -> pd.DataFrame:
        """Of each of those, by the F test and with no correction for their number."""
        return self._by_other_column([found.p_values() for found in self._associations.values()])

    def correlation(self, first: str, second: str) -> float:
        """The true r of two numeric columns over the fitted rows that have both; of variables, as prepared."""
        one, other = self._numeric(first), self._numeric(second)
        known, weights = ~np.isnan(other), self.model.weights
        return float(correlation(one[known], other[known, None], None if weights is None else weights[known])[0])

    def _numeric(self, name: str) -> Array:
        if name in self.model.variables:
            return self.model.prepared.observed_column(self.model.variables.index(name))
        if self.dataset.column(name).slot < 0:
            raise InputError(f"The column {name!r} does not hold numbers.")
        return self.model.of_fitted(self.dataset.values(name))

    def varimax(self) -> pd.DataFrame:
        """Correlations with the kept components after varimax rotation. These are no longer principal components."""
        rotated = Rotated.of(self.model, "varimax", self.components)
        return self._by_variable(
            rotated.correlations(range(self.components)), numbered_components(self.components, "RC")
        )

    @property
    def communalities(self) -> pd.Series[float]:
        """The share of each variable's variance that the kept components hold."""
        return pd.Series(items.communalities(self.model, self.components), self.model.variables, name="communality")

    @property
    def adequacy(self) -> items.Adequacy | None:
        """KMO and Bartlett's test, where they exist."""
        return items.adequacy(self.model)

    @property
    def alphas(self) -> pd.Series[float]:
        """Cronbach's alpha of the variables that load most on each component, reversed where they load negatively."""
        found = [scale.alpha for scale in items.scales(self.shown, self.components)]
        return pd.Series(found, self.component_names, float, "alpha")

    @property
    def component_correlations(self) -> pd.DataFrame:
        between = self.shown.between if isinstance(self.shown, Rotated) else np.eye(self.components)
        return pd.DataFrame(between, self.component_names, self.component_names)

    def bootstrap(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """95% intervals for the eigenvalues and the loadings, each with `low` and `high`."""
        found = bootstrap.intervals(self.model, self.components)
        eigenvalues = pd.DataFrame(
            found.eigenvalues.T, numbered_components(found.eigenvalues.shape[1]), ["low", "high"]
        )
        loadings = (self._by_variable(bounds, eigenvalues.index) for bounds in found.loadings)
        return eigenvalues, pd.concat(loadings, axis=1, keys=["low", "high"])

    # Rows

    @cached_property
    def scores(self) -> pd.DataFrame:
        return pd.DataFrame(self.shown.scores(range(self.components)), self.index, self.component_names, copy=False)

    @cached_property
    def row_contributions(self) -> pd.DataFrame:
        shares = self.shown.row_shares(self.scores.to_numpy(), range(self.components))
        return pd.DataFrame(100 * shares, self.index, self.scores.columns)

    @cached_property
    def row_cos2(self) -> pd.DataFrame:
        """Of the unrotated components, which alone share a row's distance out."""
        model, kept = self.model, range(self.components)
        parts = blocks(len(model.rows), len(model.variables))
        whole = np.concatenate([np.sum(model.scaled(part) ** 2, axis=1) for part in parts])
        return pd.DataFrame(model.scores(kept) ** 2, self.index, list(map(model.name, kept))).div(whole, axis=0)

    @property
    def distances(self) -> outliers.Distances:
        return outliers.of_fitted_rows(self.model, self.components)

    @cached_property
    def outliers(self) -> pd.DataFrame:
        found = self.distances
        return pd.DataFrame({"t2": found.t2, "q": found.q, "level": found.known_level}, self.index)

    @property
    def limits(self) -> pd.DataFrame:
        return pd.DataFrame({"t2": self.distances.t2_limits, "q": self.distances.q_limits}, ["unusual", "extreme"])

    def contrast(self, selected: Any, most: int = 10) -> tuple[pd.DataFrame, pd.DataFrame]:
        """What sets some rows apart: variables, and categories. `selected` masks the fitted rows."""
        mask = np.asarray(selected)
        if mask.dtype != bool or mask.shape != self.model.rows.shape or mask.all() or not mask.any():
            raise InputError(
                f"Give True or False for each of the {len(self.model.rows):,} fitted rows, with some of each."
            )
        variables = pd.DataFrame(contrast.differences(self.model, mask, most)).set_index("variable")
        return variables, pd.DataFrame(contrast.excesses(self.model, mask, most), columns=list(contrast.Excess._fields))

    def reconstruct(self) -> pd.DataFrame:
        """The fitted rows rebuilt from the kept components, in original units if every step is reversible."""
        return pd.DataFrame(self.rebuilt(slice(None)), self.index, self.model.variables, copy=False)

    def rebuilt(self, rows: Array | slice) -> Array:
        kept = range(self.components)
        return self.model.unscaled(self.model.scores(kept, rows) @ self.model.loadings(kept).T, rows)

    # Groups

    @property
    def groups(self) -> pd.DataFrame:
        """Each fitted row's cluster, named group, and the table's own groups."""
        columns = {name: self.model.dataset.text(name, self.model.rows).to_pylist() for name in self.model.groups}
        return pd.DataFrame(columns, self.index)

    def profile(self, column: str) -> pd.DataFrame:
        """Each group's rows, and its means in the original units, with the variables that differ most first."""
        found = profiles.profile(self.model, column)
        return pd.DataFrame([found.sizes, *found.means], ["rows", *found.variables], found.groups)

    def cross_table(self, column: str, other: str) -> pd.DataFrame:
        names, columns, counts = profiles.cross_table(self.model, column, other)
        return pd.DataFrame(counts, pd.Index(names, name=other), pd.Index(columns, name=column))

    # New rows, and later

    @cached_property
    def without_data(self) -> SavedModel:
        model, kept = self.model, self.components
        parts = (
            Recipe.of(model),
            how_many.Variance.of(model),
            Components.of(self.shown, kept),
            Yardstick.of(model, kept),
        )
        return SavedModel(self.dataset.name, self.account, *parts)

    def transform(self, rows: Source) -> pd.DataFrame:
        """Scores of other rows. One with a gap gets NaN, unless the fit filled gaps."""
        new = self.place(rows)
        return new.to_frame(new.scores(self.shown.score_weights(range(self.components))), self.component_names)

    def project(self, rows: Source) -> pd.DataFrame:
        return self.without_data.project(rows)

    def reasons(self, rows: Source) -> pd.DataFrame:
        return self.without_data.reasons(rows)

    def place(self, rows: Source) -> new_rows.NewRows:
        recipe = Recipe.of(self.model)
        return new_rows.place(recipe, as_more_rows(rows, recipe.table))

    def save(self, path: str | os.PathLike[str], data: bool = True) -> None:
        """As an analysis file, for `load` and the dashboard."""
        from pca_dash.core.saving import writer

        writer.save(self, Path(path), data)

    def to_sklearn(self) -> Pipeline:
        """A fitted scikit-learn Pipeline whose `transform` equals this one's."""
        from pca_dash.core.pipeline import to_pipeline

        return to_pipeline(self.shown, self.components)

    def _head(self) -> pd.DataFrame:
        shown = min(self.options.components or 5, 10)
        table = pd.DataFrame({"eigenvalue": self.eigenvalues.map("{:.5g}".format)})
        shares = {"explained": self.explained, "cumulative": self.explained.cumsum()}
        return table.assign(**{name: share.map("{:.1%}".format) for name, share in shares.items()}).head(shown)

    def __repr__(self) -> str:
        return f"PCA of {self.dataset.name}: {self.account}\n{self._head()}"

    def _repr_html_(self) -> str:
        from html import escape

        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        return (
            f"<p><b>PCA of {escape(self.dataset.name)}</b>: {self.account}</p>{self._head().to_html()}<ul>{notes}</ul>"
        )
