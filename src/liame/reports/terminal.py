"""The view for a person at a terminal. Breaks are marked in a way that needs no colour."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from rich.console import Console
from rich.text import Text

from liame.reports.records import printable
from liame.reports.scores import Scored, text_of
from liame.reports.words import explain, shown_score, why_unscored
from liame.scoring.result import Result

# In a longer text, only the sentences around the breaks are shown.
_SHOWN_WHOLE = 12
_WIDEST = 110
_COLOURS = {"coherent": "green", "incoherent": "red"}


def print_scores(
    scored: Iterable[Scored], out: IO[str], keep: Sequence[str], words: dict[str, str]
) -> None:
    console = Console(file=out, highlight=False)
    console.width = min(console.width, _WIDEST) if console.is_terminal else _WIDEST
    counts: Counter[str] = Counter()
    for document, result in scored:
        counts[result.verdict or "unscored"] += 1
        heading = Text.assemble((_one_line(result.id), "bold"), "  ")
        if result.verdict and result.score is not None:
            verdict = f"{shown_score(result.score)} {words[result.verdict]}"
            heading.append(verdict, f"bold {_COLOURS[result.verdict]}")
            heading.append(f"  {result.lang}", "dim")
        else:
            heading.append(f"{result.status}: {_one_line(why_unscored(result, words))}", "yellow")
        for name in keep:
            heading.append("  " + _one_line(f"{name}: {document.fields.get(name)}"))
        lines = _lines(text_of(document, result), result, words, console) if result.verdict else ()
        console.print(Text("\n").join([heading, *lines, Text()]), soft_wrap=True)
    if counts.total() > 1:
        totals = (f"{words[name]}: {counts[name]}" for name in (*_COLOURS, "unscored"))
        console.print(Text(", ".join(totals)))
    if counts.total() > counts["unscored"]:
        console.print(Text(words["caution"].partition(". ")[0] + ".", "dim"))


def _lines(text: str, result: Result, words: dict[str, str], console: Console) -> Iterator[Text]:
    breaks = {each.sentence: each for each in result.breaks or ()}
    count = len(result.sentences)
    around = {0, *(index + step for index in breaks for step in (-1, 0))}
    around |= {each.related for each in breaks.values() if each.related is not None}
    digits = len(str(count))
    margin = " " * (digits + 4)
    for index, span in enumerate(result.sentences):
        if count > _SHOWN_WHOLE and index not in around:
            if index - 1 in around:
                yield Text(f"{margin}…", "dim")
            continue
        found = breaks.get(index)
        sentence = Text(_one_line(text[span.start : span.end]), "bold red" if found else "")
        gutter = Text(f" {'>' if found else ' '} {index + 1:>{digits}} ", "red" if found else "dim")
        for line in sentence.wrap(console, max(20, console.width - len(margin))):
            line.rstrip()
            yield Text.assemble(gutter, line)
            gutter = Text(margin)
        if found:
            yield Text(f"{margin}^ {explain(found, words)} ({found.probability:.0%})", "red")


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
