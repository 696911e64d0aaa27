"""The controls for how the file is read. Each shows the guess until the user changes it."""

from dataclasses import fields, replace
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from pca_dash.core.levels import levels
from pca_dash.errors import InputError
from pca_dash.tables.dataset import Dataset
from pca_dash.tables.formats.signatures import Format
from pca_dash.tables.reader import Preview
from pca_dash.tables.reading import Reading
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context, Handler, Props
from pca_dash.web.views import each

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
MEANINGS = {
    "dashes": ("A dash among numbers is", {"zero": "Zero", "gap": "A gap"}),
    "no_answer": ("9 or 99 beyond a scale is", {"gap": "No answer", "number": "A number"}),
    "lower_tables": ("Rows under a second header are", {"join": "More of this table", "drop": "Left out"}),
}
SWITCHES = {
    "keep_totals": "Keep rows of totals",
    "drop_totals": "Leave out rows named as totals",
    "keep_sentinels": "Keep codes such as -999",
    "keep_short_lines": "Keep lines with too few fields",
    "drop_hidden": "Leave out hidden rows and columns",
    "keep_words": "Keep answers as words",
    "absent_as_zero": "Read absent pairs as 0",
}
BETWEEN_ITEMS = "||"
LISTS = {
    "samples": "Columns that are samples, as in LFQ *",
    "scale": f"Answers from the lowest up; {BETWEEN_ITEMS} parts two scales",
    "zero_dashes": "Columns in which a dash is zero",
    "numbers": "Text columns to read as numbers",
}
OF_THE_FORMAT = "member", "sheet", "encoding", "separator", "decimal", "skip", "header"
RARE = *MEANINGS, *SWITCHES, *LISTS
OUTPUTS = [
    *each("value", *OF_THE_FORMAT, "transpose", *PIVOT, "pivot_text", *RARE),
    *each("options", "member", "sheet", "encoding", "separator", *PIVOT, "pivot_text"),
    *each(
        "hidden", *(f"{name}-field" for name in (*OF_THE_FORMAT, "pivot_text", *RARE)), "guess-again", "more-reading"
    ),
    *each("children", "pivot-title", "pivot-buttons"),
]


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
    more = w.menu(
        "More",
        *(
            w.choice(name, label, options, placeholder="Judged by the values")
            for name, (label, options) in MEANINGS.items()
        ),
        *(html.Div(w.switch(name, label), id=f"{name}-field") for name, label in SWITCHES.items()),
        *(w.field(label, dcc.Input(id=name, type="text", debounce=True)) for name, label in LISTS.items()),
        kind="button",
        id="more-reading",
    )
    return html.Div(
        [
            w.choice("member", "File", {}),
            w.choice("sheet", "Sheet", {}),
            w.choice("encoding", "Encoding", ENCODINGS),
            w.choice("separator", "Separator", SEPARATORS),
            w.choice("decimal", "Decimal mark", {".": "Point", ",": "Comma"}),
            number("skip", "Rows above"),
            number("header", "Header rows"),
            w.switch("transpose", "Transpose"),
            pivot,
            more,
            w.button("Guess again", dict.fromkeys(option.name for option in fields(Reading)), "link", id="guess-again"),
        ],
        className="card controls",
    )


def describe(context: Context, dataset: Dataset | None, saved: Preview | None) -> Props:
    asked = context.state.reading
    used = dataset.reading if dataset else replace(asked, **_guessed(saved.reading)) if saved else asked
    kind = saved.format if saved else Format.TEXT if context.tables.is_upload(context.state.place.d) else None
    members, sheets = (saved.members, saved.sheets) if saved else ([], [])
    in_use = {
        "member": len(members) > 1,
        "sheet": len(sheets) > 1,
        "encoding": kind is Format.TEXT or (kind in (Format.SPSS, Format.STATA) and bool(used.encoding or not dataset)),
        "separator": kind is Format.TEXT,
        **dict.fromkeys(["decimal", "skip", "header"], kind in (Format.TEXT, Format.WORKBOOK)),
    }
    return {
        **{f"{name}.value": getattr(used, name) for name in in_use},
        "member.options": w.options_of({name: name for name in members or [used.member or ""]}),
        "sheet.options": w.options_of({name: name for name in sheets or [used.sheet or ""]}),
        "encoding.options": w.options_of(ENCODINGS | _unlisted(used.encoding, ENCODINGS)),
        "separator.options": w.options_of(SEPARATORS | _unlisted(used.separator, SEPARATORS)),
        **{f"{name}-field.hidden": not shown for name, shown in in_use.items()},
        "transpose.value": w.switched(used.transpose),
        "guess-again.hidden": asked == Reading(),
        **_pivot(context, dataset),
        **_more(dataset, used),
    }


