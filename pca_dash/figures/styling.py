"""The keywords that style a figure, as the API and the command take them."""

from collections import ChainMap
from dataclasses import fields
from typing import Any, get_args

from pca_dash.errors import InputError
from pca_dash.figures.paper import Paper, Words
from pca_dash.figures.view import View


def split_keywords(figure: str, keywords: dict[str, Any]) -> tuple[View, Paper]:
    """Any titles are for this figure."""
    of_view, of_paper = ({field.name for field in fields(part)} for part in (View, Paper))
    if unknown := keywords.keys() - of_view - of_paper - set(get_args(Words)):
        raise InputError(f"{min(unknown)!r} is not a keyword of a figure.")
    texts = tuple((figure, words, keywords[words]) for words in get_args(Words) if words in keywords)
    view, paper = ({name: keywords[name] for name in keywords.keys() & names} for names in (of_view, of_paper))
    return View(**view), Paper(**ChainMap[str, Any](paper, {"texts": texts}))
