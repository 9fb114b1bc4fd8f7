"""A writer's and a tutor's jobs on the page, in a browser, on a service with no model."""

import csv

import docx
import pytest
from playwright.sync_api import expect

from browsing import AXE, WIDTHS, accessibility_faults, downloaded, serving_fakes, tab_to
from courses import ESSAY, HOSTILE, SECRET, STUDENTS, contents, write_forum, written
from fakes import SLOW
from samples import BROKEN, EN, PT, RECIPE

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def address():
    with serving_fakes(body_bytes=2**20) as service:
        yield service.address


@pytest.fixture
def app(page, address):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(address)
    yield page
    routes = {url.removeprefix(address) for url in asked if url.startswith("http")}
    assert routes <= {"/", "/docs", "/page/read", "/page/score", "/page/report"}


@pytest.fixture(params=WIDTHS)
def at_each_width(request, app):
    app.set_viewport_size(WIDTHS[request.param])


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def check(app, text):
    app.fill("#draft", text)
    app.click("#check")
    expect(app.locator("#review .badge").first).to_be_visible()


def finish(app, count):
    expect(app.locator("#job-notice")).to_contain_text(f"Finished: {count:,} text")


def check_table(app, table, count):
    app.set_input_files("#files", table)
    app.click("#start")
    finish(app, count)


@pytest.mark.usefixtures("at_each_width")
def test_a_writer_sees_marks_mends_the_text_and_checks_again_by_keyboard(app):
    tab_to(app, "#draft")
    app.keyboard.insert_text(f"😀 {BROKEN}")
    app.keyboard.press("Control+Enter")
    expect(app.locator("#backdrop mark")).to_have_text(RECIPE)
    assert app.inner_text("#review .related").startswith("A água invadiu")
    assert "Weakest at sentence 3." in app.inner_text("#review figure")
    assert app.locator("#review rect").count() == 4
    heights = "[draft.scrollHeight, backdrop.scrollHeight]"
    assert len(set(app.evaluate(heights))) == 1, "the marks lie under their words"

    tab_to(app, ".advice button")
    app.keyboard.press("Enter")
    app.keyboard.press("Delete")
    assert app.input_value("#draft") == f"😀 {BROKEN}".replace(RECIPE, "")
    assert app.locator("mark, .badge").count() == 0, "the old verdict is gone"
    app.keyboard.press("Control+Enter")
    expect(app.locator("#review")).to_contain_text("Nothing to mark.")


def test_advice_points_at_the_words_the_paragraph_and_the_theme(app):
    app.fill("#theme", "Futebol")
    check(app, ESSAY)
    assert app.locator("#backdrop .focus").all_text_contents() == ["Porém", "Aquela regra"]
    review = app.inner_text("#review")
    for said in (
        "relevance 0.20",
        "Off the prompt",
        "paragraph that starts at sentence 6",
        "porque ×2",
    ):
        assert said in review
    app.fill("#theme", "A cidade")
    assert app.locator(".badge").count() == 0


def test_a_typed_tag_is_text_and_cuts_nothing(app):
    check(app, f"<p>{EN} {HOSTILE} Use <script> with care. The goalkeeper left.")
    assert app.inner_text("mark") == "The goalkeeper left."
    assert app.title() == "liame"


def test_a_reply_to_a_text_that_was_since_edited_is_not_shown(app):
    app.fill("#draft", f"{SLOW}. {EN}")
    with app.expect_event("requestfailed"):
        app.click("#check")
        app.type("#draft", " More.")
    assert app.inner_text("#review") + app.inner_text("#draft-notice") == ""


def test_a_failure_is_in_the_pages_language_which_outlives_a_reload(app):
    app.select_option("#language", "pt")
    app.reload()
    check(app, PT)
    app.route("**/page/score", lambda route: route.abort())
    app.click("#check")
    expect(app.locator("#draft-notice")).to_contain_text("O servidor não respondeu")
    assert app.locator(".badge").count() == 0
    app.select_option("#language", "en")
    assert "did not answer" in app.inner_text("#draft-notice")
    app.type("#draft", "x")
    assert app.inner_text("#draft-notice") == ""


