"""Run benchmarks and print their tables as Markdown."""

import argparse
import compileall
import importlib
import secrets
from pathlib import Path

SUITES = ["against_baseline", "library", "preparation", "clusters", "saved", "blocks", "actions", "load", "classroom"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of: {', '.join(SUITES)}; all by default")
parser.add_argument("--seed", type=int, default=secrets.randbelow(10_000), help="fresh by default")
parser.add_argument("--shape", action="append", type=lambda text: tuple(map(int, text.split("x"))))
arguments = parser.parse_args()
compileall.compile_dir(Path(__file__).parents[1] / "pca_dash", quiet=1)  # as installing it would
print(f"Seed {arguments.seed}")
for suite in arguments.suites or SUITES:
    importlib.import_module(f"benchmarks.{suite}").run(arguments.seed, arguments.shape)
