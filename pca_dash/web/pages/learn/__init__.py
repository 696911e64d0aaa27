"""Learn: nine lessons, each on the open table or on an example that makes the point."""

from dash import dcc, html
from dash.development.base_component import Component

from pca_dash.core import teaching
from pca_dash.core.model import Model
from pca_dash.errors import InputError
from pca_dash.figures.theme import Size
from pca_dash.web import widgets as w
from pca_dash.web.pages.learn import algebra, geometry, pitfalls
from pca_dash.web.pages.learn.lesson import Desk, Lesson, Screen, Unsuitable
from pca_dash.web.scene import Changes, Event, Graph, Page, Parts, Scene

LESSONS = [*geometry.LESSONS, *algebra.LESSONS, *pitfalls.LESSONS]
PICKS, DIALS = ("first", "second", "third"), ("dial", "dial2")
PRESENTING_SCALE = 1.4  # as in the style sheet


def layout() -> list[Component]:
    source = dcc.RadioItems(w.options_of({"0": "Your table", "1": "Example"}), "0", id="example", className="segments")
    line_numbers = [
        html.Tr([html.Td(label), html.Td(id=f"line-{name}")])
        for name, label in {"captured": "Variance captured", "error": "Squared error", "total": "Together"}.items()
    ]
    stage = [w.graph("lesson-main", "The lesson's picture"), w.graph("lesson-side", "A second view of it")]
    text = [
        html.Div(id="lesson-sentences"),
        dcc.RadioItems([], id="case", className="segments"),
        html.Div([w.choice(name, f"{name.capitalize()} variable") for name in PICKS], id="picks"),
        *(w.slider(name, "", 0, 1, live=True) for name in DIALS),
        html.Div(w.switch("switch", ""), id="switch-field"),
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
            w.action("←", "step", -1, id="previous", title="Previous lesson"),
            w.action("→", "step", 1, id="next", title="Next lesson"),
        ],
        className="buttons",
    )
    return [
        html.Div([html.Div(id="lessons", className="buttons"), steps, w.switch("present", "Present")], id="lesson-bar"),
        w.card("lesson", "", *stage, tools=[source]),
        html.Section(text, id="lesson-text", className="card"),
    ]


def _number(scene: Scene) -> int:
    return min(max(scene.state.study.lesson, 1), len(LESSONS))


def _teach(scene: Scene) -> tuple[Lesson, Desk, Screen, str]:
    """The lesson as shown, and a word on what it runs on."""
    lesson, study = LESSONS[_number(scene) - 1], scene.state.study

    def desk(model: Model, is_example: bool) -> Desk:
        scale = PRESENTING_SCALE if study.present else 1
        main, side = (
            Size(*(int(side / scale) for side in scene.size(name))) for name in ("lesson-main", "lesson-side")
        )
        return Desk(model, is_example, study, main, side)

    said = f"On {lesson.example_name}"
    if not study.example:
        try:
            whole, colour = scene.model, scene.marks.colour_column
            own = desk(whole.remember(("lesson", colour), lambda: teaching.sample_of(whole, colour)), False)
            sampled = teaching.sampled(whole, own.model)
            return lesson, own, lesson.show(own), sampled and f"On {sampled}"
        except (Unsuitable, InputError) as reason:
            said = f"This is the example. Your table does not suit the lesson: {str(reason).rstrip('.')}"
    shipped = scene.library.remember((lesson.title, study.case), lambda: lesson.example(study))
    colour = next(iter(shipped.groups), "")
    example = desk(shipped.remember(("lesson", colour), lambda: teaching.sample_of(shipped, colour)), True)
    said += f" ({sampled})" if (sampled := teaching.sampled(shipped, example.model)) else ""
    try:
        return lesson, example, lesson.show(example), said
    except Unsuitable as reason:
        raise InputError(f"This lesson cannot be shown: {reason}.") from None


def parts(scene: Scene) -> Parts:
    lesson, desk, screen, said = _teach(scene)
    number, study = _number(scene), desk.study
    key = scene.fit_key, scene.marks.colour_column, study
    chips = [
        w.button(
            [html.B(place), html.Span(other.title)],
            {"lesson": place},
            title=other.title,
            **w.attributes(aria_current=str(place == number).lower()),
        )
        for place, other in enumerate(LESSONS, 1)
    ]
    shown: Parts = {
        "frame": {"className": "presenting" * study.present},
        "lessons": {"children": chips},
        "previous": {"disabled": number == 1},
        "next": {"disabled": number == len(LESSONS)},
        "present": w.switched(study.present),
        "example": {"value": str(int(study.example))},
        "lesson-title": {"children": f"{number}. {lesson.title}"},
        "lesson-hint": {"children": said},
        "lesson-main": Graph(key, lambda: screen.main),
        "lesson-side": Graph(key, lambda: screen.side),
        "lesson-sentences": {"children": [html.P(sentence) for sentence in screen.sentences]},
        "lesson-numbers": {
            "children": html.Tbody(
                [html.Tr([html.Td(label), html.Td(value)]) for label, value in screen.numbers.items()]
            )
        },
        "formula": {"children": lesson.formula},
        "code": {"children": f"# X is the centred table\n{lesson.code}"},
        "line": {"hidden": number != 1},
        "picks": {"hidden": not screen.picks},
        "case": {
            "options": w.options_of(dict(enumerate(screen.cases, 1))),
            "value": min(max(study.case, 1), len(screen.cases) or 1),
            "style": {} if screen.cases else {"display": "none"},
        },
        "switch-field": {"hidden": not screen.switch},
        "switch": w.switched(study.switch, options=w.options_of({"on": screen.switch})),
        **{f"{name}-field": {"hidden": place >= len(screen.picks)} for place, name in enumerate(PICKS)},
        **{f"{name}-field": {"hidden": True} for name in DIALS},
    }
    for name, variable in zip(PICKS, screen.picks, strict=False):
        shown[name] = {"options": w.name_options(scene, name, desk.model.variables, [variable]), "value": variable}
    for name, dial in zip(DIALS, screen.dials, strict=False):
        shown[name] = {
            "min": dial.low,
            "max": dial.high,
            "step": dial.step,
            "value": dial.value,
            "allow_direct_input": dial.typed,
        }
        shown |= {f"{name}-field": {"hidden": False}, f"{name}-label": {"children": dial.label}}
    return shown


def _on_picture(scene: Scene, event: Event) -> Changes:
    lesson, desk, _, _ = _teach(scene)
    return lesson.on_click(desk, event)


def _step(scene: Scene, event: Event) -> Changes:
    return {"lesson": min(max(_number(scene) + (1 if event.value == 1 else -1), 1), len(LESSONS))}


PAGE = Page("learn", "Learn", layout, parts, {"lesson-main": _on_picture, "lesson-side": _on_picture, "step": _step})