def test_dropped_files_are_each_read_under_their_own_name(app):
    app.select_option("#language", "pt")
    drop = """files => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
        dataTransfer.items.add(new File([new Uint8Array(17 * 2 ** 20)], "vídeo.mp4"));
        document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    app.evaluate(drop, [["rio.txt", PT], ["ação 2.md", BROKEN], ["a.docx", "x"], ["b.doc", "x"]])
    expect(app.locator("#job-notice")).to_contain_text("Concluído: 5 textos")
    cards = {
        each.locator("h3").inner_text(): each.inner_text() for each in app.locator("article").all()
    }
    assert list(cards) == ["ação 2.md", "rio.txt", "a.docx", "b.doc", "Arquivo 5 (17 MB)"]
    assert "danificado" in cards["a.docx"]
    assert "não lê esse tipo" in cards["b.doc"]
    assert "limite de 16 MB" in cards["Arquivo 5 (17 MB)"]


def test_a_folder_of_two_hundred_essays_is_checked_against_a_theme_with_no_name(app, tmp_path):
    essay = docx.Document()
    for paragraph in ESSAY.split("\n\n"):
        essay.add_paragraph(paragraph)
    essay.styles.element.clear()  # The template's styles are a hundred times the essay's size.
    essay.save(tmp_path / "essay.docx")
    course = tmp_path / "course"
    for number in range(200):
        (folder := course / f"Zuleica {number}_{number}_assignsubmission_file").mkdir(parents=True)
        (folder / "Zuleica.docx").write_bytes((tmp_path / "essay.docx").read_bytes())
    (course / "logo.png").write_bytes(b"\0")
    (course / ".DS_Store").write_bytes(b"\0")

    app.fill("#theme", "A cidade")
    app.set_input_files("#folder", course)
    finish(app, 200)
    assert "1 file of another kind" in app.inner_text("#job-notice")
    assert "relevance 0.90" in app.inner_text("article")
    assert "Zuleica" not in app.content()
    app.check("#names")
    assert "Zuleica 0" in app.inner_text("article")


@pytest.mark.usefixtures("at_each_width")
def test_a_tutor_chooses_a_tables_columns_by_keyboard(app):
    table = f'primeira,segunda,proposta,quem\n"{EN}","{BROKEN}",A cidade,Ana Melo\n'
    app.on("filechooser", lambda chooser: chooser.set_files(file("turma.csv", table)))
    app.select_option("#language", "pt")
    tab_to(app, "#mode input")
    app.keyboard.press("ArrowRight")
    tab_to(app, "#choose-files")
    app.keyboard.press("Enter")
    expect(app.locator(".preview")).to_contain_text("Escolha a coluna")
    expect(app.locator("#start")).to_be_disabled()
    for role, key, shown in (("text", "s", "O rio que"), ("writer", "q", "1 estudante.")):
        tab_to(app, f"#{role}_column-1")
        app.keyboard.press(key)
        expect(app.locator(".preview")).to_contain_text(shown)
    app.select_option("#context_column-1", "proposta")
    expect(app.locator(".preview")).to_contain_text("A cidade")
    tab_to(app, "#start")
    app.keyboard.press("Enter")
    expect(app.locator("#list mark")).to_have_text(RECIPE)
    assert "relevância 0,90" in app.inner_text("article")
    assert "Estudante 1" in app.inner_text("article")
    assert "Ana Melo" not in app.content()
    app.click("#change-columns")
    assert app.input_value("#text_column-1") == "segunda"
    assert not app.is_visible("#results")


def test_namesakes_get_a_sheet_each_and_one_students_files_share_theirs(app):
    names = [
        f"Ana Melo_{number}_assignsubmission_file_{part}.txt" for number, part in ("1a", "1b", "2a")
    ]
    app.set_input_files("#files", [file(name, PT) for name in names])
    finish(app, 3)
    assert app.locator("#list h3").all_inner_texts() == [
        "submission-1",
        "submission-1-2",
        "submission-2",
    ]
    app.check("#names")
    app.click("#all-sheets")
    assert app.locator(".sheet h2 span").all_inner_texts() == ["Ana Melo", "Ana Melo (2)"]
    assert app.locator(".sheet").first.locator(".passage").count() == 2


def test_two_tables_keep_their_rows_apart(app):
    check_table(app, [file(name, f'text\n"{PT}"\n') for name in ("a.csv", "b.csv")], 2)
    assert app.locator("#list h3").all_inner_texts() == ["a.csv:1", "b.csv:1"]


def test_new_files_replace_a_tutors_work_only_once_they_agree(app, tmp_path):
    check_table(app, write_forum(tmp_path / "forum.csv", 7), 7)
    app.click(".advice button")
    app.once("dialog", lambda dialog: dialog.dismiss())
    app.set_input_files("#files", file("rio.txt", PT))
    assert app.inner_text("#total") == "7 texts"
    app.once("dialog", lambda dialog: dialog.accept())
    app.set_input_files("#files", file("rio.txt", PT))
    finish(app, 1)


def test_a_new_theme_is_offered_for_texts_already_checked(app):
    app.set_input_files("#files", file("rio.txt", PT))
    finish(app, 1)
    app.fill("#theme", "Futebol")
    app.click("#start")
    expect(app.locator("article")).to_contain_text("Off the prompt")


@pytest.mark.parametrize(("lang", "names"), [("en", False), ("pt", True)])
def test_the_downloads_are_the_commands_reports(app, tmp_path, lang, names):
    forum = write_forum(tmp_path / "forum.csv", 40)
    check_table(app, forum, 40)
    app.select_option("#language", lang)
    app.set_checked("#names", names)
    for suffix in ("html", "xlsx", "csv"):
        report = contents(downloaded(app, f"#download-{suffix}"))
        assert report == contents(written(forum, suffix, ui_lang=lang, names=names))
        assert (STUDENTS[0] in report, SECRET in report) == (names, False)


@pytest.mark.usefixtures("at_each_width")
def test_a_dismissed_mark_stays_out_of_every_download(app, tmp_path):
    check_table(app, write_forum(tmp_path / "forum.csv", 7), 7)

    def counts():
        said = {
            "html": '"repetition_related"',
            "xlsx": "repeats sentence",
            "csv": "repeats sentence",
        }
        return [contents(downloaded(app, f"#download-{s}")).count(each) for s, each in said.items()]

    app.click("li:has-text('Repetition') button")
    assert counts() == [0, 0, 0]
    app.click("text=Restore")
    assert counts() == [1, 2, 1]


def test_results_come_early_and_a_job_can_be_cancelled_and_continued(app):
    rows = [f'"{PT}"'] * 32 + [f"{SLOW}. {SLOW}. {SLOW}. We wait for the others."]
    app.set_input_files("#files", file("a.csv", "\n".join(["text", *rows])))
    app.click("#start")
    expect(app.locator("#job-notice")).to_have_text("Checked 32 of 33…")
    assert app.inner_text("#total") == "32 texts"
    app.click("#cancel")
    expect(app.locator("#job-notice")).to_have_text("Stopped at 32 of 33.")
    app.keyboard.press("Enter")
    finish(app, 33)
    assert app.inner_text("#total") == "33 texts"


def test_a_course_of_five_thousand_posts_goes_through(app, tmp_path):
    check_table(app, write_forum(tmp_path / "forum.csv", 5000), 5000)
    with downloaded(app, "#download-csv").open(encoding="utf-8-sig") as table:
        assert [row["id"] for row in csv.DictReader(table)] == [str(n + 1) for n in range(5000)]


def test_a_text_too_large_to_send_holds_up_no_other(app):
    app.set_input_files("#files", [file("a.txt", "Sim. " * 300_000), file("b.txt", PT)])
    finish(app, 2)
    assert "The text is too long" in app.locator("article").last.inner_text()


@pytest.mark.parametrize(("width", "lang"), [("desktop", "pt"), ("phone", "en")])
def test_every_step_is_accessible(app, tmp_path, need, width, lang):
    need(AXE.is_file(), "axe-core is not installed: with Node, run npm ci")
    app.set_viewport_size(WIDTHS[width])
    app.select_option("#language", lang)
    check(app, ESSAY)
    assert accessibility_faults(app) == []
    app.set_input_files("#files", write_forum(tmp_path / "forum.csv", 7))
    expect(app.locator(".preview")).to_be_visible()
    assert accessibility_faults(app) == []
    app.click("#start")
    expect(app.locator("#change-columns")).to_be_visible()
    assert accessibility_faults(app) == []
    app.on("dialog", lambda dialog: dialog.accept())
    app.click("text=API")
    expect(app.locator("h1")).to_contain_text("API")
    assert accessibility_faults(app) == []
