"""Short runs of the commands that make the shipped models."""

import gzip
import json
from dataclasses import replace
from itertools import islice

import pytest

import liame
from liame.training.scorer.corpus import load_corpora, read_rows
from liame.training.scorer.recipe import Recipe, Source
from samples import EN, LIBRARY, PT, ROOT, records, stories, write_jsonl

RECIPE = Recipe.read(ROOT / "experiments" / "scorer.toml")


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LIAME_CACHE", str(tmp_path / "cache"))


def save(folder, name, rows):
    rows = [{"id": str(n), "group": str(n), "lang": "en", **row} for n, row in enumerate(rows)]
    lines = write_jsonl(folder / name, rows).read_bytes()
    (folder / f"{name}.jsonl.gz").write_bytes(gzip.compress(lines))


def test_a_text_that_shares_a_sentence_with_a_reserved_one_is_dropped(tmp_path):
    save(tmp_path, "news", [{"text": text, "split": "train"} for text in (EN, PT)])
    save(tmp_path, "ratings", [{"text": LIBRARY[1].lower()}])
    recipe = replace(RECIPE, sources=[Source("news", "news", "ours")], reserved=["ratings"])
    [[news]] = load_corpora(tmp_path, recipe, "train")
    assert [" ".join(each.sentences) for each in news.passages] == [PT]


def test_the_shipped_recipe_trains_on_nothing_reserved():
    barred = ("cstnews", "summeval", "manplts_amt", "ellipse", "essay_br", "narrative_essays")
    barred += ("next_chapter", "insted", "nc_", "./data/crossed_test", "./data/whole_test")
    assert not [each.name for each in RECIPE.sources if each.name.startswith(barred)]
    assert all(any(name.startswith(each) for name in RECIPE.reserved) for each in barred)


def test_both_scorers_are_trained_calibrated_and_described(cli, tmp_path, own_cache):
    def sample(name, count):
        rows = read_rows(RECIPE.file(tmp_path, f"./data/{name}"))
        rows = islice((row for row in rows if row.get("prompt", True)), count)
        return [row | {"split": ("train", "validation")[n % 2]} for n, row in enumerate(rows)]

    save(tmp_path, "edited", sample("whole/en-e", 16))
    save(tmp_path, "crossed", sample("crossed/pt-e", 6))
    (recipe := tmp_path / "recipe.toml").write_text(f"""
        sentence_encoder.name = "{RECIPE.sentence_encoder.name}"
        sentence_encoder.revision = "{RECIPE.sentence_encoder.revision}"
        reader = {{ name = "{RECIPE.reader.name}", revision = "{RECIPE.reader.revision}" }}
        fast_encoder.name = "{RECIPE.fast_encoder.name}"
        fast_encoder.revision = "{RECIPE.fast_encoder.revision}"
        sentence_encoder.pooling = [["mean", 1], ["mean", 2], ["first", 1]]
        fast_encoder.pooling = [["mean", 1], ["cls", 2], ["first", 1]]
        ranks = [2]
        text_network_steps = 3
        decision_steps = 30
        calibration_texts = 12
        sources = [
            {{ name = "edited", genre = "everyday", terms = "our own", form = "edited" }},
            {{ name = "crossed", genre = "everyday", terms = "our own", form = "crossed" }},
        ]
        [[stages]]
        steps = 3
        learning_rate = 1e-3
        tasks = {{ crossed = 1, edited = 1, order = 1, intruder = 1, run_on = 1, relevance = 1 }}
    """)
    run = tmp_path / "run"
    done = cli("train", tmp_path, "--task", "scorer", "--recipe", recipe, "--out", run)
    assert done.returncode == 0, done.stderr
    for folder in (run, run / "fast"):
        result = liame.Scorer(folder).score(EN, context="When does the library close?")
        assert 0 < result.score < 1
        assert 0 < result.relevance < 1
        card = (folder / "README.md").read_text("utf-8")
        assert "| edited | everyday | edited | 8 | our own |" in card
        assert (RECIPE.reader.name in card) == (folder == run)


def test_a_parser_learns_the_trees_it_is_given(cli, tmp_path):
    tree = "(1:Satellite=Comparison:1,2:Nucleus=span:3) (2:Nucleus=Contrast:2,3:Nucleus=Contrast:3)"
    edus = [text.replace(". ", ".\n") for text in stories(8)]
    (gold := tmp_path / "gold.brackets").write_text("".join(f"{each}\n{tree}\n" for each in edus))
    done = cli("train", gold, "--task", "parser", "--epochs", 4, "--out", tmp_path / "run")
    assert done.returncode == 0, done.stderr
    assert (
        records(cli("parse", "--text", stories(30)[-1], "--model", tmp_path / "run"))[0]["tree"]
        == tree
    )
    found = json.loads(
        cli("evaluate", gold, "--model", tmp_path / "run", "--format", "json").stdout
    )
    assert [row["relation"]["value"] for row in found["trees"]] == [1, 1, 0]
