"""The `pca-dash` command."""

import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import pca_dash
from pca_dash.errors import InputError
from pca_dash.wording import when

HELP = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


@click.command(context_settings=HELP)
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--host", default="127.0.0.1", show_default=True, help="Address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), help="Port to listen on.  [default: 8050, or a free one]")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.version_option(package_name="pca-dash")
def serve(file: Path | None, host: str, port: int | None, no_browser: bool) -> None:
    """Open the PCA dashboard, on FILE or on an example.

    \b
    Examples:
      pca-dash
      pca-dash measurements.xlsx
      pca-dash fit measurements.csv      a summary in the terminal; see: pca-dash fit --help
    """
    # Threads of linear algebra wait for each other, and stall badly when the browser takes the core of one.
    os.environ.setdefault(
        "OPENBLAS_NUM_THREADS", os.environ.get("OMP_NUM_THREADS") or str(max((os.cpu_count() or 1) // 2, 1))
    )
    from pca_dash.web.local import serve_file

    serve_file(file, host, port, open_browser=not no_browser)


def _columns(name: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(f"--{name}", multiple=True, metavar="COLUMN", help=f"{help} Repeatable.")


@click.command(context_settings=HELP)
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Write every export into this folder.")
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
    """
    from pca_dash.exports import summary

    if (intervals or figure) and out is None:
        raise InputError("--intervals and --figure change the exported files. Add --out, with a folder for them.")
    try:
        _progress(f"Reading and fitting {file.name}")
        analysis = pca_dash.fit(file, **choices)
        new = analysis.place(project) if project else None
        _progress("Choosing the number of components")
        said = json.dumps(summary.as_data(analysis, new)) if as_json else _printable(summary.as_text(analysis, new))
        if out is not None:
            from pca_dash.exports.files import Results, write_folder
            from pca_dash.figures.styling import split_keywords

            view, paper = split_keywords("scores", dict(pair.partition("=")[::2] for pair in figure))
            view.check(analysis.shown)
            results = Results(analysis, view, new, paper=paper, intervals=intervals)
            write_folder(results, out, [file, *filter(None, [project, choices["annotate"]])], _progress)
            said += (
                ""
                if as_json
                else _printable("\n\n" + summary.section(f"Written to {out}", [", ".join(results.names())]))
            )
    finally:
        _progress("")
    click.echo(said)


def _progress(text: str) -> None:
    """One line that rewrites itself, for a person at a terminal only."""
    if sys.stderr.isatty():
        click.echo(f"\r\x1b[K{_printable(text)}{when(text, ' ...')}", nl=False, err=True)


def _printable(text: str) -> str:
    """Users' text must not steer the terminal, or fail in its encoding."""
    encoding = sys.stdout.encoding or "utf-8"
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text).encode(encoding, "replace").decode(encoding)


def main() -> None:
    # By default OpenBLAS spins for a tenth of a second after each call, on cores that the browser needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    if sys.platform == "linux":  # Arrow's own allocator takes huge pages, which virtual machines are slow to supply
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    command, name, arguments = serve, "pca-dash", sys.argv[1:]
    if arguments[:1] == ["fit"]:
        command, name, arguments = fit, "pca-dash fit", arguments[1:]
    try:
        command.main(arguments, name, standalone_mode=False)
    except (InputError, click.ClickException) as error:
        said = f"{error.format_message()} See: {name} --help" if isinstance(error, click.ClickException) else str(error)
        click.echo(f"pca-dash: {_printable(' '.join(said.split()))}", err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
