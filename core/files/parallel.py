"""Spread a large job over every core. The results, and their order, are those of a single process."""

from __future__ import annotations

import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import current_thread, main_thread
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is done, and how much there is."""

WORTHWHILE_SECONDS = 2.5
CHUNK_SECONDS = 0.25
_worker: Callable[[Any], Any]


def quietly(task: str, done: int, total: int) -> None:
    """Show no progress."""


def _start(make: Callable[[], Callable[[Any], Any]]) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _worker = make()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Workers that start in here ignore Ctrl-C from their first moment. It is this process that ends them."""
    before = signal.signal(signal.SIGINT, signal.SIG_IGN) if current_thread() is main_thread() else None
    try:
        yield
    finally:
        if before is not None:
            signal.signal(signal.SIGINT, before)


def _run(chunk: Sequence[Any]) -> list[Any]:
    return list(map(_worker, chunk))


def in_parallel(
    make: Callable[[], Callable[[Item], Result]],
    items: Sequence[Item],
    seconds_each: float,
    task: str,
    progress: Progress,
) -> Iterator[Result]:
    """Apply a worker to each item. `make` builds the worker, once in each process."""
    for done, result in enumerate(_results(make, items, seconds_each), 1):
        progress(task, done, len(items))
        yield result


def _results(
    make: Callable[[], Callable[[Item], Result]], items: Sequence[Item], seconds_each: float
) -> Iterator[Result]:
    cores = 1
    if len(items) * seconds_each > WORTHWHILE_SECONDS:
        from loky import ProcessPoolExecutor, cpu_count

        cores = min(cpu_count(), int(len(items) * seconds_each), len(items))
    if cores == 1:
        yield from map(make(), items)
        return
    size = max(1, int(CHUNK_SECONDS / seconds_each))
    # Unlike the standard library's pool, loky's does not run the caller's script again on Windows and macOS.
    pool = ProcessPoolExecutor(
        cores, timeout=10, initializer=_start, initargs=(make,), env={"OPENBLAS_NUM_THREADS": "1"}
    )
    try:
        with _uninterrupted():
            chunks = deque(pool.submit(_run, items[start : start + size]) for start in range(0, len(items), size))
        while chunks:
            yield from chunks.popleft().result()
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()
