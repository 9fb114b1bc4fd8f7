import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from liame import Document, Span
from liame.discourse.cache import cached_parses
from liame.discourse.parse import Parse
from liame.discourse.parser import Parser
from liame.discourse.tree import Split, Tree
from liame.evaluation.trees import matches
from samples import EN, EXAMPLES, PT, records, refusal, stories, write_jsonl


@pytest.fixture(scope="module")
def parser():
    return Parser()


@pytest.mark.parametrize(
    ("edus", "label"),
    [
        (["If it rains tomorrow,", "we will stay at home."], ("SN", "Condition")),
        (["The minister said", "that the bridge would open in May."], ("SN", "Attribution")),
        (["A polícia fechou a estrada", "para evitar novos acidentes."], ("NS", "Enablement")),
    ],
)
def test_plain_relations_are_found(parser, edus, label):
    parse = parser.parse(" ".join(edus))
    assert parse.edu_texts == edus
    assert parse.tree.splits[0][3:] == label


def test_one_clause_is_one_leaf(cli):
    (record,) = records(cli("parse", "--text", "Concordo com a colega."))
    assert (record["edus"], record["tree"]) == ([{"start": 0, "end": 22}], "")
    assert (
        records(cli("mix", "--tags", "rst", "--text", "Concordo com a colega."))[0]["text"]
        == "Concordo com a colega."
    )


@given(
    st.lists(
        st.sampled_from([*PT.split(), "😀", "\r\n", "\n\n- ", "1.", "e\u0301", "—", "[SEP]"]),
        max_size=30,
    )
)
def test_edus_cover_the_text_exactly(parser, pieces):
    text = " ".join(["Choveu", *pieces])
    parse = parser.parse(text, lang="pt", markup="plain")
    assert "".join("".join(parse.edu_texts).split()) == "".join(text.split())
    assert all(edu and edu == edu.strip() for edu in parse.edu_texts)
    assert parse.tree.size == len(parse.edus)


def test_a_text_longer_than_any_window_or_training_text(parser):
    parse = parser.parse(" ".join(stories(160)))
    assert parse.tree.size == len(parse.edus) >= 480


def test_gold_edus_are_kept_and_a_stray_tree_column_is_not_taken(cli, tmp_path):
    edus = ["It rained", "all night. We stayed", "at home."]
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": " ".join(edus), "units": edus, "tree": "x"}])
    (record,) = records(cli("parse", path, "--edus-column", "units"))
    assert [record["text"][each["start"] : each["end"]] for each in record["edus"]] == edus
    assert record["tree"].count("(") == 2


@pytest.mark.parametrize("format", ["rs3", "dis", "brackets", "jsonl"])
def test_a_written_tree_feeds_the_next_step(cli, tmp_path, format):
    text = "P&D caiu, pois a verba é < 2%. " + PT
    cli("parse", "--text", text, "-o", (out := tmp_path / f"tree.{format}"))
    from_file, direct = (
        records(cli("mix", "--tags", "rst", *way)) for way in ([out], ["--text", text])
    )
    assert from_file[0]["text"] == direct[0]["text"]


def test_many_trees_need_a_folder(cli, tmp_path):
    assert "one tree" in refusal(cli("parse", EXAMPLES, "--format", "rs3"))
    cli("parse", EXAMPLES, "--format", "rs3", "-o", tmp_path / "trees")
    assert sorted(file.name for file in (tmp_path / "trees").iterdir()) == [
        "forum.rs3",
        "library.rs3",
        "rio.rs3",
    ]


def test_the_drawing_keeps_text_as_text(cli, tmp_path, page):
    cli(
        "parse",
        "--text",
        f"{EN} <script>x()</script> & so on.",
        "--markup",
        "plain",
        "-o",
        tmp_path / "a.html",
    )
    page.goto((tmp_path / "a.html").as_uri())
    assert "<script>x()</script>" in page.locator("svg").text_content()
    assert page.locator("path").count() >= 8


def test_statistics_by_label_and_language(cli, tmp_path):
    rows = [{"text": PT, "label": 1}, {"text": EN, "label": 1}, {"text": EN, "label": 0}]
    path = write_jsonl(tmp_path / "a.jsonl", rows)
    found = json.loads(cli("parse", path, "--stats", "--format", "json").stdout)
    assert [row["texts"] for row in found["edus"]] == ["en, label 0", "en, label 1", "pt, label 1"]
    assert sum(row["pt, label 1"] for row in found["relations"]) == pytest.approx(100)
    cli("parse", path, "--stats", "-o", tmp_path / "stats.html")
    assert (tmp_path / "stats.html").read_text(encoding="utf-8").count("<img") == 2


def test_posmix_in_both_languages(cli, spacy_pipelines):
    english, portuguese, typed = records(
        cli(
            "mix",
            "--tags",
            "pos",
            "--text",
            "The rain  fell.",
            "--text",
            "A chuva não caiu.",
            "--text",
            "It was a_NOUN.",
        )
    )
    assert english["text"] == "The_DET rain_NOUN fell_VERB ._PUNCT"
    assert portuguese["text"] == "A_DET chuva_NOUN não_ADV caiu_VERB ._PUNCT"
    assert len(typed["typed_tags"]) == 1
    missing = cli("mix", "--tags", "pos", "--text", EN, "--spacy-model", "en_none")
    assert "spacy download en_none" in refusal(missing)


def test_the_cache_of_parses_holds_no_text(parser, tmp_path, monkeypatch):
    monkeypatch.setenv("LIAME_CACHE", str(tmp_path))
    documents = [Document(PT), Document(EN)]
    first = list(cached_parses(parser, documents))
    monkeypatch.setattr(parser, "parse", pytest.fail)
    assert list(cached_parses(parser, documents)) == first
    assert b"library" not in (tmp_path / "parses.sqlite").read_bytes()


def test_parseval_on_a_case_worked_by_hand():
    def parse(*splits):
        edus = tuple(Span(at, at + 1) for at in range(4))
        return Parse(id="1", text="abcd", edus=edus, tree=Tree.of(Split(*each) for each in splits))

    gold = parse((0, 2, 4, "NS", "Cause"), (0, 1, 2, "NN", "Joint"), (2, 3, 4, "NS", "Summary"))
    ours = parse((0, 1, 4, "NS", "Summary"), (1, 2, 4, "NN", "Joint"), (2, 3, 4, "NS", "Summary"))
    assert matches(gold, ours) == [(3, 6), (2, 6), (2, 6), (1, 6), (1, 6)]
