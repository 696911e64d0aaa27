"""Every choice that changes a number. The page, the command and the API all build this."""

from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Literal, get_args

from pca_dash.core.rows import Rows
from pca_dash.errors import InputError
from pca_dash.tables.columns import ROLE_OPTIONS, Role

Missing = Literal["auto", "drop", "mean", "pca"]


@dataclass(frozen=True)
class Options:
    standardise: bool = True
    pareto: bool = False  # takes the place of standardising
    log: bool = False
    shares: bool = False
    missing: Missing = "auto"
    components: int | None = None  # None follows the suggestion
    threshold: float = 0.95
    flip: tuple[int, ...] = ()
    variable: tuple[str, ...] = ()
    supplementary: tuple[str, ...] = ()
    group: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    label: str | None = None
    exclude: tuple[str, ...] = ()  # by label
    exclude_rows: Rows = field(default_factory=Rows)

    def __post_init__(self) -> None:
        for name in (*ROLE_OPTIONS, "exclude", "flip"):
            given = getattr(self, name)
            items = (given,) if isinstance(given, str | Integral) else given
            object.__setattr__(self, name, tuple(items if name == "flip" else map(str, items)))
        if isinstance(self.exclude_rows, str):
            object.__setattr__(self, "exclude_rows", Rows.parse(self.exclude_rows))
        if self.missing not in get_args(Missing):
            raise InputError(f"missing is {self.missing!r}, but must be one of: {', '.join(get_args(Missing))}.")
        for number in (*self.flip, *([] if self.components is None else [self.components])):
            if not isinstance(number, Integral) or int(number) < 1:
                raise InputError(f"Components are counted in whole numbers from 1, but got {number!r}.")
        if not 0 < self.threshold <= 1:
            raise InputError(f"The threshold is {self.threshold!r}, but must be a share above 0 and at most 1.")

    @property
    def of_decomposition(self) -> "Options":
        """Without the choices that leave the decomposition as it is."""
        return replace(self, components=None, threshold=1, flip=())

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
