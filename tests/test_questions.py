"""Where two readings are plausible, the likelier is taken and the other is one yes away."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_dash
from pca_dash.exports.files import Results
from pca_dash.exports.presented import Details
from pca_dash.exports.report import report
from pca_dash.tables.examples import EXAMPLES, load_example
from tests.tables import answers, asked, csv, factors, intensities, measures, orchard, with_column

N = 60
MEASURES = measures(N)
NAMES = list(MEASURES)


def rng():
    return np.random.default_rng(3)


@pytest.mark.parametrize("seed", range(40))
def test_a_plain_table_draws_none(fit, seed):
    rows = [12, 30, 200, 3000][seed % 4]
    counts = np.random.default_rng(seed).poisson([0.8, 3, 40], (rows, 3))
    table = pd.concat([orchard(rows, seed), pd.DataFrame(counts, columns=["nests", "buds", "leaves"])], axis=1)
    analysis = fit(table if rows > 30 else table.drop(columns=["nests", "buds"]))
    assert (analysis.questions, analysis.remarks) == ([], [])


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_draw_none_about_their_reading(name):
    analysis = pca_dash.fit(load_example(name), **EXAMPLES[name].options)
    assert [options for options in asked(analysis) if options != {"log": True}] == []


@pytest.mark.parametrize(
    "values",
    [
        np.repeat([1, 2, 3, 4], 15),
        np.tile([1, 2, 3], 20),
        np.tile(np.repeat([0, 1], 5), 6),
        np.concatenate([np.arange(1, size + 1) for size in [4, 3, 4, 5, 4] * 3]),
        np.repeat([1, 2, 3], [25, 14, 21]),
        rng().permutation(np.repeat(np.arange(1, 11), 6)),
        (np.arange(N) + 9) % 24,
        np.repeat([2019, 2020, 2021], 20),
        np.repeat([0, 50, 100, 150], 15),
    ],
    ids=["runs", "cycle", "both", "unequal cycles", "sorted", "balanced", "hours", "years", "doses"],
)
def test_a_design_is_not_fitted(fit, values):
    analysis = fit(with_column(values))
    assert (analysis.variables, asked(analysis)) == (NAMES, [{"variable": ("κ",)}])
    assert "Not fitted: κ" in analysis.notes[-1]
    assert fit(with_column(values), variable="κ").questions == []


@pytest.mark.parametrize("place", [0, 2, 5])
@pytest.mark.parametrize(
    "values",
    [
        rng().poisson(1.2, N),
        np.sort(rng().poisson(20, N)) * 3 % 997,
        rng().integers(20, 90, N),
        rng().binomial(9, 0.6, N) + 2,
    ],
    ids=["count", "sorted", "age", "rating"],
)
def test_whole_measurements_are_fitted(fit, values, place):
    assert "κ" in fit(with_column(values, place)).variables


def test_codes_among_measurements_are_asked_about(fit):
    table = with_column(rng().choice([1, 2, 3], N, p=[0.5, 0.15, 0.35])).assign(flag=rng().integers(0, 2, N))
    table = table[[*table.columns[:4], "flag", *table.columns[4:-1]]]
    assert asked(fit(table)) == [{"group": ("κ",)}, {"group": ("flag",)}]
    assert asked(fit(table, group="κ")) == [{"group": ("flag",)}]


def test_a_name_alone_takes_nothing_out(fit):
    table = MEASURES.assign(
        **{"COD": (MEASURES.a * 9).round(), "Armour class": rng().integers(8, 25, N), "Total": MEASURES.b**2}
    )
    table.insert(0, "river", [*(f"R{row}" for row in range(N - 1)), "Somme"])
    analysis = fit(table)
    assert (len(analysis.scores), analysis.variables, analysis.questions) == (N, list(table)[1:], [])


def test_sums_of_columns_whatever_their_names(fit):
    parts = measures(N, 6)
    table = parts.assign(α=parts[list("abc")].sum(axis=1), β=parts[list("def")].sum(axis=1)).round(2)
    table = table.assign(ω=table.α + table.β)[list("ωαabcβdef")]
    assert (fit(table).variables, asked(fit(table))) == (list(parts), [{"variable": ("ω", "α", "β")}])
    apart = parts.assign(γ=parts.a + parts.d)
    assert ("γ" in fit(apart).variables, asked(fit(apart))) == (True, [{"supplementary": ("γ",)}])


def test_an_average_that_was_cut_off(fit):
    months = measures(N, 12).round(1)
    table = months.assign(année=np.floor(months.mean(axis=1) * 10) / 10)
    assert (fit(table).variables, asked(fit(table))) == (list(months), [{"variable": ("année",)}])


def test_a_few_codes_that_look_like_counts_before_many_measurements(fit):
    codes = pd.DataFrame(rng().choice(4, (N, 3), p=[0.6, 0.25, 0.1, 0.05]), columns=["科", "目", "境"])
    assert asked(fit(pd.concat([codes, measures(N, 12)], axis=1))) == [{"group": ("科", "目", "境")}]


def test_a_rank_with_ties_is_asked_about(fit):
    ranks = MEASURES.a.groupby(rng().integers(0, 3, N)).rank(method="first").astype(int)
    assert asked(fit(with_column(ranks, name="world rank"))) == [{"ignore": ("world rank",)}]


def test_a_smooth_spectrum_has_no_averages(fit):
    curves = factors(40, 3) @ np.sin(np.outer([1, 2, 3], np.linspace(0.2, 1, 120))) + 20
    assert len(fit(pd.DataFrame(curves.round(4)).add_prefix("band ")).variables) == 120


def test_features_in_rows_with_annotations(fit):
    samples = intensities()
    about = pd.DataFrame(
        {"峰": np.arange(120) + 1, "质量": rng().uniform(100, 900, 120), "时间": rng().uniform(1, 20, 120)}
    )
    table = pd.concat([about.round(3), samples], axis=1)
    assert asked(fit(table))[0] == {"transpose": True}
    analysis = fit(table, transpose=True)
    assert_allclose(analysis.eigenvalues, pca_dash.fit(samples.T.to_numpy()).eigenvalues)
    assert asked(analysis)[0] == {"samples": ("*",)}
    assert fit(table, transpose=True, samples="*").dataset.rows == 10


def test_blocks_of_the_same_samples(fit):
    raw = intensities()
    blocks = [
        (raw > 3000).astype(int).add_prefix("Peptides "),
        raw.add_prefix("Intensity "),
        (raw * 0.9).add_prefix("LFQ intensity "),
    ]
    table = pd.concat([pd.Series([f"P{row}" for row in range(120)], name="Accession"), *blocks], axis=1)
    assert asked(fit(table))[0] == {"transpose": True}
    analysis = fit(table, transpose=True)
    assert analysis.dataset.texts["sample"].to_pylist() == list(blocks[2])
    assert asked(analysis)[:2] == [{"samples": ("Intensity *",)}, {"samples": ("Peptides *",)}]
    assert fit(table, transpose=True, samples="Intensity *").dataset.texts["sample"].to_pylist() == list(blocks[1])


def test_replicates_are_no_blocks(fit):
    table = intensities().set_axis([f"{kind}_{number}" for kind in ("WT", "KO") for number in range(1, 5)], axis=1)
    assert fit(table.rename("g{}".format).reset_index(), transpose=True).dataset.rows == 8


def test_a_label_names_the_transposed_variables(fit):
    table = intensities().assign(Entrez=rng().integers(4000, 9000, 120))
    analysis = fit(table, transpose=True, label="Entrez")
    assert (len(analysis.scores), analysis.variables[0]) == (8, str(table.Entrez[0]))
    with pytest.raises(pca_dash.InputError, match="Did you mean 'Entrez'"):
        fit(table, transpose=True, label="Entres")


@pytest.mark.parametrize(
    "words",
    [
        ["Strongly disagree", "disagree", "Neither agree nor disagree", "Agree", "Strongly Agree"],
        ["Nunca", "Rara vez", "A veces", "A menudo", "Siempre"],
        ["全くない", "あまりない", "どちらでもない", "ややある", "とてもある"],
        ["1 - gar nicht", "2", "3", "4", "5 - sehr"],
        ["Nada (1)", "Poco (2)", "Algo (3)", "Bastante (4)", "Mucho (5)"],
    ],
    ids=range(5),
)
def test_answers_on_a_scale(fit, words):
    table = answers()
    analysis = fit(table.map(lambda answer: words[answer - 1]))
    assert_allclose(analysis.dataset.to_frame(), table)


def test_a_scale_beside_measurements_is_asked_about_and_holds_for_new_rows(fit, save):
    words = ["Nunca", "Rara vez", "A veces", "A menudo", "Siempre"]
    table = pd.concat([measures(150), answers(items=3).map(lambda answer: words[answer - 1])], axis=1)
    assert asked(fit(table)) == [{"scale": ("|".join(words),)}]
    analysis = fit(table, scale="|".join(words[::-1]))
    assert_allclose(analysis.dataset.values("Q1"), 6 - answers(items=3).Q1)
    assert_allclose(analysis.transform(save(csv(table[:4]), "new.csv")), analysis.scores[:4])


def test_dashes_where_no_cell_holds_zero(fit):
    rates = pd.DataFrame(rng().poisson(1.5, (N, 4)) * 0.3, columns=list("wxyz")).round(1)
    dashed = rates.replace(0, "-")
    assert_allclose(fit(dashed).dataset.numbers, rates)
    assert asked(fit(dashed)) == [{"dashes": "gap"}]
    assert_allclose(fit(dashed, dashes="gap").dataset.numbers, rates.replace(0, np.nan))
    far_from_zero = MEASURES.astype(object).mask(rng().random(MEASURES.shape) < 0.02, "-")
    assert (fit(far_from_zero).dataset.columns["a"].gaps, fit(far_from_zero).questions) == (
        (far_from_zero.a == "-").sum(),
        [],
    )


@pytest.mark.parametrize(("codes", "question"), [([98, 99], []), ([9, 9], [{"no_answer": "number"}])])
def test_codes_for_no_answer(fit, codes, question):
    table = answers()
    table.iloc[[4, 9], 1] = codes
    assert (fit(table).dataset.columns["Q2"].gaps, asked(fit(table))) == (2, question)
    assert fit(table, no_answer="number").dataset.values("Q2")[4] == codes[0]


def test_nine_is_an_answer_on_a_scale_of_nine(fit):
    table = answers() + answers(seed=1) - 1
    table["Q1"] = table.Q1.replace(8, 7)
    assert not np.isnan(fit(table).dataset.numbers).any()


def test_variables_lost_to_gaps(fit):
    table = measures(300)
    table.loc[:199, ["b", "c"]] = np.nan
    table.loc[4:, "e"] = np.nan
    (question,) = fit(table).questions
    analysis = fit(table, **question.options)
    assert (analysis.variables, len(analysis.scores), analysis.questions) == (list("abcd"), 100, [])


def test_skew_asks_about_logs():
    table = np.exp(factors(200, 6))
    assert (asked(pca_dash.fit(table)), pca_dash.fit(table, log=True).questions) == ([{"log": True}], [])


def test_nearly_numeric_text_is_named(fit):
    table = MEASURES.assign(f=np.where(np.arange(N) % 2, MEASURES.a**2, [f"{row}({row % 3})" for row in range(N)]))
    assert "Not fitted: f (text" in " ".join(fit(table).notes)
    assert asked(fit(table)) == [{"numbers": ("f",)}]
    assert fit(table, numbers="f").dataset.columns["f"].gaps == N / 2


def test_a_pivot_of_things_found(fit):
    text = (
        "site,species,n\n"
        + "\n".join(f"s{s},sp{k},{s + k}" for s in range(1, 7) for k in range(4) if (s + k) % 4)
        + "\n,sp1,3"
    )
    pivot = {"pivot": ("site", "species", "n")}
    assert {"absent_as_zero": True} in asked(fit(text, **pivot))
    dataset = fit(text, absent_as_zero=True, **pivot).dataset
    assert dataset.numbers[0].tolist() == [1, 2, 3, 0]
    assert "1 row with a blank site: row 19" in " ".join(dataset.notes)


def many_doubts():
    table = with_column(np.tile([1, 2, 3], 20)).assign(ω=MEASURES.d + MEASURES.e)
    table.insert(1, "-flag", rng().integers(0, 2, N))
    table.insert(1, "kind of", rng().choice([1, 2, 3], N, p=[0.5, 0.15, 0.35]))
    return table.rename(columns={"kind of": "a b"})


def test_the_command_gives_the_flags_for_a_yes(command, save):
    path, flags, seen = save(csv(many_doubts())), [], []
    assert "For yes, add: --group 'a b'" in command("fit", path)[1]
    while questions := json.loads(command("fit", path, "--json", *flags)[1])["questions"]:
        seen.append(len(questions))
        flags += questions[0]["flags"]
    assert seen == [3, 3, 2, 1]


def test_the_report_lists_those_left_open_and_names_the_omitted_rows():
    table = many_doubts().set_axis([f"<tree {row}>" for row in range(N)])
    analysis = pca_dash.fit(table, exclude_rows="1-9")
    first, second, _ = analysis.questions
    text = report(Results(analysis, details=Details(declined=(first.key,)))).decode()
    assert (first.text in text, second.text in text, "&lt;tree 8&gt;" in text) == (False, True, True)


def test_a_yes_to_dashes_changes_only_the_columns_asked_about(fit, save):
    table = MEASURES.assign(seen=rng().integers(1, 6, N)).astype(object)
    table.loc[[3, 9], ["a", "seen"]] = "-"
    assert {"zero_dashes": ("seen",)} in asked(fit(table))
    analysis = fit(table, zero_dashes="seen")
    assert (analysis.dataset.values("seen")[3], analysis.dataset.columns["a"].gaps) == (0, 2)


def test_new_rows_have_the_codes_of_the_fit(fit, save):
    table = answers()
    table.loc[[0, 50, 60], "Q1"] = 99, 99, 55
    analysis = fit(table)
    assert analysis.dataset.columns["Q1"].gaps == 2
    placed = analysis.transform(save(csv(table[:5]), "new.csv"))
    assert placed.loc[0].isna().all()
    assert_allclose(placed[1:], analysis.scores[:4])


def test_one_code_does_not_hide_another(fit):
    table = MEASURES.copy()
    table.loc[[2, 5], "b"] = -9999, -999
    assert fit(table).dataset.columns["b"].gaps == 2


def test_a_numbered_scale_with_an_answer_off_it(fit):
    table = answers().map("{} - step".format)
    table.loc[7, "Q2"] = "Don't know"
    assert "“Don't know” (Q2, row 8)" in " ".join(fit(table).notes)


def test_names_of_places_and_exercises_are_no_limits_or_coordinates(fit):
    table = MEASURES.set_axis(["Mass", "Lat pulldown", "Long jump", "d", "e"], axis=1).sort_values("Mass")
    table = table.assign(city=["Acre", "Lod", *(f"Town {row}" for row in range(N - 2))])
    table.iloc[1, 1:5] = 55
    assert (len(fit(table).scores), len(fit(table).variables)) == (N, 5)


def test_a_slip_of_the_decimal_mark(fit):
    table = MEASURES.astype(object)
    table.loc[40, "c"] = "49,761"
    assert (fit(table).dataset.values("c")[40], asked(fit(table))) == (49.761, [{"decimal": "."}])
    assert fit(table, decimal=".").dataset.values("c")[40] == 49761


def test_a_question_stays_the_same_when_one_of_its_columns_is_settled(fit):
    table = with_column(np.tile([1, 2, 3], 20)).assign(λ=np.repeat([1, 2, 3, 4], 15))
    assert fit(table).questions[0].key == fit(table, ignore="λ").questions[0].key


def test_a_few_unrelated_codes_beside_measurements_are_no_scale(fit):
    codes = pd.DataFrame(rng().integers(1, 5, (N, 3)), columns=["Boden", "Sorte", "Behandlung"])
    assert any("Sorte" in question.text for question in fit(pd.concat([MEASURES, codes], axis=1)).questions)


def test_a_few_postcodes(fit):
    (question,) = fit(with_column(rng().choice([10115, 20095, 50667, 80331, 60311], N))).questions
    assert "κ" in question.text


def test_one_letter_on_every_value_is_a_unit(fit):
    kelvin = rng().integers(270, 320, N)
    assert_allclose(fit(with_column([f"{value}K" for value in kelvin])).scores, fit(with_column(kelvin)).scores)


def test_a_negative_limit_is_not_halved(fit):
    values = MEASURES.iloc[:, 0].sample(frac=1, random_state=1).tolist()[1:]
    assert_allclose(fit(with_column(["<-2", *values])).scores, fit(with_column([-2, *values])).scores)


def test_logged_intensities_under_a_dozen_are_no_ratings(fit):
    values = rng().uniform(3, 9, (500, 1)) + rng().normal(0, 0.4, (500, 6))
    table = pd.DataFrame(
        values, rng().choice(10**6, 500, replace=False) + 10**7, [f"{g}.{r}" for g in ("WT", "KO") for r in "123"]
    )
    assert {"transpose": True} in asked(fit(table.to_csv()))
