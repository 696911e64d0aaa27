"""Every choice that changes a number. The page, the command and the API all build this."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from annotated_types import Ge, Interval
from pandas.api.types import is_list_like

from pca_dash.checking import Checked
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.tables.columns import ROLE_OPTIONS, Role

Missing = Literal["auto", "drop", "mean", "pca"]
DataKind = Literal["measurements", "counts", "composition", "spectra", "series"]
Change = Literal["none", "difference", "log-return"]
Component = Annotated[int, Ge(1)]  # as users count them
Rotation = Literal["varimax", "promax"]
MOST_CLUSTERS, LONGEST_NAME = 20, 60
USUAL_TOP, USUAL_WINDOW = 500, 11
AFTER_DECOMPOSITION = "components threshold flip rotate component_name clusters cluster_name named_group".split()


@dataclass(frozen=True)
class Options(Checked):
    standardise: bool | None = None  # None follows the kind, as it does for `top` and `changes`
    pareto: bool = False  # takes the place of standardising
    log: bool = False
    shares: bool = False
    missing: Missing = "auto"
    components: Component | None = None  # None follows the suggestion
    threshold: Annotated[float, Interval(gt=0, le=1)] = 0.95
    flip: tuple[Component, ...] = ()
    variable: tuple[str, ...] = ()
    supplementary: tuple[str, ...] = ()
    group: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    label: str | None = None
    exclude: tuple[str, ...] = ()  # by label
    exclude_rows: Rows = field(default_factory=Rows)
    where: tuple[str, ...] = ()
    kind: DataKind = "measurements"
    top: int | None = None
    span: tuple[float, ...] = ()
    snv: bool = False
    derivative: Annotated[int, Interval(ge=0, le=2)] | None = None  # None for no filter, and 0 to smooth
    window: int | None = None
    changes: Change | None = None
    log_column: tuple[str, ...] = ()
    weight: str | None = None
    rotate: Rotation | None = None
    component_name: tuple[str, ...] = ()  # in order; an empty one keeps its number
    clusters: Literal["auto"] | int | None = None
    cluster_name: tuple[str, ...] = ()
    named_group: tuple[str, ...] = ()  # each as NAME=ROWS

    def __post_init__(self) -> None:
        for name in (*ROLE_OPTIONS, "exclude", "log_column"):  # a DataFrame's labels may be of any type
            given = getattr(self, name)
            names = () if given is None else given if is_list_like(given) else [given]
            object.__setattr__(self, name, tuple(map(str, names)))
        if self.clusters is not None and str(self.clusters) not in ("auto", *map(str, range(1, MOST_CLUSTERS + 1))):
            raise InputError(f"Clusters are 'auto' or a number up to {MOST_CLUSTERS}, and not {self.clusters!r}.")
        typed: object = self.span
        if isinstance(typed, str):
            ends = re.split(r":|(?<=\d)\s*(?:-|–|to)", typed.replace(",", "."))
            if typed.strip() and not all(re.fullmatch(r"\s*-?[\d.]+(e\d+)?\s*", end) for end in ends):
                raise InputError(f"A span is two numbers, as in 950:1600, and not {typed[:40]!r}.")
            object.__setattr__(self, "span", [end.strip() for end in ends if end.strip()])
        super().__post_init__()
        if any(len(name) > LONGEST_NAME for name in (*self.component_name, *self.cluster_name)):
            raise InputError(f"A name may have at most {LONGEST_NAME} characters.")
        if len(self.span) not in (0, 2):
            raise InputError("A span needs both its ends, as in 950:1600.")
        if self.window is not None and (self.window < 3 or self.window % 2 == 0):
            raise InputError(f"The window must be an odd number of points, from 3 up, and not {self.window}.")
        if self.top and self.top < 2:
            raise InputError(f"Keep at least the 2 most variable, or 0 for all, and not {self.top}.")

    @property
    def of_decomposition(self) -> Options:
        """Without the choices that leave the decomposition as it is."""
        return replace(self, **{name: getattr(Options, name) for name in AFTER_DECOMPOSITION})

    @property
    def power(self) -> float:
        """Each centred column is divided by its standard deviation to this power."""
        return (
            0.5 if self.pareto else float(self.usually_standardised if self.standardise is None else self.standardise)
        )

    @property
    def usually_standardised(self) -> bool:
        return self.kind == "measurements"

    @property
    def of_preparation(self) -> Options:
        """Without the scaling too."""
        return replace(self.of_decomposition, standardise=None, pareto=False)

    @property
    def most_variable(self) -> int:
        """How many to keep; 0 for all."""
        return (USUAL_TOP if self.kind == "counts" else 0) if self.top is None else self.top

    @property
    def differencing(self) -> Change:
        return self.changes or ("difference" if self.kind == "series" else "none")

    @property
    def smoothing(self) -> tuple[int, int] | None:
        """The derivative and the window of the Savitzky-Golay filter. Either one asks for it."""
        is_asked = self.derivative is not None or self.window is not None
        return (self.derivative or 0, self.window or USUAL_WINDOW) if is_asked else None

    @property
    def is_spectral(self) -> bool:
        return bool(self.kind == "spectra" or self.span or self.snv or self.smoothing)

    @property
    def is_in_time(self) -> bool:
        return self.kind == "series" or self.differencing != "none"

    @property
    def is_ordered(self) -> bool:
        """Whether the columns have an order, along which loadings are drawn as lines."""
        return self.is_spectral or self.is_in_time

    @property
    def is_amounts(self) -> bool:
        return self.kind in ("counts", "composition")

    @property
    def irreversible_steps(self) -> tuple[Hashable, ...]:
        """Their settings, of which none is true if there is no such step."""
        changes = self.differencing != "none" and self.differencing
        return self.is_amounts and self.kind, changes, self.snv, self.smoothing, self.most_variable

    @property
    def all_steps(self) -> tuple[Hashable, ...]:
        """The same for all that change the values before they are centred."""
        return *self.irreversible_steps, self.shares, self.log, self.log_column

    def roles(self) -> dict[str, Role]:
        """The roles that the user chose, by column. One that is both a variable and a group is fitted as a group."""
        chosen: dict[str, Role] = {} if self.label is None else {self.label: Role.LABEL}
        for option, role in ROLE_OPTIONS.items():
            for name in getattr(self, option):
                if role is Role.VARIABLE and name in self.group:
                    continue
                if chosen.setdefault(name, role) != role:
                    raise InputError(f"The column {name!r} is given two roles, {chosen[name]} and {role}. Keep one.")
        return chosen
