"""Learn: nine lessons, each on the open table or on an example that makes the point."""

from dataclasses import replace

from dash import ClientsideFunction, Dash, Input, Output, State, ctx, dcc, html
from dash.development.base_component import Component

from pca_dash.core import teaching
from pca_dash.core.model import Model
from pca_dash.errors import InputError
from pca_dash.figures.render import theme
from pca_dash.figures.render.theme import Size
from pca_dash.lessons import LESSONS
from pca_dash.lessons.lesson import Desk, Lesson, Slide, Unsuitable
from pca_dash.web.components import widgets as w
from pca_dash.web.context import Action, Changes, Context, Page, Props
from pca_dash.web.storage.open_tables import OpenTables
from pca_dash.web.views import add_view, due, each
from pca_dash.wording import when

PICKS, DIALS = ("first", "second", "third"), ("dial", "dial2")
PRESENTING_SCALE = 1.4  # as in the style sheet
PLOT_MARGINS = f"{theme.TOP}px {theme.RIGHT}px {theme.BOTTOM}px {theme.LEFT}px"


def layout() -> list[Component]:
    source = dcc.RadioItems(w.options_of({"0": "Your table", "1": "Example"}), "0", id="example", className="segments")
    line_numbers = [
        html.Tr([html.Td(label), html.Td(id=f"line-{name}")])
        for name, label in {"captured": "Variance captured", "error": "Squared error", "total": "Together"}.items()
    ]
    stage = [
        w.graph(name, said, html.Div(className="overlay", style={"padding": PLOT_MARGINS}))
        for name, said in {"lesson-main": "The lesson's picture", "lesson-side": "A second view of it"}.items()
    ]
    text = [
        html.Div(id="lesson-sentences"),
        dcc.RadioItems([], id="case", className="segments"),
        html.Div([w.choice(name, f"{name.capitalize()} variable") for name in PICKS], id="picks"),
        *(w.slider(name, "", 0, 1) for name in DIALS),
        w.switch("switch", ""),
        dcc.Store("moving-line", data={}),
        html.Div(
            [html.Button("Let go", id="let-go"), html.Table(html.Tbody(line_numbers), className="numbers")], id="line"
        ),
        html.Table(id="lesson-numbers", className="numbers"),
        html.Details(
            [html.Summary("Formula and numpy"), html.P(id="formula"), html.Pre(id="code", tabIndex=0)], className="more"
        ),
    ]
    steps = html.Div(
        [
            w.action("←", "step", -1, id="previous", title="Previous lesson", **w.REPEATS),
            w.action("→", "step", 1, id="next", title="Next lesson", **w.REPEATS),
        ],
        className="buttons",
    )
    return [
        html.Div([html.Div(id="lessons", className="buttons"), steps, w.switch("present", "Present")], id="lesson-bar"),
        w.card("lesson", "", *stage, tools=[source]),
        html.Section(text, id="lesson-text", className="card"),
    ]


def register(app: Dash, tables: OpenTables) -> None:
    outputs = [
        *each("figure", "lesson-main", "lesson-side"),
        *each("children", "lessons", "lesson-title", "lesson-hint", "lesson-sentences", "lesson-numbers"),
        *each("children", "formula", "code", *(f"{name}-label" for name in DIALS)),
        *each("value", "present", "example", "case", "switch", *PICKS, *DIALS),
        *each("options", "case", "switch", *PICKS),
        *each("style", "case", "switch"),
        *each("hidden", "line", "picks", *(f"{name}-field" for name in (*PICKS, *DIALS))),
        *each("disabled", "previous", "next"),
        *(Output(name, prop) for name in DIALS for prop in ("min", "max", "step", "allow_direct_input")),
        Output("frame", "className"),
        Output("moving-line", "data"),
    ]
    dials = {name: (Input(name, "drag_value"), State(name, "value")) for name in DIALS}
    add_view(app, tables, draw, outputs, due("learn"), dials=dials)
    app.clientside_callback(
        ClientsideFunction("pca", "showLine"), Input("moving-line", "data"), prevent_initial_call=True
    )


def _number(context: Context) -> int:
    return min(max(context.state.study.lesson, 1), len(LESSONS))


