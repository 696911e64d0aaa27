"""All that a page shows, as the address that names it.

The choices go after the '#', which browsers send to no server, log or Referer.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, get_args
from urllib.parse import parse_qsl, urlencode

from pca_dash.checking import Checked, among, choices_of
from pca_dash.core.options import Options
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.exports.presented import Details
from pca_dash.figures.loadings import Measure
from pca_dash.figures.paper import Paper
from pca_dash.figures.render.viewport import Window
from pca_dash.figures.scores_3d import HOME, Camera
from pca_dash.figures.view import View
from pca_dash.lessons.lesson import Study
from pca_dash.tables.reading import Reading

PageName = Literal["explore", "components", "groups", "outliers", "data", "learn", "figure", "recent", "model"]
LONGEST_INLINE = 600  # characters; a longer list is saved on the server, and the address names it
# Where a field's own name had another meaning in an earlier format.
ADDRESS_NAMES = {
    "skip": "above",
    "transpose": "turned",
    "pivot": "spread",
}
OF_ONE_TABLE = (
    "skip",
    "header",
    "transpose",
    "names",
    "samples",
    "pivot",
    "numbers",
    "declined",
)  # and of no other sheet or file
ZOOM_ENDS_WITH = {
    "scores_zoom": {"fit", "flip", "rotation", "x", "y", "layout", "equal"},
    "grouped_zoom": {"fit", "flip", "rotation", "x", "y", "equal"},
    "biplot_zoom": {"fit", "flip", "rotation", "x", "y", "scaling"},
    "distances_zoom": {"fit", "components"},
}


@dataclass(frozen=True)
class Place(Checked):
    page: PageName = "explore"
    d: str = "wine"  # an example's name, or an upload's token
    annotate: str = ""  # the token of a sample sheet


@dataclass(frozen=True)
class Panels(Details):
    """What the pages show, apart from the pictures of the rows."""

    dismissed: bool = False  # the banner of warnings about the reading
    listed: bool = False  # the selected rows
    component: int = 1
    measure: Measure = "loadings"
    pair: tuple[str, ...] = ()
    profiled: str = ""  # a column of groups
    crossed: str = ""
    figure: str = "scores"  # in the dialog
    inches: bool = False
    new: str = ""  # the token of rows to project
    new_sheet: str = ""
    new_row: int = 0
    as_read: bool = False  # the spectra
    rule_column: str = ""
    rule_sign: str = "="
    rule_edited: int = 0  # from 1
    first_excluded: int = 0  # in their list
    find: str = ""
    offset: int = 0
    pivot_row: str = ""
    pivot_column: str = ""
    pivot_value: str = ""
    pivot_text: str = ""
    picked: Rows = field(default_factory=Rows)  # columns, in the list on the Data page
    last_picked: int = 0
    first_recent: int = 0  # in their list


@dataclass(frozen=True)
class Zooms(Checked):
    scores_zoom: Window | None = None
    grouped_zoom: Window | None = None
    biplot_zoom: Window | None = None
    distances_zoom: Window | None = None
    camera: Camera = HOME

    def __post_init__(self) -> None:
        super().__post_init__()
        for left, right, bottom, top in filter(None, (getattr(self, name) for name in ZOOM_ENDS_WITH)):
            if not (left < right and bottom < top):
                raise InputError("That is as far as the picture can be zoomed.")


@dataclass(frozen=True)
class State:
    place: Place = field(default_factory=Place)
    reading: Reading = field(default_factory=Reading)
    options: Options = field(default_factory=Options)
    view: View = field(default_factory=View)
    panels: Panels = field(default_factory=Panels)
    zooms: Zooms = field(default_factory=Zooms)
    paper: Paper = field(default_factory=Paper)
    study: Study = field(default_factory=Study)

    @classmethod
    def of(cls, reading: Reading, options: Options, presentation: Mapping[str, Any]) -> State:
        """Of a saved analysis, which names no table of this server."""
        shown = {name: value for part in PRESENTING for name, value in among(presentation, part).items()}
        page = presentation.get("page")
        return cls(reading=reading, options=options).changed(shown | {"new": None, "page": page})

    @property
    def presentation(self) -> dict[str, Any]:
        """The choices that change no number, without any token."""
        page = {} if self.place.page in ("explore", "learn", "recent") else {"page": self.place.page}
        return choices_of(self.view, self.paper, replace(self.panels, new=""), self.zooms) | page

    @property
    def everything(self) -> dict[str, Any]:
        """The changes that turn any state into this one."""
        return {name: self.get(name) for name in _FIELDS}

    def changed(self, changes: Mapping[str, Any]) -> State:
        """Each value is converted to its type, or refused. None resets one."""
        if unknown := changes.keys() - _FIELDS.keys():
            raise InputError(f"{min(unknown)[:40]!r} is not an option.")
        by_part: dict[str, dict[str, Any]] = {}
        for name, value in changes.items():
            by_part.setdefault(_FIELDS[name], {})[name] = value
        return replace(self, **{part: replace(getattr(self, part), **values) for part, values in by_part.items()})

    def after(self, changes: Mapping[str, Any]) -> State:
        """As `changed`, and without the choices that no longer make sense."""
        state = self.changed(changes)
        moved = {name for name in changes if state.get(name) != self.get(name)}
        if (state.reading, state.options.of_decomposition) != (self.reading, self.options.of_decomposition):
            moved.add("fit")
        if "rotate" in moved or (state.options.rotate and "components" in moved):
            moved.add("rotation")
        if "rotate" in moved:
            state = state.changed({"flip": changes.get("flip")})
        state = state.changed({zoom: None for zoom, causes in ZOOM_ENDS_WITH.items() if moved & causes})
        if state.place.d != self.place.d:
            return State(Place(self.place.page), study=Study(self.study.lesson, present=self.study.present)).changed(
                changes
            )
        if {"lesson", "example", "case"} & changes.keys():
            fresh = Study(
                self.study.lesson, self.study.example, self.study.present, 1 if "lesson" in changes else self.study.case
            )
            return replace(self, study=fresh).changed(changes)
        if state.reading != self.reading:
            stale = dict.fromkeys(["picked", "last_picked", "offset", "dismissed"])
            if state.reading.member != self.reading.member:
                stale |= dict.fromkeys([*OF_ONE_TABLE, "sheet", "encoding", "separator", "decimal"])
            elif state.reading.sheet != self.reading.sheet:
                stale |= dict.fromkeys(OF_ONE_TABLE)
            return state.changed({**stale, **changes})
        for axis, other in ("xy", "yx"):
            if axis in changes and other not in changes and state.view.x == state.view.y:
                state = state.changed({other: self.get(axis)})
        return state

    def get(self, name: str) -> Any:
        return getattr(getattr(self, _FIELDS[name]), name)

    def is_zoomed(self, graph: str) -> bool:
        return bool(getattr(self.zooms, f"{graph}_zoom", None))

    def address(self, save: Callable[[str], str]) -> str:
        """Relative to the root of the app. `save` keeps a long text, and gives its name."""
        pairs = []
        for name in _FIELDS:
            if name != "page" and (value := self.get(name)) != DEFAULT.get(name):
                text = _text(value)
                is_long = len(text) > LONGEST_INLINE and isinstance(value, tuple | Rows)
                pairs.append((ADDRESS_NAMES.get(name, name), save(text) if is_long else text))
        path = path_of(self.place.page)
        return f"{path}#{urlencode(pairs, safe=',@')}" if pairs else path

    @classmethod
    def parse(cls, address: str, load: Callable[[str, str], str]) -> State:
        """`load` gives a saved text, from the dataset's token and the text's name."""
        path, _, fragment = address.partition("#")
        texts = dict(parse_qsl(fragment, keep_blank_values=True))
        given = {name: texts[key] for name in _FIELDS if (key := ADDRESS_NAMES.get(name, name)) in texts}
        for name, text in given.items():
            if text.startswith("@") and isinstance(DEFAULT.get(name), tuple | Rows):
                given[name] = text = load(given.get("d", ""), text)
            if isinstance(DEFAULT.get(name), tuple) or name in ZOOM_ENDS_WITH:
                with suppress(ValueError, RecursionError):  # it is then checked as it stands
                    given[name] = json.loads(text)
        page = path.strip("/")
        return cls().changed(given | {"page": page if page in get_args(PageName) else None})


DEFAULT = State()
PRESENTING = View, Paper, Panels, Zooms
_FIELDS = {option.name: part.name for part in fields(State) for option in fields(getattr(DEFAULT, part.name))}


def path_of(page: str) -> str:
    return "" if page == DEFAULT.place.page else page


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return str(int(value) if isinstance(value, bool) else value)
