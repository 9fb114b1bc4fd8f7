import csv
import json

import openpyxl
import pytest

from liame import Document
from liame.reports.destination import Destination
from liame.reports.scores import write_scores
from samples import BROKEN, EN, PT, RECIPE, records, write_jsonl

HOSTILE = '</script><script>document.title="run"</script><img src=x onerror="document.title=1">'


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
def test_names_and_deleted_posts_stay_out_unless_asked_for(cli, posts, suffix):
    out = posts.with_name(f"report.{suffix}")
    for keep in ([], ["--keep", "userfullname,message"]):
        assert cli("score", posts, "-o", out, *keep).returncode == 0
        assert ("Ana Melo" in out.read_text(encoding="utf-8")) == bool(keep)
        assert "A secret" not in out.read_text(encoding="utf-8")


def test_the_terminal_obeys_nothing_in_a_text(cli, posts):
    shown = cli("score", posts).stdout
    assert "\x1b" not in shown
    assert "[2J[bold]on it" in shown


def test_csv_opens_in_excel_with_no_formula(cli, posts):
    out = posts.with_name("report.csv")
    for options, delimiter in (([], ","), (["--ui-lang", "pt"], ";")):
        cli("score", posts, "-o", out, "--keep", "subject", *options)
        assert out.read_bytes().startswith(b"\xef\xbb\xbfid")
        rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines(), delimiter=delimiter))
        assert (rows[0]["subject"], rows[1]["id"], rows[2]["subject"]) == (
            "'=1+1",
            "'=cmd()",
            "'@a",
        )
    assert rows[0]["score"].startswith("0,")
    assert rows[0]["explanation"] == "A frase 3 parece fugir do assunto."


def test_a_workbook_keeps_text_as_text(cli, posts):
    cli("score", posts, "-o", (out := posts.with_name("report.xlsx")), "--keep", "subject")
    workbook = openpyxl.load_workbook(out)
    assert not [
        cell for sheet in workbook for row in sheet for cell in row if cell.data_type == "f"
    ]
    first = dict(zip(*list(workbook["Texts"].values)[:2], strict=True))
    assert (first["Id"], first["subject"], type(first["Score"])) == ("007", "=1+1", float)
    assert list(workbook["Breaks"].values)[1][-1] == RECIPE


def test_a_kept_column_never_replaces_a_result(cli, tmp_path):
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


def test_the_page_marks_breaks_and_runs_nothing_of_the_users(cli, posts, page):
    cli("score", posts, "-o", (out := posts.with_name("report.html")), "--keep", "subject")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(out.as_uri())
    assert asked == [out.as_uri()]
    assert page.title() == "Coherence report"
    assert RECIPE in page.locator("mark").all_inner_texts()
    assert HOSTILE in page.inner_text("#list")
    page.select_option("#language", "pt")
    assert "não uma nota" in page.inner_text(".caution")
    assert "A frase 3 parece fugir" in page.inner_text("#list")


def test_the_page_sorts_filters_and_pages_ten_thousand_posts(scorer, tmp_path, page):
    sound, broken = ((Document(text), scorer.score(text)) for text in (PT, BROKEN))
    rows = [sound] * 9_999 + [broken]
    write_scores(rows, Destination("html", tmp_path / "report.html"))
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("article").count() == 25
    assert page.locator("article").first.locator("mark").inner_text() == RECIPE
    page.click("#next")
    assert page.inner_text("#range") == "26 to 50 of 10,000"
    page.select_option("#filter", "with_breaks")
    assert page.inner_text("#range") == "1 to 1 of 1"
    page.select_option("#filter", "all")
    page.fill("#search", "SABADO")
    assert page.inner_text("#range").endswith("10,000")
    page.fill("#search", "claras")
    assert page.locator("article").count() == 1


def test_json_stays_valid_whatever_a_kept_column_holds(cli, tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"text": "\\ud83d", "x": NaN, "id": "\\ud83d"}\n')
    written = cli("score", path, "--keep", "x", "--format", "json").stdout
    assert json.loads(written, parse_constant=pytest.fail)[0]["x"] is None