def _teach(context: Context) -> tuple[Lesson, Desk, Slide, str]:
    """The lesson as shown, and a word on what it runs on."""
    lesson, study = LESSONS[_number(context) - 1], context.state.study

    def desk(model: Model, is_example: bool) -> Desk:
        scale = PRESENTING_SCALE if study.present else 1
        main, side = (
            Size(*(int(side / scale) for side in context.size(name))) for name in ("lesson-main", "lesson-side")
        )
        return Desk(model, is_example, study, main, side, context.showing.screen.dark)

    said = f"On {lesson.example_name}"
    if not study.example:
        try:
            whole, colour = context.model, context.style.colour_column
            own = desk(
                whole.remember(("lesson", colour, whole.added), lambda: teaching.sample_of(whole, colour)), False
            )
            sampled = teaching.sampled(whole, own.model)
            return lesson, own, lesson.show(own), sampled and f"On {sampled}"
        except (Unsuitable, InputError) as reason:
            said = f"This is the example. Your table does not suit the lesson: {str(reason).rstrip('.')}"
    shipped = context.tables.remember((lesson.title, study.case), lambda: lesson.example(study))
    colour = next(iter(shipped.groups), "")
    example = desk(shipped.remember(("lesson", colour), lambda: teaching.sample_of(shipped, colour)), True)
    said += f" ({sampled})" if (sampled := teaching.sampled(shipped, example.model)) else ""
    try:
        return lesson, example, lesson.show(example), said
    except Unsuitable as reason:
        raise InputError(f"This lesson cannot be shown: {reason}.") from None


def draw(context: Context, dials: dict[str, tuple[float | None, float | None]]) -> Props:
    """The picture follows a dial as it is dragged. The address changes only when it is let go."""
    dragged = {name: now for name, (now, before) in dials.items() if now is not None and now != before}
    if not dragged and str(due("learn")) not in ctx.triggered_prop_ids:
        return {}  # a slider echoes the value that it was given
    lesson, desk, slide, said = _teach(context.changed(dragged))
    number, study = _number(context), desk.study
    chips = [
        w.button(
            [html.B(place), html.Span(other.title)],
            {"lesson": place},
            title=other.title,
            **w.attributes(aria_current=str(place == number).lower()),
        )
        for place, other in enumerate(LESSONS, 1)
    ]
    numbers = [html.Tr([html.Td(label), html.Td(value)]) for label, value in slide.numbers.items()]
    shown: Props = {
        "frame.className": when(study.present, "presenting"),
        "lessons.children": chips,
        "previous.disabled": number == 1,
        "next.disabled": number == len(LESSONS),
        "present.value": w.switched(study.present),
        "example.value": str(int(desk.is_example)),
        "lesson-title.children": f"{number}. {lesson.title}",
        "lesson-hint.children": said,
        "lesson-main.figure": slide.main,
        "lesson-side.figure": slide.side,
        "lesson-sentences.children": [html.P(sentence) for sentence in slide.sentences if sentence],
        "lesson-numbers.children": html.Tbody(numbers),
        "formula.children": lesson.formula,
        "code.children": f"# X is the centred table\n{lesson.code}",
        "moving-line.data": slide.line,
        "line.hidden": not slide.line,
        "picks.hidden": not slide.picks,
        "case.options": w.options_of(dict(enumerate(slide.cases, 1))),
        "case.value": min(max(study.case, 1), len(slide.cases) or 1),
        "case.style": w.displayed(slide.cases),
        "switch.options": w.options_of({"on": slide.switch}),
        "switch.value": w.switched(study.switch),
        "switch.style": w.displayed(slide.switch),
        **{f"{name}-field.hidden": place >= len(slide.picks) for place, name in enumerate(PICKS)},
        **{f"{name}-field.hidden": place >= len(slide.dials) for place, name in enumerate(DIALS)},
    }
    for name, variable in zip(PICKS, slide.picks, strict=False):
        shown[f"{name}.options"] = w.name_options(context, name, desk.model.variables, [variable])
        shown[f"{name}.value"] = variable
    for name, dial in zip(DIALS, slide.dials, strict=False):
        shown |= {f"{name}.min": dial.low, f"{name}.max": dial.high, f"{name}.step": dial.step}
        shown |= {f"{name}.allow_direct_input": dial.typed, f"{name}-label.children": dial.label}
        if name not in dragged:
            shown[f"{name}.value"] = dial.value
    return shown


def _pick(context: Context, action: Action) -> Changes:
    """A pick that the lesson cannot use is refused. To fall back on the example would hide the pickers."""
    lesson, desk, _, _ = _teach(context)
    changes = {action.target: action.value}
    try:
        lesson.show(replace(desk, study=context.state.changed(changes).study))
    except Unsuitable as reason:
        raise InputError(f"Pick another variable: {reason}.") from None
    return changes


def _on_picture(context: Context, action: Action) -> Changes:
    lesson, desk, _, _ = _teach(context)
    on_click = lesson.on_click.get(action.target.removeprefix("lesson-"))
    return on_click(desk, action.at) if on_click and action.at else {}


def _step(context: Context, action: Action) -> Changes:
    return {"lesson": min(max(_number(context) + (1 if action.value == 1 else -1), 1), len(LESSONS))}


HANDLERS = {"lesson-main": _on_picture, "lesson-side": _on_picture, "step": _step, **dict.fromkeys(PICKS, _pick)}
PAGE = Page("learn", "Learn", layout, register, HANDLERS)
