"""The bootstrap, a little in each request, so that the page can show its progress."""

import time
from collections.abc import MutableMapping

from dash import html

from pca_dash.core.diagnostics import bootstrap
from pca_dash.exports import text_tables
from pca_dash.tables.arrays import Array
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Context
from pca_dash.web.views import come_back_for

SECONDS_BETWEEN_REPORTS = 0.3


def _job(context: Context) -> str:
    return f"{context.fit_key} {context.kept}"


def _shared(context: Context) -> MutableMapping[int, Array] | None:
    """The next request may go to another worker."""
    return context.tables.shared_work(context.state.place.d, _job(context))


def intervals(context: Context) -> bootstrap.Intervals | None:
    """Once the resampling is done."""
    is_done = context.paper_size or context.showing.awaited.get("intervals") == f"{_job(context)} 100%"
    is_asked = context.state.panels.bootstrap and context.model.is_plain
    return bootstrap.intervals(context.model, context.kept, _shared(context)) if is_asked and is_done else None


def describe(context: Context) -> object:
    if not context.state.panels.bootstrap:
        return ""
    if why := bootstrap.why_none(context.model):
        return why
    if found := intervals(context):
        bars = (
            "The bars above have those of the loadings"
            if not context.shown.is_rotated
            else "They are of the unrotated ones"
        )
        said = f"{bars}, and the workbook has both kinds."
        return [
            *w.text_table(text_tables.intervals(context.model, found, context.kept)),
            html.P(said, className="hint"),
        ]
    deadline, shared = time.monotonic() + SECONDS_BETWEEN_REPORTS, _shared(context)
    while (done := bootstrap.advance(context.model, context.kept, shared)) < 1 and time.monotonic() < deadline:
        pass
    come_back_for("intervals", f"{_job(context)} {done:.0%}")
    return [f"Resampling the rows: {done:.0%}", html.Progress(value=str(done), max="1")]
