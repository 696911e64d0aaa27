"""The `pca-dash` command."""

import atexit
import gc
import os
import sys

import click

from pca_dash.cli.fitting import fit
from pca_dash.cli.projecting import project
from pca_dash.cli.serving import serve
from pca_dash.cli.terminal import printable
from pca_dash.errors import InputError

COMMANDS = {"fit": fit, "project": project}  # serving needs no name


def main() -> None:
    # By default OpenBLAS spins for a tenth of a second after each call, on cores that the browser needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    if sys.platform == "linux":  # Arrow's own allocator takes huge pages, which virtual machines are slow to supply
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    atexit.register(gc.freeze)  # which spares the last collection, of all that pandas and SciPy have loaded
    command, name, arguments = serve, "pca-dash", sys.argv[1:]
    if arguments and arguments[0] in COMMANDS:
        command, name, arguments = COMMANDS[arguments[0]], f"pca-dash {arguments[0]}", arguments[1:]
    try:
        command.main(arguments, name, standalone_mode=False)
    except (InputError, click.ClickException) as error:
        said = f"{error.format_message()} See: {name} --help" if isinstance(error, click.ClickException) else str(error)
        click.echo(f"pca-dash: {printable(' '.join(said.split()))}", err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
