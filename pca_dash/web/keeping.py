"""How long an upload is kept, and deleting it sooner."""

from contextlib import suppress

from pca_dash.errors import InputError
from pca_dash.web import widgets as w
from pca_dash.web.scene import Changes, Event, Parts, Scene
from pca_dash.web.store import GoneError


def parts(scene: Scene) -> Parts:
    library, source = scene.library, scene.state.place.d
    said: list[object] = []
    if library.is_upload(source):
        said = [f"Kept for {library.settings.keep_days:g} days after its last use. Anyone with the link can see it. "]
        if library.store.find(source).belongs_to(scene.browser.owner):
            question = w.attributes(
                data_confirm="Delete this table from the server? Every link to it will stop working."
            )
            said.append(w.action("Delete now", "delete", kind="link", **question))
    return {"keeping": {"children": said}}


def delete(scene: Scene, _: Event) -> Changes:
    """The table, and the new rows that this person projected into it."""
    library, owner = scene.library, scene.browser.owner
    uploads = [library.store.find(scene.state.place.d)]
    if not uploads[0].belongs_to(owner):
        raise InputError("Only the browser that uploaded a table can delete it.")
    with suppress(GoneError):
        uploads.append(library.store.find(scene.state.panels.new))
    for upload in uploads:
        if upload.belongs_to(owner):
            library.store.remove(upload.key, "deleted")
            library.forget(upload)
    return {"d": None}
