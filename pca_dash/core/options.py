"""Every choice that changes a number. The page, the command and the API all build this."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from annotated_types import Ge, Interval
from pandas.api.types import is_list_like

from pca_dash.checking import Checked
from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.tables.columns import ROLE_OPTIONS, Role

Missing = Literal["auto", "drop", "mean", "pca"]
Component = Annotated[int, Ge(1)]  # as users count them


@dataclass(frozen=True)
class Options(Checked):
    standardise: bool = True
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

    def __post_init__(self) -> None:
        for name in (*ROLE_OPTIONS, "exclude"):  # a DataFrame's labels may be of any type
            given = getattr(self, name)
            object.__setattr__(self, name, tuple(map(str, given if is_list_like(given) else [given])))
        super().__post_init__()

    @property
    def of_decomposition(self) -> "Options":
        """Without the choices that leave the decomposition as it is."""
        return replace(self, components=None, threshold=Options.threshold, flip=())

    @property
    def power(self) -> float:
        """Each centred column is divided by its standard deviation to this power."""
        return 0.5 if self.pareto else float(bool(self.standardise))

    def roles(self) -> dict[str, Role]:
        """The roles that the user chose, by column."""
        chosen: dict[str, Role] = {} if self.label is None else {self.label: Role.LABEL}
        for option, role in ROLE_OPTIONS.items():
            for name in getattr(self, option):
                if chosen.setdefault(name, role) != role:
                    raise InputError(f"The column {name!r} is given two roles, {chosen[name]} and {role}. Keep one.")
        return chosen
