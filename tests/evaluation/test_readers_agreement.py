"""Evaluation against people's ratings and marks, by kind of break, and under harmless edits."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import spearmanr

from liame.evaluation.correlations import spearman, spearman_without_length, within_groups
from liame.evaluation.raters import by_judge
from liame.llm.chat import Reply
from liame.text.document import Document
from liame.training.scorer.corpus import read_rows
from samples import (
    BROKEN,
    EN,
    PT,
    RECIPE,
    RIVER,
    ROOT,
    read_jsonl,
    refusal,
    write_jsonl,
)


def table(process, name):
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)[name]


def test_length_is_partialled_out():
    length, *noise = np.random.default_rng(0).normal(size=(3, 2000))
    rows = np.array([length + noise[0], length + noise[1], length])
    assert spearman(rows) == pytest.approx(spearmanr(rows[0], rows[1]).statistic)
    assert spearman(rows) > 0.4
    assert abs(spearman_without_length(rows)) < 0.07


def test_agreement_within_groups_is_not_agreement_between_them():
    rows = np.array([[3, 2, 1, 13, 12, 11], [1, 2, 3, 4, 5, 6], [1] * 6], float)
    assert spearman(rows) > 0.5
    assert within_groups(spearman, rows, "aaabbb").value == pytest.approx(-1)


def test_ratings_are_read_from_a_table_and_an_unscored_text_is_counted(cli, tmp_path):
    rows = [(PT, "4,5", 1), (BROKEN, "2", 2), ("Sim.", "3", 3), ("O ônibus atrasou. " * 4, "1", 4)]
    lines = ["text;Nota;other", *(";".join(map(str, row)) for row in rows), f"{EN};;5"]
    (path := tmp_path / "a.csv").write_text("\n".join(lines), encoding="cp1252")
    command = "evaluate", path, "--rating", "nota", "--score-column", "other", "--format", "json"
    ours, other, *baselines = table(cli(*command), "correlations")
    assert (ours["count"], ours["unscored"], len(baselines)) == (4, 1, 2)
    assert ours["Spearman"]["value"] > 0.9
    assert other["Spearman"]["value"] == pytest.approx(-0.8)
    assert "--rating" in refusal(cli("evaluate", path, "--task", "ratings"))


def test_a_judge_is_sent_no_skipped_post_and_may_give_no_grade():
    class Judge:
        def ask(self, prompts):
            assert len(prompts) == 2
            return [Reply("From 1 to 5, I give it a 4."), Reply("It is from 2019.")]

    texts = [Document(EN), Document(EN, status="skipped"), Document(PT)]
    assert [each["judge: j"] for each in by_judge("j", Judge(), texts)] == [4, None, None]


@pytest.mark.parametrize(
    ("answer", "grade"),
    [
        ("**4**", 4),
        ("4/5", 4),
        ("3,5 out of 5.", 3.5),
        ("On a scale of 1 (incoherent) to 5 (coherent): 2", 2),
        ("Sentence 2 strays, so 3.", None),
        ("4/10", None),
        ("0", None),
    ],
)
def test_a_grade_is_the_one_number_in_a_reply(answer, grade):
    judge = SimpleNamespace(ask=lambda prompts: [Reply(answer)])
    assert list(by_judge("j", judge, [Document(EN)])) == [{"judge: j": grade}]


def test_a_sentence_is_marked_by_a_strict_majority(cli, tmp_path):
    sentences = [*RIVER[:2], RECIPE, *RIVER[2:]]
    row = {"text": BROKEN, "sentences": sentences, "n_annotators": 4}
    path = write_jsonl(tmp_path / "a.jsonl", [row | {"break_votes": [4, 2, 3, 0, 4]}])
    ours = table(cli("evaluate", path, "--task", "marks", "--format", "json"), "marks")[0]
    assert (ours["marked"], ours["precision"]["value"], ours["recall"]["value"]) == (2, 1, 0.5)
    write_jsonl(path, [row | {"break_votes": [1]}])
    assert "each of its" in refusal(cli("evaluate", path, "--task", "marks"))


@pytest.fixture(scope="module")
def kinds(process, spacy_pipelines, tmp_path_factory):
    """Few moves are named a `transition`, so a precision needs more texts than the 20 stories."""
    stories = read_jsonl((ROOT / "docs" / "stories.jsonl").read_text("utf-8"))
    written = read_rows(ROOT / "experiments" / "data" / "whole_test.jsonl.gz")
    sound = [row for row in written if (row["kind"], row["lang"]) == ("ok", "en")]
    rows = [{"text": row["text"]} for row in stories + sound[:60]]
    path = write_jsonl(tmp_path_factory.mktemp("kinds") / "sound.jsonl", rows)
    done = process("evaluate", path, "--task", "kinds", "--format", "json")
    return {row["kind"]: row for row in table(done, "kinds") if row["texts"] == "all"}


@pytest.mark.parametrize("kind", ["off_topic", "repetition", "contradiction", "transition"])
def test_each_kind_of_break_is_found_more_often_than_by_chance(kinds, kind):
    assert list(kinds) == ["transition", "off_topic", "repetition", "contradiction"]
    assert kinds[kind]["precision"]["value"] > 2 * kinds[kind]["chance"]["value"]


def test_harmless_edits_hardly_move_a_score(cli, tmp_path):
    stories = read_jsonl((ROOT / "docs" / "stories.jsonl").read_text("utf-8"))
    path = write_jsonl(tmp_path / "a.jsonl", stories[:8])
    done = cli("evaluate", path, "--task", "harmless", "--format", "json")
    changes = {row["texts"]: row["mean change"]["value"] for row in table(done, "harmless")}
    assert changes["edit: spacing"] == 0
    assert changes["edit: new paragraph"] < 0.05
    assert 0 < changes["edit: lower case"] < 0.1
