"""`pca-dash fit --scheduler`, for a table that is larger than memory."""

import os
from pathlib import Path
from typing import Any

import click

from pca_dash.checking import among
from pca_dash.cli import terminal


def fit_in_blocks(
    file: Path,
    scheduler: str,
    given: dict[str, Any],
    refused: list[str],
    as_json: bool,
    out: Path | None,
    save: Path | None,
    project: Path | None,
) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each processor has a block of its own
    from pca_dash.core.blockwise import passes, running
    from pca_dash.core.blockwise.large import LargeAnalysis, check_outside
    from pca_dash.core.options import Options
    from pca_dash.exports import summary
    from pca_dash.tables.reading import Reading

    passes.refuse(refused)
    reading, options, written = Reading(**among(given, Reading)), Options(**among(given, Options)), []
    passes.check_possible(options, reading)  # before any pass is made for nothing
    for target in filter(None, [save, out and out / "scores"]):
        check_outside(file, target)
    with terminal.progress() as say, running.cluster(scheduler):
        large = LargeAnalysis.fit(file, reading, options, say)
        analysis, new = large.sample, large.place(project) if project else None
        said = terminal.as_json(summary.as_data(analysis, new)) if as_json else summary.as_text(analysis, new)
        if save:
            large.save(save)
            written.append(f"Saved without its data as {save}")
        if out:
            from pca_dash.exports.large_files import write_folder

            written.append(summary.section(f"Written to {out}", [", ".join(write_folder(large, new, out, say))]))
    click.echo(said if as_json else terminal.printable("\n\n".join([said, *written])))
