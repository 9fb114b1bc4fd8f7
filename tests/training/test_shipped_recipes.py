"""Short runs of the commands that make the shipped models."""

import gzip
import json

import pytest

import liame
from liame.training.scorer.corpus import load_passages
from liame.training.scorer.recipe import Recipe, Source, Stage
from samples import EN, LIBRARY, PT, ROOT, records, stories, write_jsonl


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
    recipe = Recipe([Source("news", 1, "news", "ours")], [Stage(1)], reserved=["ratings"])
    assert [" ".join(p.sentences) for p in load_passages(tmp_path, recipe, "train")["news"]] == [PT]


def test_the_shipped_recipe_trains_on_nothing_reserved():
    recipe = Recipe.read(ROOT / "experiments" / "scorer.toml")
    barred = ("cstnews", "summeval", "manplts_amt", "ellipse", "essay_br")
    assert not [each.name for each in recipe.sources if each.name.startswith(barred)]
    assert all(any(name.startswith(each) for name in recipe.reserved) for each in barred)


def test_a_scorer_is_trained_calibrated_and_described(cli, tmp_path, own_cache, spacy_pipelines):
    splits = ["train", "validation"] * 10
    save(
        tmp_path,
        "tales",
        [{"text": t, "split": s} for t, s in zip(stories(20), splits, strict=True)],
    )
    written = (ROOT / "experiments" / "model_written.jsonl").read_text("utf-8")
    (tmp_path / "written.jsonl").write_text(written, "utf-8")
    rated = [{"text": text, "coherence": n, "split": "train"} for n, text in enumerate(stories(3))]
    write_jsonl(tmp_path / "rated.jsonl", rated)
    source = """sources = [
        { name = "tales", share = 1, genre = "stories", terms = "our own" },
        { name = "written", file = "written.jsonl", share = 3, genre = "mixed", terms = "MIT" },
    ]
    ratings = ["rated.jsonl"]"""
    (recipe := tmp_path / "recipe.toml").write_text(
        "stages = [{ steps = 1 }, { steps = 2, context = 30, relations = 1, loops = 1 }]\n"
        f"groups_per_step = 2\ncalibration_texts = 16\n{source}"
    )
    done = cli("train", tmp_path, "--task", "scorer", "--recipe", recipe, "--out", tmp_path / "run")
    assert done.returncode == 0, done.stderr
    assert 0 < liame.Scorer(tmp_path / "run").score(stories(1)[0]).score < 1
    assert "| tales | stories | 10 | 25% | our own |" in (tmp_path / "run" / "README.md").read_text(
        "utf-8"
    )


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
