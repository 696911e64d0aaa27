"""The Components page's tables of variance, of other columns, and of other tools' numbers."""

from dataclasses import replace

import numpy as np
from dash import html
from dash.development.base_component import Component

from pca_dash.core.diagnostics import how_many
from pca_dash.core.interpret.associations import why_untested
from pca_dash.exports.prose import comparison
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Context
from pca_dash.wording import figure, p_value, short_names, when

LEAST_ROWS, MOST_ROWS, MOST_COLUMNS = 6, 60, 20


def rules(context: Context) -> list[Component]:
    analysis = context.analysis
    titles = {
        "parallel analysis": "Above shuffled data",
        "cross-validation": "Cross-validation",
        "elbow": "Elbow",
        "threshold": f"{analysis.options.threshold * 100:g}% of the variance",
        "eigenvalue above 1": "Eigenvalue above 1",
    }
    return [
        w.button([f"{titles[rule]}: ", html.B(number)], {"components": max(number, 1)}, title=f"Keep {max(number, 1)}")
        for rule, number in analysis.suggestions.items()
        if number is not None
    ]


def variance(context: Context) -> list[Component]:
    model, kept, shuffled = context.model, context.kept, how_many.shuffled(context.model)
    shown = context.analysis.variance.head(int(np.clip(kept + 3, LEAST_ROWS, MOST_ROWS)))
    rows = [
        html.Tr(
            [html.Td(cell) for cell in (name, figure(value), f"{share:.1%}", f"{total:.1%}", figure(noise))],
            className=when(component >= kept, "dropped"),
        )
        for component, (name, value, share, total, noise) in enumerate(shown.itertuples())
    ]
    method = f"Shuffled data (parallel analysis) is {shuffled.words}"
    method += f" on {shuffled.rows:,} rows, scaled to stand for all." if shuffled.rows < len(model.rows) else "."
    method += when(model.prepared.filled is not None, " It is judged on the observed values alone.")
    method += when(model.rank > len(rows), f" These are the first {len(rows)}; the exports have all {model.rank:,}.")
    table = w.table(["Component", "Eigenvalue", "Share", "Total", "Shuffled"], rows, "numbers")
    return [table, html.P(method, className="hint")]


def associations(context: Context) -> list[Component]:
    analysis = replace(context.analysis, options=replace(context.analysis.options, components=context.kept))
    table, p_values = analysis.associations, analysis.association_p_values.to_numpy()
    values, names = table.iloc[:, 1 : MOST_COLUMNS + 1].to_numpy(), short_names(list(table.index), 40)

    def cell(row: int, column: int) -> Component:
        value = values[row, column]
        said: list[str | Component] = [
            "–" if np.isnan(value) else f"{value:z.2f}",
            html.Small(p_value(p_values[row, column])),
        ]
        return html.Td(said, className=w.shade(value))

    rows = [
        html.Tr(
            [
                html.Td(f"{names[table.index[row]]} ({table['measure'].iloc[row]})"),
                *(cell(row, at) for at in range(values.shape[1])),
            ]
        )
        for row in np.argsort(-np.nan_to_num(np.abs(values)).max(1), kind="stable")[:MOST_ROWS]
    ]
    meanings = {
        "η²": "η² is the share of a component's variance that lies between the groups. ",
        "r": "r is a correlation. ",
    }
    said = "".join(meanings[measure] for measure in dict.fromkeys(table["measure"]))
    said += when(
        np.isfinite(p_values).any(), "Each p-value stands alone: among twenty, one falls below 0.05 by chance. "
    )
    said += why_untested(context.model)
    is_cut = len(rows) < len(table) or context.kept > MOST_COLUMNS
    said += when(is_cut, f" These are {len(rows)} columns on {values.shape[1]} components; the report has them all.")
    shaded = w.table(["Column", *table.columns[1 : MOST_COLUMNS + 1]], rows, "numbers shaded")
    return [html.Div(shaded, className="wide"), html.P(said, className="hint")]


def differences(context: Context) -> list[Component]:
    head, rows, reasons = comparison(context.model)
    return [w.table(head, rows, "numbers"), *(html.P(reason, className="hint") for reason in reasons)]
