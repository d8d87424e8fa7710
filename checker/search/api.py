"""From a size to an instance file with a verified certificate."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from gmpy2 import mpq

from checker.budget import Budget
from checker.errors import InputError
from checker.exact import Alpha
from checker.files import keep_inputs
from checker.search.job import Task
from checker.search.journal import Journal, digest
from checker.search.record import certify
from checker.search.run import run_jobs
from checker.search.shapes import MAX_CLUSTERS, cores
from checker.search.start import Start, read_start
from checker.search.workers import dask_workers, local_workers
from checker.verifier import Rejected

DEFAULT_SECONDS = 60
MAX_K, MAX_AGENTS, MAX_DIMENSION, MAX_WORKERS = 30, 10**9, 10, 1024


@dataclass(frozen=True)
class Finding:
    """The best instance so far. Without one, `alpha` is 1 and there are no files."""

    size: str
    shapes: int
    alpha: Alpha
    instance: Path | None = None
    certificate: Path | None = None

    def to_json(self) -> dict[str, object]:
        return {
            "status": "exact" if self.instance else "nothing_found",
            "alpha": self.alpha.to_json(),
            "shapes": self.shapes,
            "instance": self.instance and str(self.instance),
            "certificate": self.certificate and str(self.certificate),
        }


def search(
    output: Path,
    k: int | None = None,
    agents: int | None = None,
    *,
    dimension: int | None = None,
    seed: int = 0,
    start_from: Path | None = None,
    shapes: int | None = None,
    time_limit: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Finding:
    """The keywords mirror the flags. A search for the same size to the same `output` resumes."""
    unlimited = time_limit is None and shapes is None
    budget = Budget(DEFAULT_SECONDS if unlimited else time_limit, progress)
    if output.suffix != ".toml":
        raise InputError(f"{output}: the name of an instance file ends in .toml")
    if shapes is not None and shapes < 0:
        raise InputError(f"--shapes must be 0 or more, not {shapes}")
    _require("--workers", workers, 1, MAX_WORKERS)
    start = read_start(start_from, k, agents) if start_from else None
    task = _task(k, agents, dimension, seed, start)

    space = "a metric" if task.dimension is None else f"dimension {task.dimension}"
    journal = Journal(output, f"k = {task.k} and {task.agents:,} agents in {space}")
    keep_inputs([output, journal.certificate_path, journal.path], [start_from])
    try:
        given = certify(start.text) if start and start.dimension == task.dimension else None
    except Rejected as error:
        raise InputError(f"{start_from}: {error}") from None
    journal.resume()
    if given and given.value > (journal.record.value if journal.record else 1):
        journal.record = given
        journal.save()

    name = f"seed {seed}" + (f" from {digest(start.text.encode())[:16]}" if start else "")
    if name in journal.done:
        progress(f"Resuming after {journal.done[name]:,} shapes")
    with dask_workers(scheduler, workers) if scheduler else local_workers(workers) as pool:
        run_jobs(task, name, journal, pool, shapes, budget, progress)
    if journal.record is None:
        return Finding(journal.size, journal.done[name], Alpha.between(mpq(1), mpq(1), False))
    alpha = journal.record.alpha
    return Finding(journal.size, journal.done[name], alpha, output, journal.certificate_path)


def _task(
    k: int | None, agents: int | None, dimension: int | None, seed: int, start: Start | None
) -> Task:
    layout = None
    if start:
        k, agents, layout = start.k, start.agents, start.layout
        dimension = start.dimension if dimension is None else dimension
        if dimension != start.dimension:
            layout = replace(layout, points=None)
    if k is None or agents is None:
        raise InputError("the size is missing: give -k K and --agents N, or --from FILE")
    _require("-k", k, 2, MAX_K)
    _require("--agents", agents, max(4, k + 1), MAX_AGENTS)
    _require("--dimension", dimension, 1, MAX_DIMENSION)
    if not cores(k, agents):
        raise InputError(
            f"no shape of at most {MAX_CLUSTERS} clusters can be padded to k = {k} and {agents} "
            f"agents; try {-(-agents // k) * k} agents"
        )
    return Task(k, agents, dimension, seed, layout)


def _require(flag: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise InputError(f"{flag} must be from {least:,} to {most:,}, not {value:,}")
