"""The time that a long job may take, and where it reports its progress."""

import math
import time
from collections.abc import Callable

from checker.errors import InputError


class OutOfTime(Exception):
    """The time limit has passed."""


# A job that meets either of these returns what it has proved so far.
STOPPED = (OutOfTime, KeyboardInterrupt)


class Budget:
    def __init__(
        self, seconds: float | None = None, progress: Callable[[str], None] | None = None
    ) -> None:
        if seconds is not None and not seconds >= 0:
            raise InputError(f"the time limit must be 0 or more seconds, not {seconds}")
        self._start = self._reported = time.monotonic()
        self._deadline = self._start + (math.inf if seconds is None else seconds)
        self._progress = progress

    @property
    def remaining(self) -> float:
        """Seconds left; infinite without a limit."""
        return self._deadline - time.monotonic()

    def check(self) -> None:
        if self.remaining <= 0:
            raise OutOfTime

    def report(self, message: Callable[[], str]) -> None:
        """Show progress at most once every two seconds, so that quick jobs stay silent."""
        now = time.monotonic()
        if self._progress and now - self._reported >= 2:
            self._reported = now
            self._progress(f"[{now - self._start:.0f} s] {message()}")
