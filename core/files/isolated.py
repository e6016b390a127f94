"""Run a reader in a process of its own, so that a file which crashes, hangs or exhausts it costs only that file."""

from __future__ import annotations

import faulthandler
import os
import signal
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from handfit.core.errors import HandfitError

T = TypeVar("T")
SECONDS = 10.0
SECONDS_FOR_EACH_MB = 2.0
MOST_MEMORY = 3 * 10**9


class ReaderFailure(HandfitError):
    """A reader broke down on a file."""

    MESSAGE = "it could not be read: it is damaged, or needs too much time or memory. Open it and save it again."


def safely(read: Callable[..., T], *arguments: Any) -> T:
    """The result of a reader that runs in this process. A damaged file can make one raise nearly anything."""
    try:
        return read(*arguments)
    except HandfitError:
        raise
    except Exception:
        raise ReaderFailure(ReaderFailure.MESSAGE) from None


def isolated(read: Callable[..., T], content: bytes, *more: Any) -> T:
    """The result of `read(content, *more)`. However that fails, the failure is a `HandfitError`."""
    from loky import BrokenProcessPool, get_reusable_executor

    seconds = SECONDS + SECONDS_FOR_EACH_MB * len(content) / 10**6
    pool = get_reusable_executor(max_workers=1, initializer=_confine)
    try:
        result: T = pool.submit(_watched, seconds, read, content, *more).result()
    except BrokenProcessPool:
        raise ReaderFailure(ReaderFailure.MESSAGE) from None
    except KeyboardInterrupt:
        pool.shutdown(kill_workers=True)
        raise
    return result


def _confine() -> None:
    """Silence the worker, since native code prints its panics, and cap its memory where the system allows."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    if sys.platform == "linux":
        import resource

        allowed = resource.getrlimit(resource.RLIMIT_AS)[1]
        most = MOST_MEMORY if allowed == resource.RLIM_INFINITY else min(MOST_MEMORY, allowed)
        resource.setrlimit(resource.RLIMIT_AS, (most, allowed))


def _watched(seconds: float, read: Callable[..., T], *arguments: Any) -> T:
    # This watchdog ends the process even while native code holds the interpreter.
    faulthandler.dump_traceback_later(seconds, exit=True, file=2)
    try:
        return read(*arguments)
    except HandfitError:
        raise
    except BaseException:  # A panic in Rust is not an Exception.
        raise ReaderFailure(ReaderFailure.MESSAGE) from None
    finally:
        faulthandler.cancel_dump_traceback_later()
