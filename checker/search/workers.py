"""Where jobs run: local processes or a Dask cluster, behind one `Executor`."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

from checker.errors import InputError

CONNECT_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 30  # before a cluster counts as lost; a worker may be restarting


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int  # the jobs to keep running at once
    check: Callable[[], None] = lambda: None  # raises if the workers are lost


@contextmanager
def local_workers(count: int | None = None) -> Iterator[Workers]:
    """One process for each core by default. They end when this one does, even if it is killed."""
    if count is None:
        has_affinity = hasattr(os, "sched_getaffinity")
        count = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    context = multiprocessing.get_context("spawn")
    # A worker sees the end of this pipe when the parent closes its side, or dies.
    workers_end, parents_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _end_with_parent, (workers_end,))
    with workers_end, pool, parents_end:
        try:
            yield Workers(pool, count)
        except BrokenExecutor:
            raise ChildProcessError("a worker was killed, perhaps for lack of memory") from None


def _end_with_parent(pipe: Connection) -> None:
    def exit_when_closed() -> None:
        with suppress(EOFError, OSError):
            pipe.recv()
        os._exit(0)

    for number in (signal.SIGINT, signal.SIGTERM):  # these are for the parent to handle
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=exit_when_closed, daemon=True).start()


@contextmanager
def dask_workers(address: str, count: int | None = None) -> Iterator[Workers]:
    """Every thread of the cluster by default. Its workers need this release of corecheck."""
    from distributed import Client, KilledWorker
    from distributed.comm.addressing import get_address_host_port
    from distributed.comm.core import CommClosedError
    from distributed.utils import silence_logging_cmgr

    try:
        get_address_host_port(address)  # a client with a malformed address hangs as it closes
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    last_seen = time.monotonic()

    def threads() -> int:
        if client.status != "running":
            raise ConnectionError
        return sum(client.nthreads().values())  # type: ignore[no-untyped-call]

    def check() -> None:
        nonlocal last_seen
        if threads():
            last_seen = time.monotonic()
        elif time.monotonic() - last_seen > SECONDS_WITHOUT_WORKERS:
            raise ConnectionError

    with silence_logging_cmgr(logging.CRITICAL), client:  # or Dask logs its own tracebacks
        try:
            if not (available := threads()):
                raise InputError(f"the Dask scheduler at {address} has no workers")
            executor = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
            yield Workers(executor, count or available, check)
        except Exception as error:
            # Dask reports a lost scheduler by many kinds of error, so its state is asked too.
            lost = ConnectionError | CommClosedError | CancelledError | KilledWorker
            if isinstance(error, lost) or client.status != "running":
                raise ConnectionError(
                    f"the Dask cluster at {address} was lost; the same command resumes the search"
                ) from None
            raise
