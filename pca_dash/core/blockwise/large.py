"""The result of a fit in blocks."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from pca_dash.core.blockwise import passes, running
from pca_dash.core.blockwise.passes import Outcome
from pca_dash.core.blockwise.running import Progress
from pca_dash.core.blockwise.sampled import Sampled, analysis_of
from pca_dash.core.blockwise.scoring import Overview, Scoring
from pca_dash.core.options import Options
from pca_dash.core.saved_model import SavedModel
from pca_dash.core.saving import writer
from pca_dash.errors import InputError
from pca_dash.tables import parts
from pca_dash.tables.notes import Question
from pca_dash.tables.reading import Reading
from pca_dash.writing import make_folder


def _silent(_: str) -> None:
    pass


@dataclass(frozen=True, eq=False, repr=False)
class LargeAnalysis(SavedModel):
    """Its rows are not in memory. What is asked of them takes another pass."""

    sample: Sampled
    parts: Sequence[Any]
    outcome: Outcome
    path: Path | None  # of its file or folder

    @classmethod
    def fit(cls, source: Any, reading: Reading, options: Options, say: Progress = _silent) -> LargeAnalysis:
        """Of a Dask DataFrame, or of the path of a file or a folder."""
        passes.check_possible(options, reading)
        if is_path := isinstance(source, str | os.PathLike):
            name, (found, passed_over) = Path(source).absolute().name, parts.parts_of(Path(source))
        elif reading != Reading(names=reading.names) or not hasattr(source, "to_delayed"):
            raise InputError("A fit in blocks takes a path, or a Dask DataFrame with no options for reading.")
        else:
            name, found, passed_over = "table", running.each(_as_part, source.to_delayed()), []
        say("Reading the first block")
        at_hand: Any = found if is_path else (part.compute() for part in found)  # type: ignore[attr-defined]
        first = parts.first_block(at_hand, reading)
        outcome = passes.run(found, first, options, reading, say)
        say("Choosing the number of components")
        (analysis := analysis_of(name, first, outcome, options, passed_over)).check_asked()
        model, path = analysis.without_data, Path(source).resolve() if is_path else None
        return cls(*(getattr(model, field.name) for field in fields(SavedModel)), analysis, found, outcome, path)  # type: ignore[call-arg]

    def __repr__(self) -> str:
        return repr(self.sample)

    @property
    def suggested_components(self) -> int:
        return self.sample.suggested_components

    @property
    def variance(self) -> pd.DataFrame:
        return self.sample.variance

    @property
    def correlations(self) -> pd.DataFrame:
        return self.sample.correlations

    @property
    def notes(self) -> list[str]:
        return self.sample.notes

    @property
    def questions(self) -> list[Question]:
        return self.sample.questions

    @property
    def scoring(self) -> Scoring:
        return Scoring.of(self.sample, self.outcome.plan, self.outcome.summary.lengths)

    @property
    def scores(self) -> Any:
        """A Dask DataFrame, not yet computed."""
        import dask.dataframe

        empty = pd.DataFrame(columns=self.kept.names, dtype=float)
        return dask.dataframe.from_delayed(running.each(self.scoring.scores, self.parts), empty, verify_meta=False)

    def write_scores(self, folder: str | os.PathLike[str], say: Progress = _silent) -> Overview:
        """As Parquet parts, in place of any that an earlier fit left there."""
        target = Path(folder).absolute()
        check_outside(self.path, target)
        make_folder(target)
        for old in target.glob("part-??????-????.parquet"):
            old.unlink()
        pending = running.each(partial(self.scoring.write, target), self.parts)
        return running.merged(pending, Overview.merged, "Writing the scores", say)

    def save(self, path: str | os.PathLike[str], data: bool = False) -> None:
        if data:
            raise InputError("A table that was fitted in blocks can be saved only without its data.")
        check_outside(self.path, Path(path))
        writer.save(self.sample, Path(path), data=False)


def check_outside(source: Path | None, target: Path) -> None:
    """What is written among the parts would be read as one of them next time."""
    if source and (
        target.resolve().is_relative_to(source.resolve()) or source.resolve().is_relative_to(target.resolve())
    ):
        raise InputError(f"Writing {target} would mix the results with the input. Choose another place.")


def _as_part(frame: pd.DataFrame, number: int) -> parts.Frame:
    return parts.Frame(f"partition {number}", frame)
