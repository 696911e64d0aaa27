"""One round trip: apply what the user did to the address, and answer with the parts that now look different."""

from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import orjson

from pca_dash.core.alignment import matching_flips
from pca_dash.errors import InputError
from pca_dash.figures import picking, theme
from pca_dash.web import account, choices, keeping, questions, selecting, sidebar
from pca_dash.web.pages import PAGES
from pca_dash.web.scene import Event, Graph, Later, Part, Parts, Scene, Unfinished, fingerprint
from pca_dash.web.store import GoneError
from pca_dash.wording import figure


def apply(scene: Scene, event: Event) -> Scene:
    handlers = {
        "delete": keeping.delete,
        **questions.HANDLERS,
        **sidebar.HANDLERS,
        **selecting.HANDLERS,
        **PAGES[scene.state.place.page].handlers,
    }
    if event.target in handlers:
        changes = handlers[event.target](scene, event)
    elif event.target == "set" and isinstance(event.value, dict):
        changes = event.value
    else:
        changes = {event.target: event.value}
    before, after = scene.state, replace(scene, state=scene.state.after(changes))
    same_table = (before.place.d, before.reading) == (after.state.place.d, after.state.reading)
    if same_table and before.options != after.state.options and "flip" not in changes:
        with suppress(InputError), _turn(scene):  # a fit that fails is reported when the page is drawn
            flip = matching_flips(scene.model, after.model, before.view.axes(scene.model, 3))
            if flip != after.state.options.flip:
                after = replace(after, state=after.state.changed({"flip": flip}))
    elif before.place.d == after.state.place.d and not same_table:
        after = choices.carried_over(scene, after)
    return after


def parts_of(scene: Scene) -> Parts:
    page = PAGES[scene.state.place.page]
    try:
        shared = account.parts(scene) | sidebar.parts(scene)
    except InputError as error:
        # Data is the one page that has a use for a table that cannot be fitted.
        if page.name != "data" or isinstance(error, GoneError):
            raise
        shared = account.unfitted_parts()
    return {
        **page.parts(scene),
        **shared,
        **questions.parts(scene),
        **sidebar.source_parts(scene),
        **keeping.parts(scene),
    }


@dataclass
class Answer:
    scene: Scene
    props: dict[str, Any] = field(default_factory=dict)
    figures: dict[str, Any] = field(default_factory=dict)
    fingerprints: dict[str, str] = field(default_factory=dict)
    waiting: list[str] = field(default_factory=list)

    def add(self, name: str, part: Part, key: object = None) -> None:
        browser = self.scene.browser
        if isinstance(part, Later):
            if part.key is not None and browser.shown.get(name) == fingerprint(part.key):
                return
            if part.instant or browser.patient:
                self.add(name, part.build(), part.key)
            else:
                self.waiting.append(name)
                if part.meanwhile is not None:
                    self.add(name, part.meanwhile)
        elif isinstance(part, Unfinished):
            self.waiting.append(name)
            self.add(name, part.props)
        elif isinstance(part, Graph):
            if self._is_news(name, (part.key, self.scene.size(name), browser.dark) if key is None else key):
                self.figures[name] = {
                    "plane": part.plane,
                    "figure": orjson.Fragment(theme.to_json(part.draw(), browser.dark)),
                }
        elif part:
            text = orjson.dumps(
                part, default=lambda component: component.to_plotly_json(), option=orjson.OPT_SERIALIZE_NUMPY
            )
            if self._is_news(name, text if key is None else key):
                self.props[name] = orjson.Fragment(text)

    def _is_news(self, name: str, key: object) -> bool:
        if (new := fingerprint(key)) == self.scene.browser.shown.get(name):
            return False
        self.fingerprints[name] = new
        return True


def _turn(scene: Scene) -> AbstractContextManager[None]:
    try:
        return scene.library.heavy.turn(scene.dataset)
    except InputError:
        return nullcontext()


def respond(scene: Scene, events: list[Event]) -> dict[str, Any]:
    notice = None
    if scene.state.panels.new:
        try:
            scene.library.store.find(scene.state.panels.new)
        except GoneError:
            notice = "The new rows of this link are no longer on the server, so they are not shown."
            scene = replace(scene, state=scene.state.changed({"new": None}))
    for event in events:
        scene = apply(scene, event)
    with _turn(scene):
        scene = choices.still_possible(scene)
        answer, state = Answer(scene), scene.state
        for name, part in parts_of(scene).items():
            answer.add(name, part)
    if scene.dropped:
        notice = f"As the table is now read, these choices no longer apply: {'; '.join(scene.dropped)}."
    return {
        "address": state.address(lambda text: scene.library.store.save_text(state.place.d, text)),
        "page": state.place.page,
        "props": answer.props,
        "figures": answer.figures,
        "shown": answer.fingerprints,
        "waiting": answer.waiting,
        "notice": notice,
    }


def identify(scene: Scene, event: Event) -> list[str]:
    """What to say of the row under the pointer, where rows are drawn as a density."""
    find_cloud = PAGES[scene.state.place.page].clouds.get(event.target)
    if not (find_cloud and event.at):
        return []
    cloud = find_cloud(scene, event.panel)
    row = picking.nearest(cloud.x, cloud.y, event.at, event.units)
    if row is None:
        return []
    place = ", ".join(f"{name} {figure(axis[row])}" for name, axis in zip(cloud.names, (cloud.x, cloud.y), strict=True))
    return [*scene.marks.describe(np.array([row]))[0], place]
