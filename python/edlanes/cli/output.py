"""Runs a report's work on threads, and writes the results in the order of the input."""

import contextlib
import os
import stat
import sys
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable
from io import BufferedReader
from typing import TYPE_CHECKING, NoReturn

from .batch import Batch
from .report import Report

if TYPE_CHECKING:
    from concurrent.futures import Future

    from tqdm import tqdm

PROGRESS_DELAY = 0.5  # seconds; a shorter run shows no bar, and does not pay for importing one
# A thread that returns from the library waits this long, in seconds, for the reader to let go of the GIL.
SWITCH_INTERVAL = 0.0002


class Output:
    """Standard output, with a progress bar on standard error when that is a terminal."""

    def __init__(self, file: BufferedReader, bytes_read: Callable[[], int]) -> None:
        self.counts: Counter[str] = Counter()
        self._bytes_read = bytes_read
        status = os.fstat(file.fileno())
        self._total = status.st_size if stat.S_ISREG(status.st_mode) else None
        wants_bar = sys.stderr.isatty() and not file.isatty()
        self._bar_due = time.monotonic() + PROGRESS_DELAY if wants_bar else float("inf")
        self._bar: tqdm[NoReturn] | None = None

    def write(self, report: Report) -> None:
        if self._bar is None and time.monotonic() >= self._bar_due:
            from tqdm import tqdm

            self._bar = tqdm(total=self._total, initial=self._bytes_read(), unit="B", unit_scale=True, leave=False)
        with contextlib.ExitStack() as stack:
            if self._bar is not None and sys.stdout.isatty():  # the bar makes way for the lines
                stack.enter_context(self._bar.external_write_mode())
            sys.stdout.write(report.text)
            sys.stdout.flush()
        self.counts += report.counts
        if self._bar is not None:
            self._bar.update(self._bytes_read() - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def run_in_order(
    batches: Iterable[Batch], check: Callable[[Batch], Report], write: Callable[[Report], None], threads: int
) -> None:
    """Each thread writes its own report when its turn comes, so results appear even while the input is silent."""
    if threads == 1:
        for batch in batches:
            write(check(batch))
        return

    from concurrent.futures import ThreadPoolExecutor

    def job(batch: Batch, previous: "Future[None] | None") -> None:
        report = check(batch)
        if previous is not None:
            previous.result()
        write(report)

    sys.setswitchinterval(SWITCH_INTERVAL)
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[None]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(job, batch, pending[-1] if pending else None))
            while len(pending) > 2 * threads or (pending and pending[0].done()):
                pending.popleft().result()
    except Exception:
        pool.shutdown()  # what was read before the fault still gets its verdicts
        raise
    for future in pending:
        future.result()
    pool.shutdown()
