"""Exploratory principal component analysis: `read` a table, `fit` it, or `explore` it in a browser."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pca_dash.errors import InputError

if TYPE_CHECKING:
    from pca_dash import figures
    from pca_dash.api import Analysis, Dataset, Options, SavedModel, explore, fit, load, read

__all__ = ["Analysis", "Dataset", "InputError", "Options", "SavedModel", "explore", "figures", "fit", "load", "read"]


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that the command can answer --help, and set up numpy, before numpy loads."""
    if name not in __all__:
        raise AttributeError(f"module 'pca_dash' has no attribute {name!r}")
    return import_module("pca_dash.figures") if name == "figures" else getattr(import_module("pca_dash.api"), name)


def __dir__() -> list[str]:
    return __all__
