"""An analysis file gives the same numbers, holds what it says, and is not trusted."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pca_dash
from pca_dash.tables import reader
from pca_dash.tables.columns import Role
from pca_dash.tables.reading import Reading
from tests.tables import answers, csv, factors, intensities, measures, orchard


def with_gaps(table):
    return table.mask(np.random.default_rng(2).random(table.shape) < 0.08)


SPECTRA = pd.DataFrame(factors(40, 60).cumsum(1) + 200, columns=[str(1000 + 2 * at) for at in range(60)]).round(4)
SERIES = measures().assign(day=pd.date_range("2020-01-01", periods=60).strftime("%Y-%m-%d"))
COUNTS = intensities().round().astype(int).assign(gene=[f"G{at}x" for at in range(120)])
WORDS = answers().map(["", "Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"].__getitem__)
KINDS = {
    "measurements": (orchard(60), ""),
    "logs": (measures(), "--log-column a --pareto --flip 2"),
    "shares": (measures(), "--shares --log"),
    "composition": (measures(), "--kind composition"),
    "counts": (COUNTS, "--transpose --kind counts --top 50"),
    "spectra": (SPECTRA, "--kind spectra --snv --derivative 1 --span 1010:1100"),
    "series": (SERIES, "--kind series --changes log-return"),
    "categories": (orchard(60), "--variable soil"),
    "weights": (measures(), "--weight e"),
    "rotated": (WORDS, "--rotate promax --components 2 --component-name Mood"),
    "filled by PCA": (with_gaps(measures(90, 8)), "--missing pca"),
    "filled by means": (with_gaps(measures(90, 8)), "--missing mean --no-standardise"),
    "dropped gaps": (with_gaps(measures(90, 8)), "--missing drop --clusters 2 --where a>45"),
}


@pytest.mark.parametrize("data", ["", "--without-data"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_saved_model_places_rows_as_the_fit_does(command, save, tmp_path, kind, data):
    table, flags = KINDS[kind]
    numbers = table.select_dtypes("number").columns
    odd = table.astype(dict.fromkeys(numbers, float))
    odd.loc[3, numbers[:2]] *= 3
    fitted, new, saved = save(csv(table)), save(csv(odd), "new.csv"), tmp_path / "a.pca"
    code, said, _ = command("fit", fitted, *f"{flags} {data}".split(), "--project", new, "--save", saved, "--json")
    fitted.unlink()
    expected = pd.DataFrame(json.loads(said)["projected"])
    found = pd.DataFrame(json.loads(command("project", saved, new, "--json")[1])["projected"])
    assert (code, len(found) > 5) == (0, True)
    for column in ("scores", "t2", "q"):
        assert_allclose(found[column].tolist(), expected[column].tolist(), rtol=1e-10, atol=1e-10)
    pd.testing.assert_frame_equal(found, expected)
    loaded = pca_dash.load(saved)
    assert isinstance(loaded, pca_dash.SavedModel if data else pca_dash.Analysis)
    assert_allclose(loaded.transform(new).dropna(), expected.scores.tolist(), atol=1e-10)
    assert_allclose(loaded.eigenvalues, json.loads(said)["eigenvalues"], rtol=1e-12)


def test_an_odd_row_has_its_reason(command, save, tmp_path):
    new = orchard(60)[:6]
    new.loc[4, "girth"] += 25
    pca_dash.fit(orchard(60)).save(saved := tmp_path / "a.pca", data=False)
    assert pca_dash.load(saved).reasons(new).loc[4].idxmax() == "girth"
    said = command("project", saved, save(csv(new)), "--out", tmp_path / "out")[1]
    assert "Tree E4 is extreme, by girth" in said
    assert pd.read_csv(tmp_path / "out/projected.csv").reasons[4].startswith("girth")


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def test_it_holds_the_original_files_and_every_choice(save, tmp_path):
    table = save("Orchard survey\n" + csv(orchard(), sep=";", decimal=","))
    sheet = save(csv(orchard()[["tree"]].assign(bed=list("NS" * 12))), "beds.csv")
    analysis = pca_dash.fit(table, annotate=sheet, named_group="Odd=3-5", exclude="Tree A0", component_name="Size")
    analysis.save(saved := tmp_path / "a.pca")
    pca_dash.load(saved).save(saved)
    assert (members(saved)["table"], members(saved)["sheet"]) == (table.read_bytes(), sheet.read_bytes())
    loaded = pca_dash.load(saved)
    assert (loaded.options, loaded.notes) == (analysis.options, analysis.notes)
    pd.testing.assert_frame_equal(loaded.scores.join(loaded.groups), analysis.scores.join(analysis.groups))


def test_a_frame_or_a_file_that_has_changed_is_saved_as_it_was_fitted(save, tmp_path):
    table = orchard().assign(
        girth=lambda it: it.girth.mask(it.index == 3, -999), tree=lambda it: ["Total", *it.tree[1:]]
    )
    for analysis in (pca_dash.fit(table), pca_dash.fit(path := save(csv(table)))):
        path.write_text("gone")
        analysis.save(saved := tmp_path / "a.pca")
        assert_allclose(pca_dash.load(saved).scores, analysis.scores)


def test_without_data_it_holds_no_row_label_or_score(save, tmp_path):
    table = orchard(200)
    choices = {"exclude": "Tree B1", "where": ["tree != Tree C2", "soil != clay"], "named_group": "Mine=7-9"}
    analysis = pca_dash.fit(save(csv(table) + "Total,,1,2,3,4\n"), exclude_rows="4", clusters=2, **choices)
    analysis.save(saved := tmp_path / "a.pca", data=False)
    text = b" ".join(members(saved).values()).decode()
    assert list(members(saved)) == ["pca-dash.json", "model.json"]
    assert not any(word in text for word in ("Tree ", "Mine", '"exclude', *map(str, table.fruit)))
    assert not any(f"{abs(score):.9f}"[:-1] in text for score in analysis.scores.PC1)
    assert "soil != clay" in text


def test_a_later_release_that_guesses_otherwise_reads_it_the_same(save, tmp_path, monkeypatch):
    analysis = pca_dash.fit(save(csv(orchard())))
    analysis.save(saved := tmp_path / "a.pca")

    def later(path, reading, *more, read=reader.read_file):
        dataset = read(path, reading if reading.header is not None else Reading(header=0), *more)
        if "tilt" in dataset.columns:
            dataset.columns["tilt"] = dataset.columns["tilt"]._replace(role=Role.IGNORED)
        return dataset

    monkeypatch.setattr("pca_dash.core.saving.reader.read_file", later)
    assert_allclose(pca_dash.load(saved).scores, analysis.scores)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "a.pca"
    pca_dash.fit(with_gaps(measures(90, 8)), log=True, missing="pca").save(path)
    return path


def test_a_newer_or_foreign_or_oversized_file_is_called_so(sound, save, command, monkeypatch):
    newer = members(sound) | {"pca-dash.json": b'{"format": 99}'}
    assert "newer PCA Dash" in command("project", save(packed(newer), "a.pca"), sound)[2]
    assert "not an analysis file" in command("project", save(csv(orchard())), sound)[2]
    assert "saved analysis, not a table" in command("fit", sound)[2]
    assert "damaged or cut off" in command("project", save(sound.read_bytes()[:900], "a.pca"), sound)[2]
    monkeypatch.setenv("PCA_DASH_MAX_CELLS", "100")
    with pytest.raises(pca_dash.InputError, match="PCA_DASH_MAX_CELLS"):
        pca_dash.load(sound)


def test_it_is_never_written_over_an_input(command, save):
    table = save(csv(orchard()))
    assert "overwrite the input" in command("fit", table, "--save", table)[2]
    assert table.read_text() == csv(orchard())


@settings(max_examples=150)
@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255))
def test_any_damaged_byte_is_noticed_or_harmless(sound, place, mask):
    content = bytearray(sound.read_bytes())
    content[int(place * len(content))] ^= mask
    (path := sound.with_name("damaged.pca")).write_bytes(content)
    try:
        loaded = pca_dash.load(path)
    except pca_dash.InputError:
        return
    assert_allclose(loaded.scores, pca_dash.load(sound).scores)


def test_without_data_a_transposed_table_names_no_sample(fit, tmp_path):
    table = intensities().add_suffix("zq").astype(object).assign(peak=[f"P{at}x" for at in range(120)])
    table.iloc[3, 1] = "-"
    analysis = fit(table, transpose=True, zero_dashes="S2zq", samples=list(table)[:7], ignore=["P5x"])
    analysis.save(saved := tmp_path / "a.pca", data=False)
    assert b"zq" not in saved.read_bytes()
