"""`pca-dash fit`, which analyses a table without the page."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import pca_dash
from pca_dash.cli import terminal
from pca_dash.cli.in_blocks import fit_in_blocks
from pca_dash.errors import InputError
from pca_dash.writing import check_not_an_input


def _columns(name: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(f"--{name}", multiple=True, metavar="COLUMN", help=f"{help} Repeatable.")


@click.command(context_settings=terminal.HELP)
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Write every export into this folder.")
@click.option("--save", type=click.Path(path_type=Path), metavar="FILE", help="Save the analysis, as in march.pca.")
@click.option("--without-data", is_flag=True, help="Leave the rows out of the saved analysis.")
@click.option("--like", type=click.Path(path_type=Path), metavar="FILE", help="Take a saved analysis's settings.")
@click.option("--scheduler", metavar="local|ADDRESS", help="Fit in blocks with Dask. FILE may be a folder of parts.")
@click.option(
    "--standardise/--no-standardise",
    "--standardize/--no-standardize",
    default=None,
    help="Divide each variable by its standard deviation.  [default: on for measurements]",
)
@click.option("--pareto", is_flag=True, help="Divide by the root of the standard deviation instead.")
@click.option("--log", is_flag=True, help="Take natural logarithms first.")
@_columns("log-column", "Take the logarithm of this variable.")
@click.option("--shares", is_flag=True, help="Divide each row by its total first.")
@click.option(
    "--kind",
    type=click.Choice(["measurements", "counts", "composition", "spectra", "series"]),
    help="Take the usual steps for such data.  [default: measurements]",
)
@click.option("--top", type=int, metavar="N", help="Keep the N most variable; 0 for all.  [default: 500 for counts]")
@click.option("--span", metavar="FROM:TO", help="Cut spectra to these wavelengths.")
@click.option("--snv", is_flag=True, help="Centre each spectrum, and divide it by its standard deviation.")
@click.option("--derivative", type=int, metavar="0|1|2", help="Take this Savitzky-Golay derivative; 0 smooths.")
@click.option("--window", type=int, metavar="N", help="The points in that filter.  [default: 11]")
@click.option(
    "--changes",
    type=click.Choice(["none", "difference", "log-return"]),
    help="Take each row against the one before, in date order.  [default: difference for series]",
)
@click.option("--weight", metavar="COLUMN", help="Weight the rows by this column.")
@click.option(
    "--missing", type=click.Choice(["auto", "drop", "mean", "pca"]), default="auto", help="What to do about gaps."
)
@click.option("--components", type=int, metavar="K", help="How many to keep.  [default: as suggested, at least 2]")
@click.option("--threshold", type=float, default=0.95, metavar="SHARE", help="Share of variance to reach, 0 to 1.")
@click.option("--flip", type=int, multiple=True, metavar="K", help="Reverse this component's sign. Repeatable.")
@click.option("--rotate", type=click.Choice(["varimax", "promax"]), help="Rotate the kept components.")
@click.option("--component-name", multiple=True, metavar="NAME", help="Name the next component. Repeatable.")
@click.option("--clusters", metavar="auto|K", help="Find clusters by k-means on the kept scores.")
@click.option("--cluster-name", multiple=True, metavar="NAME", help="Name the next largest cluster. Repeatable.")
@click.option(
    "--named-group", multiple=True, metavar="NAME=ROWS", help="Name some rows, as in Odd=3,10-25. Repeatable."
)
@click.option("--intervals", is_flag=True, help="Put bootstrap intervals in the report and the workbook.")
@click.option(
    "--figure", multiple=True, metavar="KEY=VALUE", help="Style the report's figures, as in width=89. Repeatable."
)
@_columns("variable", "Fit this column; text is fitted as categories.")
@_columns("supplementary", "Compare this column with the components, without fitting it.")
@_columns("group", "Treat this column as categories.")
@_columns("ignore", "Leave this column out.")
@click.option("--label", metavar="COLUMN", help="Name the rows by this column.")
@click.option("--exclude", multiple=True, metavar="LABEL", help="Leave out the rows with this label. Repeatable.")
@click.option("--exclude-rows", default="", metavar="ROWS", help="Leave out rows by number, as in 3,10-25.")
@click.option(
    "--where", multiple=True, metavar="RULE", help="Keep the rows that meet it, as in 'mass > 40'. Repeatable."
)
@click.option(
    "--annotate", type=click.Path(path_type=Path), metavar="FILE", help="Join a table that describes the rows."
)
@click.option("--project", type=click.Path(path_type=Path), metavar="FILE", help="Place these new rows in the model.")
@click.option("--member", metavar="NAME", help="The file of a zip archive.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--transpose/--no-transpose", default=None, help="Analyse the columns as the observations.")
@click.option("--names", metavar="COLUMN", help="The column that names the transposed variables.  [default: --label]")
@click.option("--samples", multiple=True, metavar="PATTERN", help="Transpose these columns, as in 'LFQ *'. Repeatable.")
@click.option("--pivot", nargs=3, metavar="ROW COLUMN VALUE[=TEXT]", help="Spread a long table.")
@click.option("--absent-as-zero", is_flag=True, help="In a pivot, read a pair with no row as 0.")
@click.option("--encoding", metavar="NAME", help="Such as utf-8 or cp1252.")
@click.option("--separator", metavar="NAME", help="A character, or comma, semicolon, tab, pipe, spaces or aligned.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark.")
@click.option("--skip", type=int, metavar="N", help="Rows above the header.")
@click.option("--header", type=int, metavar="N", help="Rows of header; 0 for none.")
@click.option("--keep-totals", is_flag=True, help="Treat rows of totals as data.")
@click.option("--drop-totals", is_flag=True, help="Leave out rows named as totals, even if they do not add up.")
@click.option("--keep-sentinels", is_flag=True, help="Treat codes such as -999 as numbers.")
@click.option("--keep-short-lines", is_flag=True, help="Read lines with too few fields as lacking their last cells.")
@click.option("--lower-tables", type=click.Choice(["join", "drop"]), help="What to do with rows under a second header.")
@click.option("--drop-hidden", is_flag=True, help="Leave out a sheet's hidden rows and columns.")
@click.option("--dashes", type=click.Choice(["zero", "gap"]), help="What a dash among numbers means.")
@_columns("zero-dashes", "Read a dash as zero in this column only.")
@click.option("--no-answer", type=click.Choice(["gap", "number"]), help="What 9 or 99 beyond a scale means.")
@click.option("--scale", multiple=True, metavar="LOW|...|HIGH", help="Read these answers as 1, 2, ... Repeatable.")
@click.option("--keep-words", is_flag=True, help="Keep worded and numbered answers as text.")
@_columns("numbers", "Read this text column as numbers, with gaps for the rest.")
def fit(
    file: Path,
    as_json: bool,
    out: Path | None,
    save: Path | None,
    without_data: bool,
    scheduler: str | None,
    project: Path | None,
    intervals: bool,
    figure: list[str],
    **choices: Any,
) -> None:
    """Fit a PCA to FILE and print a summary.

    \b
    Examples:
      pca-dash fit wine.csv
      pca-dash fit wine.csv --components 3 --no-standardise --json
      pca-dash fit wine.csv --ignore ash --out results
      pca-dash fit counts.tsv --transpose --kind counts --annotate samples.csv
      pca-dash fit nir.csv --kind spectra --span 950:1600 --snv --derivative 1
      pca-dash fit votes.csv --pivot member bill vote=Yes
      pca-dash fit april.csv --like march.pca --save april.pca
      pca-dash fit readings/ --scheduler local --out results
    """
    if (intervals or figure) and not (out or save):
        raise InputError("--intervals and --figure change the exported files. Add --out, with a folder for them.")
    if without_data and not save:
        raise InputError("--without-data changes the saved analysis. Add --save, with a name for its file.")
    source_of = click.get_current_context().get_parameter_source
    given = {name: value for name, value in choices.items() if source_of(name) is not ParameterSource.DEFAULT}
    if scheduler:
        refused = {"intervals": intervals, "figure": figure, "annotate": choices["annotate"], "like": choices["like"]}
        return fit_in_blocks(file, scheduler, given, [it for it in refused if refused[it]], as_json, out, save, project)
    from pca_dash.exports import summary

    inputs, written = [file, *filter(None, [project, choices["annotate"], choices["like"]])], []
    with terminal.progress() as say:
        say(f"Reading and fitting {file.name}")
        analysis = pca_dash.fit(file, **given)
        new = analysis.place(project) if project else None
        say("Choosing the number of components")
        said = terminal.as_json(summary.as_data(analysis, new)) if as_json else summary.as_text(analysis, new)
        if figure:
            from pca_dash.figures.styling import restyled

            analysis = replace(analysis, presentation=restyled(analysis, dict(it.partition("=")[::2] for it in figure)))
        if intervals:
            analysis = replace(analysis, presentation={**analysis.presentation, "bootstrap": True})
        if save:
            from pca_dash.core.saving import writer

            say(f"Saving {save.name}")
            check_not_an_input(save, inputs)
            writer.save(analysis, save, not without_data, new)
            written.append(f"Saved {'without' if without_data else 'with'} its data as {save}")
        if out:
            from pca_dash.exports.files import Results, write_folder

            write_folder(results := Results.of(analysis, new), out, inputs, say)
            written.append(summary.section(f"Written to {out}", [", ".join(results.names())]))
    return click.echo(said if as_json else terminal.printable("\n\n".join([said, *written])))
