"""All that it takes to turn another table into rows like the fitted ones. It holds none of those."""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from pca_dash import storing
from pca_dash.core.decompose import decompose, reduce_rows
from pca_dash.core.model import Model
from pca_dash.core.preprocess import gaps
from pca_dash.core.preprocess.changes import Changes
from pca_dash.core.preprocess.counts import SizeFactors, Stabilise
from pca_dash.core.preprocess.keep import Keep, MostVariable
from pca_dash.core.preprocess.log_ratios import LogRatios
from pca_dash.core.preprocess.logs import Logs
from pca_dash.core.preprocess.scaling import Scaling
from pca_dash.core.preprocess.shares import Shares
from pca_dash.core.preprocess.spectra import NormalVariates, SavitzkyGolay
from pca_dash.core.preprocess.step import Step
from pca_dash.tables.arrays import Array
from pca_dash.tables.dataset import Indicator
from pca_dash.tables.more_rows import Fitted

LEAST_NOISE = 1e-10  # of the first eigenvalue
STEPS = Changes, SizeFactors, Stabilise, LogRatios, Shares, NormalVariates, SavitzkyGolay, Logs, MostVariable, Keep


class ByName:
    """Annotates a step, which is stored as its name and its fields."""

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, schema_of: Any) -> Any:
        from pydantic_core import core_schema

        def stored(step: Step) -> tuple[str, Any]:
            return step.name, storing.adapter(type(step)).dump_python(step)

        def restored(pair: tuple[str, Any]) -> Any:
            (kind,) = (kind for kind in STEPS if kind.name == pair[0])
            return storing.adapter(kind).validate_python(pair[1])

        return core_schema.no_info_after_validator_function(
            restored,
            schema_of.generate_schema(tuple[str, dict[str, Any]]),
            serialization=core_schema.plain_serializer_function_ser_schema(stored),
        )


class Filling(NamedTuple):
    most: float  # the share of a row that may be gaps
    scaling: Scaling  # the fill's own, which standardises and knows no weights
    loadings: Array  # of probabilistic PCA, in units of the noise; with no columns, a gap gets the mean


@dataclass(frozen=True, eq=False)
class Recipe:
    table: Fitted
    inputs: list[str]  # of the first step
    indicators: dict[str, Indicator]  # among them
    gap_codes: dict[str, list[float]]
    label: str | None
    groups: list[str]
    steps: list[Annotated[Step, ByName]]
    is_reversible: bool
    needs_amounts: bool  # which cannot be negative
    variables: list[str]  # that the steps give
    scaling: Scaling
    filling: Filling | None  # None if the fit filled no gaps

    @classmethod
    def of(cls, model: Model) -> Recipe:
        dataset, prepared = model.dataset, model.prepared
        added = {*dataset.indicators, *dataset.added_groups}
        columns = [name for name in dataset.columns if name not in added]
        needed = list(dict.fromkeys(map(dataset.source_of, prepared.inputs)))
        return cls(
            Fitted(dataset.reading.for_more_rows, dataset.reading.sheet, columns, needed),
            prepared.inputs,
            dict(dataset.indicators),
            dict(dataset.gap_codes),
            model.label,
            model.groups,
            prepared.steps,
            prepared.reversible_steps is not None,
            model.key.is_amounts or model.key.shares,
            model.variables,
            model.scaling,
            model.remember("filling", lambda: _filling(model)),
        )

    def source_of(self, name: str) -> str:
        return self.indicators[name].column if name in self.indicators else name


def _filling(model: Model) -> Filling | None:
    if not (fill := model.prepared.complete.fill):
        return None
    complete, picked, most = model.prepared.complete, model.prepared.picked, gaps.most_in_a_row(model.key.missing)
    if not fill.rank:
        return Filling(most, model.scaling, np.zeros((len(picked), 0)))
    reduced = complete.reduced if model.weights is None else reduce_rows(complete.values)
    found = decompose(reduced, picked, Scaling(reduced.mean[picked], reduced.deviation[picked], 1))
    values = found.eigenvalues[: min(fill.rank, len(found.eigenvalues) - 1)]
    left = min(reduced.rows - 1, len(picked)) - len(values)
    noise = max((len(picked) - values.sum()) / left, LEAST_NOISE * found.eigenvalues[0])
    loadings = found.loadings(np.arange(len(values))) * np.sqrt(np.maximum(values / noise - 1, 0))
    return Filling(most, found.scaling, loadings)
