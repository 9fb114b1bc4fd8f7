"""Run work ahead of its reader, in order and in bounded memory, until it is called off."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from threading import Event, Semaphore
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_cancelled: ContextVar[Event | None] = ContextVar("cancelled", default=None)


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def turns(work: str, count: int) -> Semaphore:
    """Lets `count` threads do `work` at once. A forked process starts with every turn free."""
    return _semaphore(os.getpid(), work, count)


@cache
def _semaphore(process: int, work: str, count: int) -> Semaphore:
    return Semaphore(count)


@contextmanager
def cancellable() -> Iterator[Callable[[], None]]:
    """Yield a function that calls off the block's work, in the threads that it starts too."""
    event = Event()
    token = _cancelled.set(event)
    try:
        yield event.set
    finally:
        _cancelled.reset(token)


def stop_if_cancelled() -> None:
    """Long work calls this between its steps. `in_order` does so for each item."""
    if (event := _cancelled.get()) and event.is_set():
        raise CancelledError


def in_order(
    submit: Callable[[Item], Future[Outcome]], items: Iterable[Item], ahead: int
) -> Iterator[Outcome]:
    pending: deque[Future[Outcome]] = deque()
    for item in items:
        stop_if_cancelled()
        pending.append(submit(item))
        while pending and (len(pending) > ahead or pending[0].done()):
            yield pending.popleft().result()
    while pending:
        stop_if_cancelled()
        yield pending.popleft().result()


def threaded_map(
    function: Callable[[Item], Outcome], items: Iterable[Item], threads: int
) -> Iterator[Outcome]:
    pool = ThreadPoolExecutor(threads, "liame")

    def submit(item: Item) -> Future[Outcome]:
        return pool.submit(copy_context().run, function, item)

    try:
        yield from in_order(submit, items, ahead=4 * threads)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
