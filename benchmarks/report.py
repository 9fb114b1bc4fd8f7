"""20,000 posts from a Moodle workbook to an HTML report: the share of each stage.

python benchmarks/report.py DATA
"""

import html
import shutil

import xlsxwriter
from playwright.sync_api import sync_playwright

from common import SCRATCH, posts, timed, words_in
from liame import Scorer
from liame.readers import read_documents
from liame.reports.destination import Destination
from liame.reports.scores import write_scores
from liame.text.prose import read_prose

COLUMNS = """id discussion parent userid userfullname created modified mailed subject message
messageformat messagetrust attachment totalscore mailnow deleted privatereplyto
privatereplytofullname wordcount charcount""".split()

texts = posts(20_000)
with xlsxwriter.Workbook(SCRATCH / "forum.xlsx") as workbook:
    sheet = workbook.add_worksheet()
    sheet.write_row(0, 0, COLUMNS)
    for number, text in enumerate(texts, 1):
        post = {"id": number, "message": f"<p>{html.escape(text)}</p>", "messageformat": 1}
        sheet.write_row(number, 0, [post.get(column, 0) for column in COLUMNS])

report = SCRATCH / "report.html"
documents, reading = timed(lambda: list(read_documents(SCRATCH / "forum.xlsx")))
_, splitting = timed(lambda: list(map(read_prose, documents)))
scored, scoring = timed(lambda: list(Scorer().with_results(documents)))
_, writing = timed(lambda: write_scores(scored, Destination("html", report)))
total = reading + scoring + writing
print(
    f"{words_in(texts):,} words in {total:.0f} s: reading {reading:.1f} s, report {writing:.1f} s"
)
print(f"reading and reporting: {(reading + writing) / total:.1%}")
print(f"with markup and sentence splitting: {(reading + splitting + writing) / total:.1%}")

with sync_playwright() as playwright:
    quiet = ["--disable-quic", "--disable-background-networking"]
    page = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=quiet
    ).new_page()
    _, opening = timed(lambda: page.goto(report.as_uri()))
    _, sorting = timed(lambda: page.select_option("#order", "highest"))
    _, searching = timed(lambda: page.fill("#search", "escola"))
size = report.stat().st_size / 2**20
print(
    f"page of {size:.0f} MB: open {opening:.2f} s, sort {sorting:.2f} s, search {searching:.2f} s"
)
