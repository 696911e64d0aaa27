"""Opening an analysis file, which may be damaged, or come from anyone."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pca_dash.checking import among
from pca_dash.core.analysis import Analysis
from pca_dash.core.options import Options
from pca_dash.core.preprocess.fill import MOST_RANK
from pca_dash.core.preprocess.step import run
from pca_dash.core.saved_model import SavedModel
from pca_dash.core.saving.layout import CARRIED, FORMAT, MANIFEST, MODEL, Manifest, Part
from pca_dash.errors import InputError, LimitError
from pca_dash.settings import MB, UNPACKED, Settings
from pca_dash.storing import from_json
from pca_dash.tables.dataset import Dataset, Origin
from pca_dash.tables.formats import archives
from pca_dash.tables.formats.signatures import is_analysis
from pca_dash.tables.reader import read_file
from pca_dash.tables.sample_sheet import annotated
from pca_dash.temporary import temporary_copy

DAMAGED = "The analysis file is damaged or cut off. Copy or save it again."
DAMAGE = *archives.DAMAGE, TypeError, LookupError
MOST_JSON_BYTES = 150 * MB  # the loadings of 50 components on 100,000 variables


@dataclass(frozen=True)
class AnalysisFile:
    path: Path
    settings: Settings
    manifest: Manifest
    model: SavedModel

    @classmethod
    def open(cls, path: Path, settings: Settings) -> AnalysisFile:
        """Reads no table yet."""
        try:
            if not is_analysis(path):
                raise InputError(f"{path.name!r} is not an analysis file. Save one from the Export menu (--save).")
        except OSError as error:
            raise InputError(f"Cannot open {path.name!r}: {error.strerror}. Check the path.") from None
        settings.check_size(path.stat().st_size)
        with _archive(path) as archive:
            described, stored = (_json(archive, name) for name in (MANIFEST, MODEL))
            if json.loads(described)["format"] > FORMAT:
                raise _Refusal("The analysis was saved by a newer PCA Dash. Upgrade to open it.")
            manifest, model = from_json(Manifest, described), from_json(SavedModel, stored)
            for part in manifest.files if manifest.has_data else ():
                settings.check_size(archive.getinfo(part).file_size, UNPACKED)
            settings.check_shape(0, len(model.recipe.inputs), "The model")
            _check_shapes(model)
            if not all(isinstance(value, CARRIED.get(name, object)) for name, value in manifest.presentation.items()):
                raise TypeError
            found = cls(path, settings, manifest, model)
            _ = found.options, manifest.files["table"]
        return found

    @property
    def options(self) -> Options:
        return Options(**among(self.manifest.options, Options))

    def blocks(self, part: Part) -> Iterator[bytes]:
        with _archive(self.path) as archive, archive.open(part) as source:
            yield from iter(lambda: source.read(1 << 20), b"")

    def dataset(self, part: Part) -> Dataset:
        name, settled = self.manifest.files[part]
        with temporary_copy(lambda: self.blocks(part)) as path:
            dataset = settled.read(lambda reading: read_file(path, reading, self.settings, name))
        return replace(dataset, origin=Origin.at(self.path, settled.asked, part))

    def analysis(self) -> Analysis:
        """Fitted again, from the data in the file."""
        dataset, options = self.dataset("table"), self.options
        if "sheet" in self.manifest.files:
            dataset = annotated(dataset, self.dataset("sheet"), options.label)
        return replace(Analysis.fit(dataset, options, lenient=True), presentation=self.manifest.presentation)


class _Refusal(InputError):
    """Of a file that is sound."""


@contextmanager
def _archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except _Refusal, LimitError:
        raise
    except DAMAGE:
        raise InputError(DAMAGED) from None


def _json(archive: zipfile.ZipFile, name: str) -> bytes:
    about = archive.getinfo(name)
    if about.compress_type != zipfile.ZIP_STORED:
        raise ValueError
    if about.file_size > MOST_JSON_BYTES:
        raise LimitError(f"The model is larger than the limit of {MOST_JSON_BYTES // MB} MB. Keep fewer components.")
    return archive.read(name)


def _check_shapes(model: SavedModel) -> None:
    """The types are checked as they are read. This raises unless the arrays also fit together."""
    recipe, spectrum, yardstick = model.recipe, model.spectrum, model.yardstick
    p, kept, rank = len(recipe.variables), model.components, len(spectrum.eigenvalues)
    shapes = [
        (run([*recipe.steps, recipe.scaling], np.ones((2, len(recipe.inputs)))), (2, p)),
        *((loadings, (p, kept)) for loadings in (model.kept.loadings, model.kept.score_weights, yardstick.loadings)),
        *((values, (rank,)) for values in (spectrum.eigenvalues, spectrum.shuffled) if values is not None),
        (yardstick.eigenvalues, (kept,)),
        *([(recipe.filling.scaling.apply(np.ones(p)), (p,))] if recipe.filling else []),
    ]
    filled = recipe.filling.loadings.shape if recipe.filling else (p, 0)
    is_sound = 0 < kept <= rank and kept < yardstick.rows and filled in {(p, some) for some in range(MOST_RANK + 1)}
    is_named = set(map(recipe.source_of, recipe.inputs)) == set(recipe.table.needed)
    if not (is_sound and is_named and all(array.shape == shape for array, shape in shapes)):
        raise ValueError
