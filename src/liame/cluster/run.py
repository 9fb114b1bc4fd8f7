"""Drive a run over shards."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Protocol

from liame.cluster.manifest import claim_folder
from liame.cluster.shards import Job, Shard, plan_shards, score_shard, signature_of
from liame.errors import LiameError, require_extra
from liame.readers import Inputs
from liame.reports.progress import with_progress

log = logging.getLogger(__name__)


class Engine(Protocol):
    def signature(self, job: Job) -> str: ...

    def run(self, job: Job, shards: Iterable[Shard], signature: str) -> Iterator[str | None]:
        """Yield once for each shard: its failure, or None."""


class ThisProcess:
    def __init__(self, threads: int | None) -> None:
        self._threads = threads

    def signature(self, job: Job) -> str:
        return signature_of(job, self._threads)

    def run(self, job: Job, shards: Iterable[Shard], signature: str) -> Iterator[str | None]:
        return (score_shard(job, shard, signature, self._threads) for shard in shards)


def score_shards(
    inputs: Inputs,
    folder: Path,
    job: Job,
    cluster: str | None,
    threads: int | None,
    *,
    resume: bool,
) -> None:
    if folder.is_file() or (folder.suffix in (".jsonl", ".csv", ".html") and not folder.is_dir()):
        raise LiameError(f"A run over shards writes one file a shard. Name a folder, not {folder}.")
    shards = plan_shards(inputs, folder)
    with _engine(cluster, threads) as engine:
        signature = engine.signature(job)
        claim_folder(folder, shards, job, signature, resume=resume)
        waiting = [shard for shard in shards if not shard.output.exists()]
        log.info("Shards to score: %d of %d.", len(waiting), len(shards))
        outcomes = with_progress(engine.run(job, waiting, signature), "shards", len(waiting))
        failures = list(filter(None, outcomes))
    for left_by_a_kill in folder.glob(".*.jsonl.*.partial"):
        left_by_a_kill.unlink(missing_ok=True)
    if failures:
        raise LiameError(
            f"{len(failures)} of {len(shards)} shards failed. The first: {failures[0]}"
        )


def _engine(cluster: str | None, threads: int | None) -> AbstractContextManager[Engine]:
    if cluster is None:
        return nullcontext(ThisProcess(threads))
    require_extra("cluster", "--cluster")
    from liame.cluster.dask_engine import connect

    return connect(cluster, threads)
