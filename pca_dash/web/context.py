"""What callbacks work from: the analysis that an address names, and what only the browser knows."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Annotated, Any, NamedTuple

from dash import Dash
from dash.development.base_component import Component
from pydantic import BaseModel, Field, FiniteFloat, PositiveFloat

from pca_dash.core import new_rows
from pca_dash.core.analysis import Analysis
from pca_dash.core.diagnostics import how_many
from pca_dash.core.fitting import LEAST_KEPT
from pca_dash.core.model import Model
from pca_dash.core.recipe import Recipe
from pca_dash.core.saving.reader import AnalysisFile
from pca_dash.errors import InputError
from pca_dash.figures.render.row_style import RowStyle
from pca_dash.figures.render.scatter import Cloud
from pca_dash.figures.render.theme import Figure, Size
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.more_rows import read_like
from pca_dash.tables.reading import Reading
from pca_dash.web.migration import upgraded
from pca_dash.web.owners import is_at_own_computer, owner_of_request
from pca_dash.web.state import State
from pca_dash.web.storage.heavy_jobs import is_heavy
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.storage.recent import InBrowser, OnDisk, Recent
from pca_dash.web.storage.uploads import NO_OWNER, Upload

type Props = dict[str, Any]  # by "id.property", as Dash names an output
type Changes = Mapping[str, Any]  # by the name of a field of the state
type Point = tuple[FiniteFloat, FiniteFloat]
SMALLEST, LARGEST = Size(120, 100), Size(4000, 3000)


class Action(BaseModel):
    """Something that the user did: to a control, to a button, or in a graph."""

    target: str
    value: Any = None
    adding: bool = False  # with Shift held
    outline: Annotated[list[Point], Field(min_length=1, max_length=5000)] | None = None  # of a lasso or box
    at: Point | None = None  # of a click
    units: tuple[PositiveFloat, PositiveFloat] = (1, 1)  # to a pixel
    panel: int = 0


class Screen(BaseModel):
    sizes: dict[str, tuple[int, int]] = {}  # of the graphs that have been in view
    dark: bool = False
    touch: bool = False


class Showing(BaseModel):
    """What the views are to show. The browser holds it in the store of this name."""

    address: str = ""
    link: str = ""  # for the address bar, which keeps a link as it was typed until the next change
    screen: Screen = Screen()
    searches: dict[str, str] = {}  # by dropdown
    awaited: dict[str, str] = {}  # slow work that the browser has come back for, and of which fit
    is_worked_on: bool = False  # and not only reached by a link, or by Back
    touched: list[str] = []  # graphs in which Plotly has drawn its own idea of a gesture


def fingerprint(value: object) -> str:
    """The same in every worker, unlike `hash`."""
    return hashlib.blake2b(value if isinstance(value, bytes) else ascii(value).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, eq=False)
class Context:
    state: State
    tables: OpenTables
    showing: Showing
    paper_size: Size | None = None  # of a figure that is to stand alone
    notices: list[str] = field(default_factory=list)  # what to tell the user of how this state came about

    @classmethod
    def of(cls, tables: OpenTables, showing: Showing) -> Context:
        return cls(State.parse(upgraded(showing.address, tables), tables.store.load_text), tables, showing)

    @property
    def owner(self) -> str:
        """Without a cookie, a browser can own only what has no owner."""
        return owner_of_request(self.tables) or NO_OWNER

    def may_delete(self, upload: Upload) -> bool:
        return is_at_own_computer(self.tables) or upload.belongs_to(self.owner)

    def verify_files(self) -> None:
        """What is in memory may be sound although the disk is not."""
        place, tables = self.state.place, self.tables
        if tables.is_upload(place.d):
            tables.store.find(place.d).verify()
        for token in filter(None, [place.annotate, self.state.panels.new]):
            tables.beside(place.d, token).verify()

    def recent(self, in_browser: object = None) -> Recent:
        return OnDisk(self.tables.store.space) if is_at_own_computer(self.tables) else InBrowser(in_browser)

    def parsed(self, address: str) -> State:
        return self.of(self.tables, Showing(address=address)).state

    @cached_property
    def model_file(self) -> AnalysisFile | None:
        """If what is open is a model without its data. It then has no `dataset`."""
        return self.tables.model_file(self.state.place.d)

    @cached_property
    def dataset(self) -> Dataset:
        place, reading = self.state.place, self.state.reading
        if place.annotate:
            return self.tables.with_sheet(place.d, reading, place.annotate, self.state.options.label)
        return self.tables.dataset(place.d, reading)

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis.fit(self.dataset, self.state.options, lenient=True)

    @property
    def presented(self) -> Analysis:
        return replace(self.analysis, presentation=self.state.presentation)

    @property
    def model(self) -> Model:
        """Without any rotation."""
        return self.analysis.model

    @property
    def shown(self) -> Model:
        return self.analysis.shown

    @cached_property
    def style(self) -> RowStyle:
        is_on_screen = self.paper_size is None
        return RowStyle(self.shown, self.state.view, is_on_screen, is_on_screen and self.showing.screen.dark)

    @cached_property
    def new_rows(self) -> new_rows.NewRows | None:
        if not (token := self.state.panels.new):
            return None
        tables, sheet, upload = (
            self.tables,
            self.state.panels.new_sheet,
            self.tables.beside(self.state.place.d, token),
        )

        file = self.model_file
        recipe = file.model.recipe if file else self.model.remember("recipe", lambda: Recipe.of(self.model))
        dataset = read_like(recipe.table, partial(tables.read, upload), lambda: self.new_sheets, sheet or None)
        remember = tables.remember if file else self.model.remember
        with tables.heavy.turn(is_heavy(dataset)):
            return remember((upload.key, "placed", sheet), lambda: new_rows.place(recipe, dataset))

    @property
    def new_sheets(self) -> list[str]:
        return self.tables.preview(self.tables.beside(self.state.place.d, self.state.panels.new), Reading()).sheets

    @cached_property
    def fit_key(self) -> str:
        """Names the fit, without its signs or the number of components kept."""
        return fingerprint((self.state.place.d, self.state.place.annotate, self.state.reading, self.model.identity))

    @cached_property
    def has_suggestion(self) -> bool:
        """Whether parallel analysis can be had now, without holding up the first picture."""
        is_awaited = self.showing.awaited.get("suggestion") == self.fit_key
        is_needed = self.paper_size or self.state.options.rotate or self.state.options.clusters
        return bool(is_needed) or is_awaited or how_many.is_instant(self.model)

    @cached_property
    def kept(self) -> int:
        """The number of components; until the suggestion arrives, the elbow stands in for it."""
        if self.state.options.components or self.has_suggestion:
            return self.analysis.components
        return min(max(LEAST_KEPT, how_many.elbow(self.model)), self.model.rank)

    def changed(self, changes: Changes) -> Context:
        return replace(self, state=self.state.changed(changes))

    def size(self, graph: str) -> Size:
        measured = self.showing.screen.sizes.get(graph, Size())
        return self.paper_size or Size(*map(min, map(max, measured, SMALLEST, strict=True), LARGEST, strict=True))

    def on_paper(self, name: str, draw: Draw) -> Figure:
        is_grey = self.state.view.palette == "grey"
        return self.state.paper.draw(name, lambda size: draw(replace(self, paper_size=size)), is_grey)

    def turn(self) -> AbstractContextManager[None]:
        """Work on a large table waits for its turn."""
        try:
            return self.tables.heavy.turn(is_heavy(self.dataset))
        except InputError:
            return nullcontext()


type Handler = Callable[[Context, Action], Changes]
type Draw = Callable[[Context], Figure]


class Drawing(NamedTuple):
    title: str
    draw: Draw


class Page(NamedTuple):
    name: str
    title: str
    layout: Callable[[], list[Component]]
    register: Callable[[Dash, OpenTables], None]  # adds its callbacks
    handlers: Mapping[str, Handler]  # by an action's target, where that is not simply a field of the state
    figures: Mapping[str, Drawing] = {}  # by graph
    clouds: Mapping[str, Callable[[Context, int], Cloud]] = {}  # by graph: the rows' coordinates in a panel