def _unlisted(used: str | None, listed: dict[str, str]) -> dict[str, str]:
    return {used: f"“{used}”"} if used and used not in listed else {}


def _guessed(reading: Reading) -> dict[str, Any]:
    return {name: getattr(reading, name) for name in ("member", "sheet", "encoding", "separator")}


def _more(dataset: Dataset | None, used: Reading) -> Props:
    """Only the choices that make a difference to this table."""
    offered = [*(q.options for q in dataset.doubts), *(note.changes for note in dataset.remarks)] if dataset else []
    shown = {name for name in RARE if getattr(used, name) or any(name in options for options in offered)}
    if dataset and used.transpose:
        shown.add("samples")
    return {
        **{f"{name}.value": getattr(used, name) for name in MEANINGS},
        **{f"{name}.value": w.switched(getattr(used, name)) for name in SWITCHES},
        **{f"{name}.value": f" {BETWEEN_ITEMS} ".join(getattr(used, name)) for name in LISTS},
        **{f"{name}-field.hidden": name not in shown for name in RARE},
        "more-reading.hidden": not shown,
    }


def _pivot(context: Context, dataset: Dataset | None) -> Props:
    reading, panels = context.state.reading, context.state.panels
    applied = dataset.reading.pivot if dataset else reading.pivot
    try:
        long = (
            dataset
            if dataset and not applied
            else context.tables.dataset(context.state.place.d, replace(reading, pivot=(), transpose=False))
        )
    except InputError:
        return {"pivot-buttons.children": []}
    offered = applied or next((q.options["pivot"] for q in long.doubts if "pivot" in q.options), ("", "", ""))
    value, _, text = (offered[2], "", "") if offered[2] in long.columns else offered[2].partition("=")
    chosen = [context.state.get(name) or usual for name, usual in zip(PIVOT, (*offered[:2], value), strict=True)]
    is_text = chosen[2] in long.columns and long.columns[chosen[2]].slot < 0
    texts = levels(long, chosen[2]).names if is_text else []
    text = next((found for found in (panels.pivot_text, text) if found in texts), "")
    pivot = [*chosen[:2], f"{chosen[2]}={text}" if is_text else chosen[2]]
    picks = list(zip(PIVOT, chosen, strict=True))
    buttons = [
        w.button("Pivot", {"pivot": pivot, "transpose": None}, disabled=not all(chosen) or (is_text and not text))
    ]
    if applied:
        buttons.append(w.button("Undo the pivot", {"pivot": None, "transpose": False}))
    return {
        "pivot-title.children": "Pivoted" if applied else "Pivot",
        **{f"{name}.options": w.name_options(context, name, long.columns, [c]) for name, c in picks},
        **{f"{name}.value": column or None for name, column in picks},
        "pivot_text.options": w.name_options(context, "pivot_text", texts, [text]),
        "pivot_text.value": text or None,
        "pivot_text-field.hidden": not is_text,
        "pivot-buttons.children": buttons,
    }


def _typed_list(_: Context, action: Action) -> Changes:
    return {action.target: [item.strip() for item in str(action.value or "").split(BETWEEN_ITEMS) if item.strip()]}


HANDLERS: dict[str, Handler] = dict.fromkeys(LISTS, _typed_list)
