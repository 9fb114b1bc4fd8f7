"""Run shards on Dask's distributed scheduler."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import dask.config
from distributed import Client, KilledWorker, LocalCluster, as_completed, get_worker

from liame.cluster.shards import Job, Shard, score_shard, signature_of
from liame.concurrency import available_cores
from liame.errors import LiameError

log = logging.getLogger(__name__)

Outcome = TypeVar("Outcome")

_LOOPBACK = "127.0.0.1"
_NO_WEB_PAGES: dict[str, list[str]] = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}


class DaskEngine:
    def __init__(self, client: Client) -> None:
        self._client = client

    def signature(self, job: Job) -> str:
        if not self._client.nthreads():
            log.info("Waiting for a worker to join the cluster.")
        return str(self._submit(signature_of, job).result())

    def run(self, job: Job, shards: Iterable[Shard], signature: str) -> Iterator[str | None]:
        futures = {self._submit(score_shard, job, shard, signature): shard for shard in shards}
        for future in as_completed(futures):
            try:
                yield future.result()
            except KilledWorker:
                yield f"{futures[future].id}: its workers kept dying. Give them 1 GB each."

    def _submit(self, task: Callable[..., object], *arguments: object) -> Any:
        return self._client.submit(_on_worker, task, *arguments, pure=False)


def _on_worker(task: Callable[..., Outcome], *arguments: object) -> Outcome:
    """A worker's tasks share one scorer, with as many streams as the worker has threads."""
    return task(*arguments, get_worker().state.nthreads)


@contextmanager
def connect(address: str, threads: int | None) -> Iterator[DaskEngine]:
    with ExitStack() as stack:
        scheduler: str | LocalCluster = address
        if address == "local":
            stack.enter_context(dask.config.set(_NO_WEB_PAGES))
            scheduler = stack.enter_context(
                LocalCluster(
                    n_workers=threads or available_cores(),
                    threads_per_worker=1,
                    host=_LOOPBACK,
                    dashboard_address=None,
                    scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0"},
                    memory_limit=0,
                    silence_logs=logging.ERROR,
                )
            )
        try:
            client = stack.enter_context(Client(scheduler, timeout=10))
        except (OSError, ValueError) as error:
            raise LiameError(
                f"No Dask scheduler answers at {address}. Check the address, or use 'local'."
            ) from error
        yield DaskEngine(client)
