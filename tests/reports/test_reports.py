import csv
import errno
import json
import re

import openpyxl
import pytest

from courses import ESSAY, HOSTILE, SECRET, STUDENTS, contents, write_forum, written
from liame.reports.cohesion import RELATIONS
from samples import BROKEN, EN, PT, RECIPE, records, write_jsonl


@pytest.fixture
def posts(tmp_path):
    plain = {"userfullname": "Ana Melo", "discussion": 1, "messageformat": 2, "deleted": 0}
    rows = [
        {"id": "007", "message": f"😀 {BROKEN}", "subject": "=1+1"},
        {"id": "=cmd()", "message": f"{EN} They wrote \x1b[2J[bold]on it.", "subject": HOSTILE},
        {"id": "9", "message": "A secret. It was deleted.", "subject": "@a", "deleted": 1},
    ]
    return write_jsonl(tmp_path / "posts.jsonl", [plain | row for row in rows])


@pytest.mark.parametrize("suffix", ["txt", "jsonl", "csv", "html"])
def test_names_and_deleted_posts_stay_out_unless_asked_for(cli, fake_scorer, posts, suffix):
    out = posts.with_name(f"report.{suffix}")
    for keep in ([], ["--keep", "userfullname,message"]):
        assert cli("score", posts, "-o", out, *keep).returncode == 0
        assert ("Ana Melo" in out.read_text(encoding="utf-8")) == bool(keep)
        assert "A secret" not in out.read_text(encoding="utf-8")


def test_the_terminal_obeys_nothing_in_a_text(posts):
    shown = written(posts, "txt").read_text(encoding="utf-8")
    assert "\x1b" not in shown
    assert "[2J[bold]on it" in shown


def test_csv_opens_in_excel_with_no_formula(posts):
    for ui_lang, delimiter in (("en", ","), ("pt", ";")):
        out = written(posts, "csv", keep=["subject"], ui_lang=ui_lang)
        assert out.read_bytes().startswith(b"\xef\xbb\xbfid")
        rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines(), delimiter=delimiter))
        assert (rows[0]["subject"], rows[1]["id"]) == ("'=1+1", "'=cmd()")
    assert rows[0]["score"].startswith("0,")
    assert rows[0]["explanation"] == "A frase 3 parece fugir do assunto."


def test_a_workbook_keeps_text_as_text(posts):
    workbook = openpyxl.load_workbook(written(posts, "xlsx", keep=["subject"]))
    assert not [
        cell for sheet in workbook for row in sheet for cell in row if cell.data_type == "f"
    ]
    first = dict(zip(*list(workbook["Texts"].values)[:2], strict=True))
    assert (first["Id"], first["subject"], type(first["Score"])) == ("007", "=1+1", float)
    assert list(workbook["Breaks"].values)[1][-1] == RECIPE


@pytest.mark.parametrize("suffix", ["txt", "jsonl", "csv", "html", "xlsx"])
def test_students_are_numbered_until_names_are_asked_for(tmp_path, suffix):
    forum = write_forum(tmp_path / "forum.csv", 8)
    numbered, named = (contents(written(forum, suffix, names=names)) for names in (False, True))
    assert not [name for name in STUDENTS if name in numbered]
    assert all(name in named for name in STUDENTS)
    assert SECRET not in numbered + named
    assert ("Student 5" in numbered) == (suffix in ("txt", "csv", "xlsx"))


@pytest.mark.parametrize("suffix", ["txt", "csv", "xlsx"])
def test_a_text_too_short_to_score_has_its_relevance_and_advice(tmp_path, suffix):
    table = write_jsonl(tmp_path / "a.jsonl", [{"text": "Gosto de futebol."}])
    shown = contents(written(table, suffix, context="Como evitar enchentes?"))
    assert re.search(r"relevance 0\.20|\b0\.2\b", shown)
    assert "does not seem to answer" in shown
    assert "Read the question again" in shown


def test_the_tables_give_cohesion_at_a_glance(tmp_path):
    table = write_jsonl(tmp_path / "a.jsonl", [{"text": ESSAY}])
    (row,) = csv.DictReader(written(table, "csv").read_text("utf-8-sig").splitlines())
    assert [row[f"connectives_{name}"] for name in RELATIONS] == ["2", "1", "1", "1", "0"]
    assert (row["most_repeated"], row["unlinked_paragraphs"]) == ("porque", "§3")
    sheet = openpyxl.load_workbook(written(table, "xlsx", ui_lang="pt"))["Coesão"]
    cells = dict(zip(*sheet.values, strict=True))
    assert (cells["causa"], cells["conclusão"], cells["tempo"]) == ("porque ×2", "em suma", None)


def test_a_workbook_on_a_full_disk_fails_as_any_file_does(posts, monkeypatch):
    def no_space(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("xlsxwriter.workbook.ZipFile", no_space)
    with pytest.raises(OSError, match="No space"):
        written(posts, "xlsx")
    assert list(posts.parent.iterdir()) == [posts]


def test_a_kept_column_never_replaces_a_result(cli, fake_scorer, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": PT, "score": 900}])
    (record,) = records(cli("score", path, "--keep", "score", "--format", "jsonl"))
    assert record["score"] <= 1 < record["input_score"]


def test_min_score_writes_the_rows_that_pass(cli, tmp_path):
    rows = [
        {"id": 1, "text": PT, "url": "u"},
        {"id": 2, "text": "Sim. " * 5},
        {"id": 3, "text": ""},
    ]
    (passed,) = records(cli("score", write_jsonl(tmp_path / "a.jsonl", rows), "--min-score", 0.5))
    assert passed.pop("score") >= 0.5
    assert passed == rows[0]


def test_json_stays_valid_whatever_a_kept_column_holds(cli, fake_scorer, tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"text": "\\ud83d", "x": NaN, "id": "\\ud83d"}\n')
    written = cli("score", path, "--keep", "x", "--format", "json").stdout
    assert json.loads(written, parse_constant=pytest.fail)[0]["x"] is None
