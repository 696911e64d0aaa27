"""`pca-dash project`, which places new rows in a saved model."""

from pathlib import Path

import click

from pca_dash.cli import terminal
from pca_dash.settings import Settings
from pca_dash.writing import check_not_an_input, make_folder, write_whole


@click.command(context_settings=terminal.HELP)
@click.argument("analysis", type=click.Path(path_type=Path))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Write projected.csv into this folder.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.  [default: the first that has the columns]")
def project(analysis: Path, file: Path, as_json: bool, out: Path | None, sheet: str | None) -> None:
    """Place the rows of FILE in the model of a saved ANALYSIS, and say which are odd and why.

    \b
    Examples:
      pca-dash fit march.csv --save march.pca --without-data
      pca-dash project march.pca april.csv
      pca-dash project march.pca april.csv --out results
    """
    from pca_dash.core.saving.reader import AnalysisFile
    from pca_dash.exports import summary

    with terminal.progress() as say:
        say(f"Reading and placing {file.name}")
        model = AnalysisFile.open(analysis, Settings.from_environment()).model
        new, written = model.place(file, sheet), []
        if out is not None:
            from pca_dash.exports.model_files import write

            say("Writing projected.csv")
            check_not_an_input(target := out / "projected.csv", [analysis, file])
            make_folder(out)
            write_whole(target, write(target.name, model, new))
            written = [f"Written to {target}"]
        if as_json:
            said = terminal.as_json(summary.placed_as_data(model, new))
        else:
            parts = [f"The model of {model.name}: {model.account}", summary.new_rows_as_text(model, new), *written]
            said = terminal.printable("\n\n".join(parts))
    click.echo(said)
