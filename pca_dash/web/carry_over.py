"""Keeping the user's choices when the table is read another way, and saying which could not be kept."""

from contextlib import suppress
from dataclasses import replace

from pca_dash.core.carry_over import SameRows, label_in, possible
from pca_dash.errors import InputError
from pca_dash.web.context import Changes, Context
from pca_dash.web.storage.records import GoneError


def to_new_reading(before: Context, after: Context) -> Context:
    """`after` has another reading, and the choices of `before`."""
    is_transposed = after.state.reading.transpose
    if is_transposed and not before.state.reading.transpose and before.state.options.label:
        after = after.changed({"names": before.state.options.label})
    with suppress(InputError):  # a reading that fails keeps every choice, for the next that does not
        if before.dataset.reading.transpose != after.dataset.reading.transpose:
            after = after.changed(_turned(before, after))
        dropped: list[str] = []
        return _keep_possible(_with_the_same_rows(before, after, dropped), dropped)
    return after


def still_possible(context: Context) -> Context:
    """Without new rows that have gone, or the choices that stop the fit by naming what is not there."""
    try:
        if context.state.panels.new:
            context.tables.beside(context.state.place.d, context.state.panels.new)
    except GoneError:
        context.notices.append("The new rows of this link are no longer on the server, so they are not shown.")
        context = context.changed({"new": None})
    try:
        context.model  # noqa: B018
    except InputError:
        with suppress(InputError):
            return _keep_possible(context, [])
    return context


def _turned(before: Context, after: Context) -> Changes:
    """Columns that were out of the fit are rows now, and stay out; and the other way round."""
    options, dataset = after.state.options, after.dataset
    samples = set(dataset.text(label_in(dataset, options)).to_pylist())
    now_rows = [name for name in (*options.ignore, *options.supplementary) if name in samples]
    now_columns = [name for name in options.exclude if name in dataset.columns]
    return {
        "ignore": [*(name for name in options.ignore if name not in now_rows), *now_columns],
        "supplementary": [name for name in options.supplementary if name not in now_rows],
        "exclude": [*(name for name in options.exclude if name not in now_columns), *now_rows],
        **({} if dataset.reading.transpose else {"names": None, "samples": None}),
    }


def _keep_possible(context: Context, dropped: list[str]) -> Context:
    options = possible(context.dataset, context.state.options, dropped)
    if dropped:
        context.notices.append(f"As the table is now read, these choices no longer apply: {'; '.join(dropped)}.")
    return replace(context, state=replace(context.state, options=options))


def _with_the_same_rows(before: Context, after: Context, dropped: list[str]) -> Context:
    """Rows are chosen by position, so they must be found again when the positions change."""
    old, new = before.dataset, after.dataset
    is_same_table = all(
        getattr(old.reading, name) == getattr(new.reading, name) for name in ("member", "sheet", "transpose", "pivot")
    )
    if is_same_table and old.rows == new.rows:
        return after
    same = SameRows(old, new, after.state.options)
    state = replace(after.state, options=same.followed_options(dropped))
    return replace(after, state=state.changed({"selected": same.follow(state.view.selected, "the selection", dropped)}))
