"""Choosing the kind of data and its steps, which several pages offer."""

from typing import Any, get_args

from dash.development.base_component import Component

from pca_dash.core.options import DataKind, Options
from pca_dash.tables.examples import EXAMPLES
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context, Handler
from pca_dash.web.state import DEFAULT
from pca_dash.wording import listing

KINDS = {kind: kind.capitalize() for kind in get_args(DataKind)}
FILTERS = {None: "No filter", 0: "Smooth", 1: "1st derivative", 2: "2nd"}
CHANGES = {"difference": "Differences", "log-return": "Log returns", "none": "As they are"}
# What belongs to one kind and would spoil another, and how it is called.
OF_A_KIND = {
    "log": "logarithms",
    "log_column": "logarithms",
    "shares": "shares",
    "top": "the most variable",
    "span": "the span",
    "snv": "SNV",
    "derivative": "the filter",
    "window": "the filter",
    "changes": "the changes",
}


def filter_buttons(options: Options) -> Component:
    return w.one_of("derivative", FILTERS, options.smoothing[0] if options.smoothing else None)


def change_buttons(options: Options) -> Component:
    return w.one_of("changes", CHANGES, options.differencing)


def with_kind(context: Context, kind: object) -> Changes:
    state = context.state
    if kind == state.options.kind:
        return {}
    scaling = dict.fromkeys(["standardise", "pareto"], "your scaling")
    if ended := {name: said for name, said in (OF_A_KIND | scaling).items() if state.get(name) != DEFAULT.get(name)}:
        context.notices.append(
            f"This kind has its own steps, in place of {listing(list(dict.fromkeys(ended.values())))}."
        )
    return {"kind": kind, "flip": None, **dict.fromkeys(ended)}


def _scaled(context: Context, power: Any) -> Changes:
    """The kind's own way need not go into the link."""
    is_usual = bool(power) == context.state.options.usually_standardised
    return {"standardise": None if is_usual else bool(power), "pareto": power == 0.5}


def _example(_: Context, action: Action) -> Changes:
    example = EXAMPLES.get(str(action.value))
    return {"d": action.value, **(example.options if example else {})}


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(["kind", "kinds"], lambda context, action: with_kind(context, action.value)),  # a list; buttons
    "d": _example,
    "standardise": lambda context, action: _scaled(context, action.value),
    "scale-by": lambda context, action: _scaled(context, action.value),
    "derivative": lambda _, action: {"derivative": action.value, **({"window": None} if action.value is None else {})},
}
