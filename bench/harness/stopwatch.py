"""Timing from Python, for the scripts beside this folder. Their calls are long enough for that."""

import os
import time
from collections.abc import Callable


def pin() -> None:
    """Keeps this process and its children on one CPU, where the system allows that."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def seconds(call: Callable[[], bool], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    if not call():
        raise SystemExit("a call that should succeed has failed")
    return clock() - start


def best_seconds(*calls: Callable[[], bool], rounds: int) -> list[float]:
    """The least time of each call, in rounds in which they take turns."""
    times = [[seconds(call) for call in calls] for _ in range(rounds)]
    return [min(each) for each in zip(*times, strict=True)]
