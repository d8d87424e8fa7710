"""Where jobs run: local processes or a Dask cluster, behind one `Executor`."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

from checker.errors import InputError

CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int  # the jobs to keep running at once


@contextmanager
def local_workers(count: int | None = None) -> Iterator[Workers]:
    """One process for each core by default. They end when this one does, even if it is killed."""
    if count is None:
        has_affinity = hasattr(os, "sched_getaffinity")
        count = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _watch, (lifeline,))
    with lifeline, pool, held:
        yield Workers(pool, count)


def _watch(lifeline: Connection) -> None:
    def exit_when_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    # Ctrl-C is for the parent to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_when_cut, daemon=True).start()


@contextmanager
def dask_workers(address: str, count: int | None = None) -> Iterator[Workers]:
    """Every thread of the cluster by default. Its workers need this release of corecheck."""
    from distributed import Client
    from distributed.comm.addressing import get_address_host_port

    try:
        get_address_host_port(address)  # a client with a malformed address hangs as it closes
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        threads = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        if not threads:
            raise InputError(f"the Dask scheduler at {address} has no workers")
        yield Workers(client.get_executor(pure=False), count or threads)  # type: ignore[no-untyped-call]
