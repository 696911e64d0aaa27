"""The fitted model as plain arrays. Components are counted from 0 here, and from 1 wherever users see them."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pyarrow.compute as pc

from pca_dash.core.decompose import Decomposition, decompose, project
from pca_dash.core.options import Options
from pca_dash.core.preprocess.scaling import Scaling
from pca_dash.core.preprocess.selection import Prepared, as_fitted, prepare
from pca_dash.core.preprocess.step import Step, undo
from pca_dash.memo import Memo
from pca_dash.tables.arrays import Array
from pca_dash.tables.columns import Role, label_of
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.timeline import Timeline, timeline
from pca_dash.wording import short_names, shorten

MOST_COMPARED = 3000  # names
Components = Sequence[int]


@dataclass(frozen=True, eq=False)
class Model:
    dataset: Dataset  # `as_fitted`
    key: Options  # the options that decide the decomposition
    prepared: Prepared
    decomposition: Decomposition
    flip: tuple[int, ...]
    names: tuple[str, ...] = ()  # that the user gave the components
    added: Hashable = None  # what the clusters and named groups in `dataset` depend on
    prefix: ClassVar[str] = "PC"

    @classmethod
    def fit(cls, dataset: Dataset, options: Options) -> Model:
        key, dataset = options.of_decomposition, as_fitted(dataset, options)
        prepared = prepare(dataset, options)
        complete, picked = prepared.complete, prepared.picked
        decomposition = dataset.memo.get(
            (key, "decomposition"), lambda: decompose(complete.reduced, picked, complete.scaling(picked, options.power))
        )
        return cls.with_signs(dataset, options, prepared, decomposition)

    @classmethod
    def with_signs(cls, dataset: Dataset, options: Options, prepared: Prepared, decomposition: Decomposition) -> Model:
        own = ((), ()) if options.rotate else (options.flip, options.component_name)  # or they are the rotated ones'
        return cls(dataset, options.of_decomposition, prepared, decomposition, *own)

    @property
    def principal(self) -> Model:
        """Without any rotation."""
        return self

    @property
    def is_rotated(self) -> bool:
        return self is not self.principal

    @property
    def identity(self) -> Hashable:
        """Among the models of one table, those that share it differ at most in signs and names."""
        return self.key, self.added

    @property
    def memo(self) -> Memo:
        return self.prepared.memo

    def name(self, component: int) -> str:
        given = self.names[component].strip() if component < len(self.names) else ""
        return given or self.usual_name(component)

    def usual_name(self, component: int) -> str:
        return f"{self.prefix}{component + 1}"

    def remember[T](self, what: Hashable, build: Callable[[], T]) -> T:
        """Share a result with every fit of this table that differs at most in the signs and number kept.

        A result that depends on those must have them in `what`.
        """
        return self.memo.get((self.key, what), build)

    def knows(self, what: Hashable) -> bool:
        return (self.key, what) in self.memo

    @property
    def rows(self) -> Array:
        """The fitted rows' positions in the table as read."""
        return self.prepared.complete.rows

    @property
    def size(self) -> int:
        """How many were fitted. Of a table that was fitted in blocks, `rows` has only a sample."""
        return self.decomposition.rows

    @property
    def variables(self) -> list[str]:
        return self.prepared.variables

    @property
    def scaling(self) -> Scaling:
        return self.decomposition.scaling

    @property
    def steps(self) -> list[Step]:
        """From the inputs as read to the matrix that was decomposed."""
        return [*self.prepared.steps, self.scaling]

    @property
    def weights(self) -> Array | None:
        """Of the fitted rows, with a mean of 1."""
        return self.prepared.complete.weights

    @property
    def is_level(self) -> Array:
        """Masks the variables that stand for levels of a category."""
        return np.asarray(self.prepared.complete.is_level[self.prepared.picked])

    @property
    def is_plain(self) -> bool:
        """Without weights or categories, as limits, intervals and tests assume."""
        return self.weights is None and not self.dataset.indicators

    @property
    def can_place_excluded(self) -> bool:
        """A change needs the row before."""
        return bool(self.prepared.excluded.any()) and self.key.differencing == "none"

    @cached_property
    def timeline(self) -> Timeline:
        return timeline(self.dataset, self.prepared.columns)

    @property
    def eigenvalues(self) -> Array:
        return self.decomposition.eigenvalues

    @property
    def rank(self) -> int:
        return len(self.eigenvalues)

    @cached_property
    def shares(self) -> Array:
        return self.eigenvalues / self.scaling.total_variance

    @cached_property
    def label(self) -> str | None:
        return label_of(self.prepared.columns)

    @cached_property
    def groups(self) -> list[str]:
        """Clusters and named groups first."""
        return sorted(self.prepared.named(Role.GROUP), key=lambda name: name not in self.dataset.added_groups)

    def row_names(self, rows: Array, length: int = 60) -> list[str]:
        """Of rows of the table as read, short enough to show."""
        names = self.dataset.row_names(self.label, rows)
        if all(len(name) <= length for name in names):
            return names
        short = short_names([*names, *self.dataset.row_names(self.label, self.rows[:20])], length)
        return [short[name] for name in names]

    def find_rows(self, text: str) -> Array:
        """The fitted rows whose names hold a text, as positions in the table as read."""
        if self.label and text:
            found = np.asarray(pc.match_substring(self.dataset.text(self.label), text, ignore_case=True))
            return np.asarray(self.rows[self.of_fitted(found)])
        number = re.sub(r"\D", "", text)[:9]
        first = np.searchsorted(self.rows, int(number or 0) - 1)
        return self.rows[first:]

    def level_means(self, components: Components) -> Array:
        """The mean scores of the rows of each level that is a variable."""

        def find() -> Array:
            members = self.prepared.complete.values[:, self.prepared.picked[self.is_level]] == 1
            shares = members if self.weights is None else members * self.weights[:, None]
            return np.asarray(shares.T @ self.scores(components) / shares.sum(0)[:, None])

        return self.remember(("level means", tuple(components), self.flip), find)

    def short(self, variable: str, length: int) -> str:
        """So that it still differs from the others."""
        if len(variable) <= length or len(self.variables) > MOST_COMPARED:
            return shorten(variable, length, self.variables[:20])
        short = self.remember(("short names", length), lambda: short_names(self.variables, length))
        return short.get(variable) or shorten(variable, length)

    def strongest(self, components: Components, most: int) -> Array:
        """The variables with the largest loadings, taken from each component in turn, in the table's order."""
        in_turn = np.argsort(-np.abs(self.loadings(components)), axis=0, kind="stable")[:most].ravel()
        return np.sort(list(dict.fromkeys(in_turn.tolist()))[:most])

    def of_fitted(self, per_row: Array) -> Array:
        """From one value for each row as read, those of the fitted rows."""
        return per_row if len(self.rows) == len(per_row) else per_row[self.rows]

    def signs(self, components: Components) -> Array:
        return np.array([-1.0 if component + 1 in self.flip else 1.0 for component in components])

    def loadings(self, components: Components) -> Array:
        wanted = tuple(components)
        vectors = self.remember(("loadings", wanted), lambda: self.decomposition.loadings(np.array(wanted, int)))
        return np.asarray(vectors * self.signs(wanted))

    def score_weights(self, components: Components) -> Array:
        """What the scaled variables are multiplied by, to give the scores."""
        return self.loadings(components)

    def score_spread(self, components: Components) -> Array:
        return np.asarray(np.sqrt(self.eigenvalues[list(components)]))

    def correlations(self, components: Components) -> Array:
        spread = self.score_spread(components)
        return np.asarray(np.clip(self.loadings(components) * spread / self.scaling.deviation[:, None], -1, 1))

    def contributions(self, components: Components) -> Array:
        return np.asarray(100 * self.loadings(components) ** 2)

    def cos2(self, components: Components) -> Array:
        return self.correlations(components) ** 2

    def in_plane(self, components: Components) -> Array:
        """The share of each variable's variance that these components hold together."""
        return np.asarray(self.cos2(components).sum(1))

    def share_of(self, components: Components) -> float:
        """The same for the whole table."""
        return float(self.shares[list(components)].sum())

    def row_shares(self, scores: Array, components: Components) -> Array:
        """Each fitted row's part in a component's sum of squares."""
        shares = (scores / self.score_spread(components)) ** 2 / (len(self.rows) - 1)
        return np.asarray(shares if self.weights is None else shares * self.weights[:, None])

    def scores(self, components: Components, rows: Array | slice = slice(None)) -> Array:
        """Of the fitted rows, or some of them."""
        complete, picked = self.prepared.complete, self.prepared.picked
        weights = np.zeros((complete.values.shape[1], len(components)))
        weights[picked] = self.score_weights(components) / self.scaling.scale[:, None]
        spread = np.full(len(weights), np.inf)
        spread[picked] = complete.reduced.deviation[picked]
        return project(complete.values[rows], complete.reduced.mean, spread, weights)

    def drawn_scores(self, components: Components) -> list[Array]:
        """Scores in single precision, one array a component, kept for the next picture."""
        names = {component: ("drawn", component, component + 1 in self.flip) for component in components}
        new = [component for component, name in names.items() if not self.knows(name)]
        found = dict(zip(new, self.scores(new).T, strict=True)) if new else {}
        extent = self.score_spread(components)
        precision = np.float32 if extent.min() > 1e-15 and extent.max() < 1e15 else np.float64

        def build(component: int) -> Callable[[], Array]:
            return lambda: (found[component] if component in found else self.scores([component])[:, 0]).astype(
                precision
            )

        return [self.remember(names[component], build(component)) for component in components]

    def scaled(self, rows: Array | slice = slice(None)) -> Array:
        """The matrix that was decomposed, at some of the fitted rows."""
        return self.scaling.apply(self.prepared.matrix(rows))

    def unscaled(self, scaled: Array, rows: Array | slice) -> Array:
        """Values for these fitted rows, in the units of `readable`."""
        steps = [*(self.prepared.reversible_steps or ()), self.scaling]
        return undo(steps, scaled, self.original(self.rows[rows]) if self.key.shares else scaled)

    def readable(self, rows: Array, variables: Array | slice = slice(None)) -> Array:
        """Some of the fitted rows, with their gaps: as read, or as prepared where a step is not reversible."""
        if self.prepared.reversible_steps is None:
            return np.asarray(self.prepared.observed(rows)[:, variables])
        return self.original(self.rows[rows], variables)

    def inputs(self, rows: Array) -> Array:
        """The columns that the steps need, at rows of the table as read."""
        return self.dataset.block(rows, self.prepared.inputs)

    def original(self, rows: Array, variables: Array | slice = slice(None)) -> Array:
        """The variables as they were read, gaps and all, at rows of the table as read."""
        slots = self.prepared.complete.slots[self.prepared.picked[variables]]
        return np.asarray(self.dataset.numbers[np.ix_(rows, slots)])
