"""Choosing the kind of data and its steps, which several pages offer."""

from typing import Any

from pca_dash.tables.examples import EXAMPLES
from pca_dash.web.context import Action, Changes, Context, Handler
from pca_dash.web.state import DEFAULT
from pca_dash.wording import listing

KINDS = {kind: kind.capitalize() for kind in ("measurements", "counts", "composition", "spectra", "series")}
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


def _kind(context: Context, action: Action) -> Changes:
    state = context.state
    if action.value == state.options.kind:
        return {}
    if ended := {name: said for name, said in OF_A_KIND.items() if state.get(name) != DEFAULT.get(name)}:
        context.notices.append(
            f"This kind has its own steps, in place of {listing(list(dict.fromkeys(ended.values())))}."
        )
    return {"kind": action.value, **dict.fromkeys([*ended, "standardise", "pareto"])}


def _scaled(context: Context, power: Any) -> Changes:
    """The kind's own way need not go into the link."""
    is_usual = bool(power) == (context.state.options.kind == "measurements")
    return {"standardise": None if is_usual else bool(power), "pareto": power == 0.5}


def _example(_: Context, action: Action) -> Changes:
    example = EXAMPLES.get(str(action.value))
    return {"d": action.value, **(example.options if example else {})}


HANDLERS: dict[str, Handler] = {
    "kind": _kind,
    "d": _example,
    "standardise": lambda context, action: _scaled(context, action.value),
    "scale-by": lambda context, action: _scaled(context, action.value),
    "derivative": lambda _, action: {"derivative": action.value, **({"window": None} if action.value is None else {})},
}
