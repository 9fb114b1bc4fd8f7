import logging
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from liame.cli.options import (
    Device,
    InputOptions,
    Keep,
    OutputOptions,
    Threads,
    comma_separated,
    panel,
)
from liame.cluster.estimate import estimate
from liame.cluster.run import score_shards
from liame.cluster.shards import Job
from liame.errors import LiameError
from liame.reports.passing import write_passing
from liame.reports.progress import with_progress
from liame.reports.records import RECORD_FORMATS
from liame.reports.scores import SCORE_FORMATS, Scored, write_scores
from liame.scoring.scorer import Scorer
from liame.text.document import Language

log = logging.getLogger(__name__)

_output, _corpus = panel("Output"), panel("Large corpora")


@dataclass(frozen=True)
class CorpusOptions:
    min_score: Annotated[
        float | None, _corpus("Write only the input rows that score this or more.", min=0, max=1)
    ] = None
    sample: Annotated[
        int | None, _corpus("Score this many texts, and estimate the time for all.", min=1)
    ] = None
    cluster: Annotated[
        str | None, _corpus("A Dask scheduler's address, or 'local'. -o names a folder.")
    ] = None
    resume: Annotated[
        bool,
        _corpus("Write one output a shard into -o, and go on with an unfinished run.", "--resume"),
    ] = False


def score(
    source: InputOptions,
    target: OutputOptions,
    corpus: CorpusOptions,
    keep: Keep = None,
    ui_lang: Annotated[Language | None, _output("The language of the report.")] = None,
    fail_under: Annotated[
        float | None, Option(min=0, max=1, help="Exit with 1 if a text scores below this.")
    ] = None,
    model: Annotated[Path | None, Option(help="A folder that 'liame train' wrote.")] = None,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Score texts and show where they break.

    Formats: text, jsonl, json, csv, tsv, xlsx, html.
    """
    kept = comma_separated(keep)
    inputs = source.open(required=kept)
    if corpus.sample:
        print(estimate(inputs, Scorer(model, threads=threads, device=device), corpus.sample))
        return
    if corpus.cluster or corpus.resume or (target.output and target.output.is_dir()):
        if target.output is None or target.format not in (None, "jsonl") or fail_under is not None:
            raise LiameError(
                "A run over shards writes JSON Lines into a folder. "
                "Name it with -o, and leave out --format and --fail-under."
            )
        job = Job(model and model.resolve(), device, inputs.options, tuple(kept), corpus.min_score)
        score_shards(inputs, target.output, job, corpus.cluster, threads, resume=corpus.resume)
        return

    offered = SCORE_FORMATS if corpus.min_score is None else RECORD_FORMATS
    destination = target.choose(offered, inputs.files)
    tally = _Tally()
    scored = tally.watch(Scorer(model, threads=threads, device=device).with_results(inputs))
    if destination.path or not sys.stdout.isatty():
        scored = with_progress(scored, "texts", inputs if inputs.repeatable else None)
    if corpus.min_score is None:
        write_scores(scored, destination, kept, ui_lang)
    else:
        write_passing(scored, destination, kept, corpus.min_score)
    if destination.path or corpus.min_score is not None:
        log.info("%s", tally)
    if fail_under is not None and tally.lowest < fail_under:
        raise Exit(1)


class _Tally:
    def __init__(self) -> None:
        self.lowest = 1.0
        self._outcomes: Counter[str] = Counter()

    def watch(self, scored: Iterable[Scored]) -> Iterator[Scored]:
        for document, result in scored:
            self._outcomes[result.verdict or result.status] += 1
            if result.score is not None:
                self.lowest = min(self.lowest, result.score)
            yield document, result

    def __str__(self) -> str:
        counts = ", ".join(f"{count:,} {name}" for name, count in self._outcomes.most_common())
        return f"Texts read: {counts or 'none'}."
