"""Which rows are fitted: rules that keep some, and the list of those excluded by hand."""

from contextlib import suppress

import numpy as np
from dash import dcc, html
from dash.development.base_component import Component

from pca_dash.core.levels import levels
from pca_dash.core.preprocess.roles import columns_in_force
from pca_dash.core.preprocess.rules import COMPARISONS, Rule
from pca_dash.core.preprocess.selection import excluded_rows
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Column, Kind, Role, label_of
from pca_dash.tables.dataset import Dataset
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context, Handler, Props
from pca_dash.web.views import each
from pca_dash.wording import count, shorten, when

SIGNS = {"=": "is", "!=": "is not", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
EXAMPLES = {Kind.NUMBER: "A number, then Enter", Kind.DATE: "2024-03-31 or 2024, then Enter"}
PER_PAGE = 10
OUTPUTS = [
    *each("children", "rules", "excluded"),
    *each("value", "rule_column", "rule_sign", "rule-level", "rule-value"),
    *each("options", "rule_column", "rule_sign", "rule-level"),
    *each("hidden", "rule_sign-field", "rule-level-field", "rule-value-field"),
    *each("placeholder", "rule-value"),
]


def layout() -> Component:
    builder = [
        w.choice("rule_column", "Keep rows where", placeholder="Choose a column"),
        w.choice("rule_sign", "Test", {}),
        w.choice("rule-level", "Value", placeholder="Choose one"),
        w.field("Value", dcc.Input(id="rule-value", type="text", debounce=True)),
    ]
    rules = html.Div([html.Div(builder, id="rule-builder"), html.Div(id="rules")])
    return w.card("rows", "Rows", html.Div([rules, html.Div(id="excluded")], id="row-choices"))


def _table(context: Context) -> Dataset:
    """With any clusters and named groups."""
    try:
        return context.model.dataset
    except InputError:
        return context.dataset


def _column(context: Context) -> Column | None:
    return _table(context).columns.get(context.state.panels.rule_column)


def _sign(context: Context) -> str:
    column, sign = _column(context), context.state.panels.rule_sign
    return sign if sign in (("=", "!=") if column and column.kind is Kind.TEXT else COMPARISONS) else "="


def _edited(context: Context) -> Rule | None:
    rules, number = context.state.options.where, context.state.panels.rule_edited
    with suppress(InputError):
        return Rule.parse(rules[number - 1], _table(context).columns) if 0 < number <= len(rules) else None
    return None


def describe(context: Context) -> Props:
    dataset, column, edited = _table(context), _column(context), _edited(context)
    rules = context.state.options.where
    is_text, value = bool(column and column.kind is Kind.TEXT), edited.value if edited else ""
    names = sorted(
        (name for name in dataset.columns if name not in dataset.indicators),
        key=lambda name: dataset.columns[name].role is Role.VARIABLE,
    )
    values = levels(dataset, column.name).names if column and is_text else []
    return {
        "rules.children": [
            *(_rule(context, number, text) for number, text in enumerate(rules, 1)),
            html.P(
                when(len(rules) > 1, "A row must meet every rule, but only one with = on each column."),
                className="hint",
            ),
        ],
        "rule_column.options": w.name_options(context, "rule_column", names, [column.name] if column else []),
        "rule_column.value": column.name if column else None,
        "rule_sign.options": w.options_of(dict(list(SIGNS.items())[: 2 if is_text else None])),
        "rule_sign.value": _sign(context),
        "rule-level.options": w.name_options(context, "rule-level", values, [value] if is_text else []),
        "rule-level.value": (is_text and value) or None,
        "rule-value.value": "" if is_text else value,
        "rule-value.placeholder": EXAMPLES.get(column.kind, "") if column else "",
        "rule_sign-field.hidden": not column,
        "rule-level-field.hidden": not is_text,
        "rule-value-field.hidden": not column or is_text,
        "excluded.children": _list_excluded(context),
    }


def _rule(context: Context, number: int, text: str) -> Component:
    is_edited = number == context.state.panels.rule_edited
    edit = w.button("Done", {"rule_edited": None}, "link") if is_edited else w.action("Edit", "edit-rule", text, "link")
    parts = [html.Span(shorten(text, 60), title=text), edit, w.action("Remove", "remove-rule", text, "link")]
    return html.P(parts, className="listed chosen" if is_edited else "listed")


def _excluded(context: Context) -> Array:
    options = context.state.options
    return excluded_rows(context.dataset, options, columns_in_force(context.dataset, options))


def _list_excluded(context: Context) -> list[Component]:
    try:
        rows = np.flatnonzero(_excluded(context))
        label = label_of(columns_in_force(context.dataset, context.state.options))
    except InputError:
        return []
    if not len(rows):
        return [html.P("To exclude single rows, select them in a picture or by name.", className="hint")]
    start = min(max(context.state.panels.first_excluded, 0), (len(rows) - 1) // PER_PAGE * PER_PAGE)
    page = rows[start : start + PER_PAGE]
    every = w.button("Bring all back", {"exclude": None, "exclude_rows": None}, "link")
    lines = [
        html.P(
            [html.Span(shorten(name, 40), title=name), w.action("Bring back", "bring-back", row, "link")],
            className="listed",
        )
        for row, name in zip(page.tolist(), context.dataset.row_names(label, page), strict=True)
    ]
    pager = [w.pager("first_excluded", start, PER_PAGE, len(rows))] if len(rows) > PER_PAGE else []
    return [html.P([html.B(f"{count(len(rows), 'row')} excluded"), every], className="listed"), *lines, *pager]


def _with_rule(context: Context, sign: str, value: str) -> Changes:
    """In place of the one that is being edited, or else after the others."""
    rules, number = list(context.state.options.where), context.state.panels.rule_edited
    place = slice(number - 1, number) if _edited(context) else slice(len(rules), None)
    rules[place] = [str(Rule(context.state.panels.rule_column, sign, value))]
    return {"where": list(dict.fromkeys(rules))}


def _value(context: Context, action: Action) -> Changes:
    value = str(action.value or "").strip()
    return {**_with_rule(context, _sign(context), value), "rule_edited": None} if value and _column(context) else {}


def _new_sign(context: Context, action: Action) -> Changes:
    edited = _edited(context)
    return {"rule_sign": action.value, **(_with_rule(context, action.value, edited.value) if edited else {})}


def _edit(context: Context, action: Action) -> Changes:
    if action.value not in (rules := context.state.options.where):
        return {}
    rule = Rule.parse(action.value, _table(context).columns)
    return {"rule_edited": rules.index(action.value) + 1, "rule_column": rule.column, "rule_sign": rule.sign}


def _remove(context: Context, action: Action) -> Changes:
    return {"where": [rule for rule in context.state.options.where if rule != action.value], "rule_edited": None}


def _bring_back(context: Context, action: Action) -> Changes:
    """Rows that were excluded by label are then held by position, since others may share this one's label."""
    still = _excluded(context) & (np.arange(context.dataset.rows) != action.value)
    return {"exclude": None, "exclude_rows": Rows.of_mask(still)}


HANDLERS: dict[str, Handler] = {
    "rule_column": lambda _, action: {"rule_column": action.value, "rule_edited": None},
    "rule_sign": _new_sign,
    "rule-level": _value,
    "rule-value": _value,
    "edit-rule": _edit,
    "remove-rule": _remove,
    "bring-back": _bring_back,
}
