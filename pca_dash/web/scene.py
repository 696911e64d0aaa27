"""What a page is given to draw from, and what it gives back."""

import hashlib
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from dash.development.base_component import Component

from pca_dash.core import new_rows
from pca_dash.core.analysis import Analysis
from pca_dash.core.diagnostics import how_many
from pca_dash.core.model import Model
from pca_dash.figures.marks import Marks
from pca_dash.figures.theme import Figure, Size
from pca_dash.figures.viewport import Window
from pca_dash.memo import lazy
from pca_dash.tables.dataset import Dataset
from pca_dash.web.library import Library
from pca_dash.web.state import PageName, State

Props: TypeAlias = dict[str, Any]
Changes: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Browser:
    """What the browser knows and the address does not."""

    sizes: dict[str, Size] = field(default_factory=dict)
    zooms: dict[str, tuple[str, Window]] = field(default_factory=dict)  # with the plane that each was made in
    searches: dict[str, str] = field(default_factory=dict)
    shown: dict[str, str] = field(default_factory=dict)  # the fingerprint of each part on show
    dark: bool = False
    patient: bool = False  # whether it has its first picture, and will wait for the slow parts
    owner: str = ""
    for_paper: bool = False


class Graph(NamedTuple):
    """A figure, drawn only if its key differs from that of the one on show."""

    key: Hashable
    draw: Callable[[], Figure]
    plane: str = ""  # a zoom lasts as long as this stays the same


class Later(NamedTuple):
    """A part that must not hold up the first picture."""

    key: Hashable
    build: Callable[[], "Props | Graph"]
    instant: bool = False
    meanwhile: "Props | Graph | None" = None


class Unfinished(NamedTuple):
    """A part that shows progress: the browser asks again until it is done."""

    props: Props


Part: TypeAlias = Props | Graph | Later | Unfinished
Parts: TypeAlias = dict[str, Part]


def fingerprint(value: object) -> str:
    """The same in every worker, unlike `hash`."""
    return hashlib.blake2b(value if isinstance(value, bytes) else ascii(value).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, eq=False)
class Scene:
    state: State
    browser: Browser
    library: Library
    dropped: tuple[str, ...] = ()  # in words, the user's choices that could not be kept on the way here

    @lazy
    def dataset(self) -> Dataset:
        return self.library.dataset(self.state.place.d, self.state.reading)

    @lazy
    def model(self) -> Model:
        return Model.fit(self.dataset, self.state.options)

    @lazy
    def analysis(self) -> Analysis:
        """A refit may have fewer components than the address asks for."""
        options, rank = self.state.options, self.model.rank
        flip = tuple(number for number in options.flip if number <= rank)
        components = options.components and min(options.components, rank)
        return Analysis(self.dataset, replace(options, components=components, flip=flip), self.model)

    @lazy
    def marks(self) -> Marks:
        return Marks(self.model, self.state.view, merged=not self.browser.for_paper)

    @lazy
    def new_rows(self) -> new_rows.NewRows | None:
        if not (token := self.state.panels.new):
            return None
        dataset = self.library.dataset(token, self.dataset.reading.for_more_rows)
        return self.model.remember(("new rows", token), lambda: new_rows.place(self.model, dataset))

    @lazy
    def decomposition_key(self) -> str:
        return fingerprint((self.state.place.d, self.state.reading, self.model.key))

    @lazy
    def fit_key(self) -> str:
        """Names the fit, with its signs but not the number of components kept."""
        return f"{self.decomposition_key} {self.model.flip}"

    @lazy
    def has_suggestion(self) -> bool:
        """Whether parallel analysis can be had now, without holding up the first picture."""
        # If another worker has already shown it, a stand-in now would make the page jump back and forth.
        is_shown = self.browser.shown.get("suggestion") == fingerprint(self.decomposition_key)
        return self.browser.patient or is_shown or how_many.is_instant(self.model)

    @lazy
    def kept(self) -> int:
        """The number of components; until the suggestion arrives, the elbow stands in for it."""
        if self.state.options.components or self.has_suggestion:
            return self.analysis.components
        return min(max(2, how_many.elbow(self.model)), self.model.rank)

    @lazy
    def current(self) -> Analysis:
        """The analysis with `kept` components, for what cannot wait for the suggestion."""
        return replace(self.analysis, options=replace(self.analysis.options, components=self.kept))

    def size(self, graph: str) -> Size:
        return self.browser.sizes.get(graph, Size())

    def zoom(self, graph: str, plane: str) -> Window | None:
        made_in, window = self.browser.zooms.get(graph, ("", None))
        return window if made_in == plane else None


class Event(NamedTuple):
    """Something done in a figure or by a control, whose meaning only the server can work out."""

    target: str
    value: Any = None
    outline: Any = None  # of a lasso or box, as an array of points
    at: tuple[float, float] | None = None
    units: tuple[float, float] = (1, 1)
    panel: int = 0
    adding: bool = False


Handler: TypeAlias = Callable[[Scene, Event], Changes]


class Page(NamedTuple):
    name: PageName
    title: str
    layout: Callable[[], list[Component]]
    parts: Callable[[Scene], Parts]
    handlers: Mapping[str, Handler]  # by the id of a graph or control, or the name of a button's action
    figures: Mapping[str, str] = {}  # the titles of the graphs that can be downloaded
    clouds: Mapping[str, Callable[[Scene, int], Any]] = {}  # the rows' coordinates in each graph and panel
