"""Timing and Markdown tables, shared by the benchmarks."""

import math
import multiprocessing
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Timing:
    """How long a job took and what it returned. A job stopped at its cap has not `finished`."""

    seconds: float
    result: Any = None
    finished: bool = True

    def __str__(self) -> str:
        return duration(self.seconds) if self.finished else f"> {duration(self.seconds)}"


def timed(job: Callable[[], Any], repeats: int = 5, patience: float = 1.0) -> Timing:
    """The fastest of `repeats` runs; of fewer, once they have taken `patience` seconds."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < patience:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return Timing(min(times), result)


def capped(job: Callable[[], Any], cap: float) -> Timing:
    """Like `timed`, in a forked process that is stopped if one run takes `cap` seconds."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=lambda: sender.send(timed(job, patience=min(1, cap / 4))))
    process.start()
    sender.close()  # so that a job that crashes is an EOFError here, and not a slow job
    try:
        return receiver.recv() if receiver.poll(cap) else Timing(cap, finished=False)
    finally:
        process.kill()
        process.join()


def duration(seconds: float) -> str:
    return f"{_rounded(seconds * 1000)} ms" if seconds < 1 else f"{_rounded(seconds)} s"


def speedup(ours: Timing, *peers: Timing) -> str:
    """How many times as long the fastest peer takes."""
    if not ours.finished:
        return "–"
    fastest = min(peers, key=lambda peer: peer.seconds)
    return f"{'' if fastest.finished else '> '}{_rounded(fastest.seconds / ours.seconds)}×"


def print_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Print each row as soon as it is measured."""
    header = list(header)
    for row in (header, ["---"] * len(header)):
        _print_row(row)
    for row in rows:
        _print_row(row)
    print()


def _print_row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def _rounded(number: float) -> str:
    """Two significant digits, which is all that a timing holds."""
    places = 1 - math.floor(math.log10(number))
    return f"{round(number, places):,.{max(places, 0)}f}"
