"""Where a file is dropped, and what follows once the page's script has sent it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from dash import html
from dash.development.base_component import Component
from pydantic import BaseModel

from pca_dash.errors import InputError
from pca_dash.tables.columns import named
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context, Handler
from pca_dash.web.state import Place, State


class Sent(BaseModel):
    """The answer of the upload route, with the names of all the files that were dropped."""

    names: list[str] = []
    token: str | None = None
    url: str = ""
    error: str = ""
    status: int = 200  # if a proxy answered, or no one did, there is nothing else


class UploadError(InputError):
    """It has a token if the file was kept, since that might be fitted once it is read another way."""

    token: str | None = None


def layout(kind: str, name: str, what: str, hint: str) -> list[Component]:
    """`kind` is "table" for a table to fit or a saved analysis, or "rows" for new rows to place in the model."""
    prompt = [html.Span([f"Drop {what} here or ", html.B("browse")]), html.Small(hint)]
    status = html.Div(id=f"{kind}-status", className="status", role="status")
    return [html.Button(prompt, id=name, **w.attributes(data_upload=kind)), status]


def token_of(context: Context, action: Action) -> str:
    """Of the file that was sent, unless it was refused."""
    sent = Sent.model_validate(action.value)
    if others := sent.names[1:]:
        context.notices.append(f"One file at a time: {named(sent.names[:1])} was taken, and not {named(others)}.")
    if sent.error or not sent.token:
        lost = (
            "The file is larger than this server takes."
            if sent.status == 413
            else "The upload did not get through. Try again."
        )
        refusal = UploadError(sent.error or lost)
        refusal.token = sent.token
        raise refusal
    return sent.token


def _table(context: Context, action: Action) -> Changes:
    """A saved analysis brings its own choices."""
    token = token_of(context, action)
    opened = context.parsed(Sent.model_validate(action.value).url.removeprefix(context.tables.settings.root))
    if opened != State(Place(d=opened.place.d)):
        return opened.everything
    return {"d": token, "page": "data" if context.state.place.page == "data" else "explore"}


@contextmanager
def deleted_if_refused(context: Context, token: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        with suppress(InputError):
            upload = context.tables.beside(context.state.place.d, token)
            if context.may_delete(upload):
                context.tables.delete(upload.key)
        raise


HANDLERS: dict[str, Handler] = {"table-status": _table}
