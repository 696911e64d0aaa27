"""The controls for how the file is read. Each shows the guess until the user changes it."""

from dataclasses import fields, replace

from dash import dcc, html
from dash.development.base_component import Component

from pca_dash.core.levels import levels
from pca_dash.errors import InputError
from pca_dash.tables.dataset import Dataset, Reading
from pca_dash.tables.reader import Preview
from pca_dash.web import widgets as w
from pca_dash.web.scene import Parts, Scene

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
    "mac_roman": "Old Mac",
}
SEPARATORS = {
    "comma": "Comma",
    "semicolon": "Semicolon",
    "tab": "Tab",
    "pipe": "Pipe",
    "spaces": "Spaces",
    "aligned": "Wide gaps",
}
PIVOT = {"pivot_row": "A row for each", "pivot_column": "A column for each", "pivot_value": "Filled with"}


def layout() -> Component:
    def number(name: str, label: str) -> Component:
        return w.field(label, dcc.Input(id=name, type="number", min=0, max=10_000, step=1, debounce=0.4))

    pivot = w.menu(
        html.Span("Pivot", id="pivot-title"),
        html.P("For a long table, with one value to a row.", className="hint"),
        *(w.choice(name, label) for name, label in PIVOT.items()),
        w.choice("pivot_text", "The value that counts as 1 (all else is 0)"),
        html.Div(id="pivot-buttons", className="buttons"),
        kind="button",
    )
    return html.Div(
        [
            w.choice("sheet", "Sheet", {}),
            w.choice("encoding", "Encoding", ENCODINGS),
            w.choice("separator", "Separator", SEPARATORS),
            w.choice("decimal", "Decimal mark", {".": "Point", ",": "Comma"}),
            number("skip", "Rows above"),
            number("header", "Header rows"),
            w.switch("transpose", "Transpose"),
            pivot,
            w.button("Guess again", dict.fromkeys(option.name for option in fields(Reading)), "link", id="guess-again"),
        ],
        className="card controls",
    )


def parts(scene: Scene, dataset: Dataset | None, saved: Preview | None) -> Parts:
    asked = scene.state.reading
    used = (
        dataset.reading if dataset else replace(saved.reading, skip=asked.skip, header=asked.header) if saved else asked
    )
    kind = saved.kind if saved else "text" if scene.library.is_upload(scene.state.place.d) else None
    sheets = saved.sheets if saved else []
    in_use = {
        "sheet": len(sheets) > 1,
        **dict.fromkeys(["encoding", "separator"], kind == "text"),
        **dict.fromkeys(["decimal", "skip", "header"], kind in ("text", "workbook")),
    }
    return {
        **{name: {"value": getattr(used, name)} for name in in_use},
        "sheet": {"options": w.options_of({name: name for name in sheets}), "value": used.sheet},
        **{f"{name}-field": {"hidden": not shown} for name, shown in in_use.items()},
        "transpose": w.switched(used.transpose),
        "guess-again": {"hidden": asked == Reading()},
        **_pivot(scene, dataset),
    }


def _pivot(scene: Scene, dataset: Dataset | None) -> Parts:
    reading, panels = scene.state.reading, scene.state.panels
    applied = dataset.reading.pivot if dataset else reading.pivot
    try:
        long = (
            dataset
            if dataset and not applied
            else scene.library.dataset(scene.state.place.d, replace(reading, pivot=(), transpose=False))
        )
    except InputError:
        return {"pivot-buttons": {"children": []}}
    offered = applied or next((note.changes["pivot"] for note in long.remarks if "pivot" in note.changes), ("", "", ""))
    value, _, text = (offered[2], "", "") if offered[2] in long.columns else offered[2].partition("=")
    chosen = [scene.state.get(name) or usual for name, usual in zip(PIVOT, (*offered[:2], value), strict=True)]
    is_text = chosen[2] in long.columns and long.columns[chosen[2]].slot < 0
    texts = levels(long, chosen[2]).names if is_text else []
    text = next((found for found in (panels.pivot_text, text) if found in texts), "")
    pivot = [*chosen[:2], f"{chosen[2]}={text}" if is_text else chosen[2]]
    buttons = [
        w.button("Pivot", {"pivot": pivot, "transpose": None}, disabled=not all(chosen) or (is_text and not text))
    ]
    if applied:
        buttons.append(w.button("Undo the pivot", {"pivot": None, "transpose": False}))
    return {
        "pivot-title": {"children": "Pivoted" if applied else "Pivot"},
        **{
            name: {"options": w.name_options(scene, name, long.columns, [column]), "value": column or None}
            for name, column in zip(PIVOT, chosen, strict=True)
        },
        "pivot_text": {"options": w.name_options(scene, "pivot_text", texts, [text]), "value": text or None},
        "pivot_text-field": {"hidden": not is_text},
        "pivot-buttons": {"children": buttons},
    }
