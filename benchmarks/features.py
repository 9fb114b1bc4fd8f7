"""Time every feature through every interface, and print tables.

python benchmarks/features.py DATA [--only SECTION ...] [--model FOLDER ...]
    [--textdescriptives PYTHON]

Sizes: one short post, many posts, an article of the usual size, and one ten times as long.
"""

import argparse
import shutil
import sys
import tempfile
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import sync_playwright

import inputs
import liame
from liame.cli.models import resolve_model
from liame.reports.destination import Destination
from liame.reports.findings import Table
from liame.reports.scores import write_scores
from serving import serving
from timing import LIAME, cost, seconds

MANY, USUAL_WORDS, ROWS = 100, 300, 2000


def sizes():
    return {
        "one post": inputs.posts(DATA, MANY + 1)[-1:],
        f"{MANY} posts": inputs.posts(DATA, MANY),
        f"{USUAL_WORDS} words": [inputs.article(DATA, USUAL_WORDS)],
        # Its start differs, so that no work on the shorter one is reused.
        f"{10 * USUAL_WORDS} words": [inputs.article(DATA, 11 * USUAL_WORDS).split(" ", 300)[-1]],
    }


def command(texts, name, *options):
    path = inputs.save_table(SCRATCH / "texts.jsonl", texts)
    return cost(*LIAME, name, path, "--format", "jsonl", *options)


def baseline():
    """Whole processes, beside one float32 mBERT pass a text."""
    for name, texts in (
        ("249 CSTNews summaries", inputs.texts_of(DATA, "cstnews_summaries")),
        ("500 posts", inputs.posts(DATA, 500)),
    ):
        path = inputs.save_table(SCRATCH / "baseline.jsonl", texts)
        theirs = cost(sys.executable, Path(__file__).with_name("baseline.py"), path)
        row = {"input": name, "baseline": str(theirs)}
        for model in MODELS:
            ours = command(texts, "score", "--model", model)
            row[model] = f"{ours}: {theirs.seconds / ours.seconds:.1f} times"
        if TEXTDESCRIPTIVES:
            script = Path(__file__).with_name("textdescriptives_scores.py")
            rival = cost(TEXTDESCRIPTIVES, script, SCRATCH / "compared", path)
            row["TextDescriptives"] = f"{rival}: {theirs.seconds / rival.seconds:.1f} times"
        yield row


def commands():
    """Whole processes."""
    scorers = [["score", "--model", model] for model in MODELS]
    for arguments in (*scorers, ["parse"], ["mix", "--tags", "rst"], ["measure"], ["corrupt"]):
        costs = {size: str(command(texts, *arguments)) for size, texts in sizes().items()}
        yield {"liame": " ".join(arguments), **costs}


def python():
    """Seconds, with the model loaded."""
    makers = {f"score, {m}": lambda m=m: liame.Scorer(resolve_model(m)).score_many for m in MODELS}
    makers |= {
        "parse": lambda: liame.Parser().parse_many,
        "measure": lambda: liame.Measurer().measure_many,
        "corrupt": lambda: liame.corrupt,
    }
    for name, make in makers.items():
        work = make()
        list(work(["It rained all night. By morning the road was under water."]))
        times = {size: seconds(lambda w=work, t=t: list(w(t))) for size, t in sizes().items()}
        yield {"feature": name, **{size: f"{each:.2f}" for size, each in times.items()}}


def http():
    """Seconds, with eight clients. Memory is read after each of four more rounds of posts."""
    for route, model in (*(("score", each) for each in MODELS), ("parse", "fast")):
        with serving(model) as service:
            service.ask(route, "It rained all night. By morning the road was under water.")
            row = {"route": f"{route}, {model}" if route == "score" else route}
            for size, texts in sizes().items():
                row[size] = f"{seconds(service.ask_each, route, texts):.2f}"
            memory, further = [], inputs.posts(DATA, 3 * MANY)[MANY:]
            for start in range(4):
                service.ask_each(route, further[start::4])
                memory.append(str(service.megabytes()))
            yield row | {"MB": ", ".join(memory)}


def in_batches(model, texts):
    with serving(model) as service:
        service.ask_each("score", [texts[at : at + 20] for at in range(0, len(texts), 20)])


def corpus():
    """Whole processes, on twelve shards or in requests of 20 texts."""
    for model in MODELS:
        folder = SCRATCH / f"shards-{Path(model).name}"
        texts = inputs.posts(DATA, 2400 if model == "fast" else 1200)
        for number in range(12):
            inputs.save_table(folder / f"{number}.jsonl", texts[number::12])
        score = partial(cost, *LIAME, "score", folder, "--model", model)
        alone = score("--format", "jsonl").seconds
        local = score("--cluster", "local", "-o", folder.with_suffix(".out")).seconds
        others = {"--cluster local": local, "HTTP": seconds(in_batches, model, texts)}
        row = {"model": model, "posts": len(texts), "one process": f"{alone:.1f} s"}
        yield row | {n: f"{s:.1f} s: {alone / s:.0%} of its rate" for n, s in others.items()}


def readers():
    """Seconds to read a table of posts or a document, and one ten times as large."""

    def read(path):
        return f"{seconds(lambda: list(liame.read_documents(path))):.2f}"

    posts = inputs.posts(DATA, 500)
    for suffix in inputs.TABLES:
        tables = (list(islice(cycle(posts), count)) for count in (1, ROWS // 4, 10 * ROWS // 4))
        _, usual, tenfold = (read(inputs.save_table(SCRATCH / f"a.{suffix}", t)) for t in tables)
        yield {"format": suffix, "size": f"{ROWS // 4} posts", "usual": usual, "tenfold": tenfold}
    for suffix in inputs.DOCUMENTS:
        texts = (inputs.article(DATA, words) for words in (10, 4000, 40_000))
        _, usual, tenfold = (read(inputs.save_document(SCRATCH / f"a.{suffix}", t)) for t in texts)
        yield {"format": suffix, "size": "4000 words", "usual": usual, "tenfold": tenfold}


def reports():
    """Seconds to write the results of posts, and to open the larger page in Chromium."""
    documents = [liame.Document(text) for text in inputs.posts(DATA, 200)]
    scored = list(liame.Scorer("fast").with_results(documents))
    for format in ("text", "jsonl", "csv", "xlsx", "html"):
        target, row = Destination(format, SCRATCH / f"report.{format}"), {"format": format}
        for count in (ROWS, 10 * ROWS):
            spent = seconds(write_scores, islice(cycle(scored), count), target)
            row[f"{count} posts"] = f"{spent:.2f}"
        yield row
    quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        opening = seconds(browser.new_page().goto, target.path.as_uri())
    yield dict(zip(row, ("html, opened", "", f"{opening:.2f}"), strict=True))


SECTIONS = {f.__name__: f for f in (baseline, commands, python, http, corpus, readers, reports)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--model", nargs="+", default=["default", "fast"])
    parser.add_argument("--textdescriptives", help="a Python that has TextDescriptives")
    arguments = parser.parse_args()
    DATA, MODELS, TEXTDESCRIPTIVES = arguments.data, arguments.model, arguments.textdescriptives
    cost(*LIAME, "download", *(f"--model={each}" for each in (*MODELS, "parser")))
    with tempfile.TemporaryDirectory() as scratch:
        SCRATCH = Path(scratch)
        for name in arguments.only:
            title = f"{name}: {SECTIONS[name].__doc__}"
            print(Table(name, title, list(SECTIONS[name]())).to_markdown(), "\n", flush=True)
