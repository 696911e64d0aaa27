"""The keywords that style a figure, as the API and the command take them."""

from typing import Any, get_args

from pca_dash.checking import among, choices_of
from pca_dash.core.analysis import Analysis
from pca_dash.errors import InputError
from pca_dash.figures.paper import Paper, Words
from pca_dash.figures.view import View


def styled(analysis: Analysis, figure: str, keywords: dict[str, Any]) -> tuple[View, Paper]:
    """They are laid over the style that the analysis was saved with. Any titles are for this figure."""
    if unknown := keywords.keys() - among(keywords, View).keys() - among(keywords, Paper).keys() - {*get_args(Words)}:
        raise InputError(f"{min(unknown)!r} is not a keyword of a figure.")
    titles = [(figure, words, keywords[words]) for words in get_args(Words) if words in keywords]
    style = {**analysis.presentation, "texts": [*titles, *analysis.presentation.get("texts", ())], **keywords}
    view = View(**among(style, View))
    if among(keywords, View):
        view.check(analysis.shown)
    return view, Paper(**among(style, Paper))


def restyled(analysis: Analysis, keywords: dict[str, Any]) -> dict[str, Any]:
    """Its presentation, with titles going to the scores."""
    untouched = {name: value for name, value in analysis.presentation.items() if name not in keywords}
    return untouched | choices_of(*styled(analysis, "scores", keywords))
