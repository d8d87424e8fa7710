"""An instance file as the starting point of a search."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tomli_w

from checker.errors import InputError, located
from checker.exact import to_float
from checker.files import read_text
from checker.instance import Instance, read_instance
from checker.search.local_search import Candidate
from checker.search.shapes import MAX_SITES, Shape


@dataclass(frozen=True)
class Start:
    k: int
    agents: int
    dimension: int | None
    candidate: Candidate
    text: str  # the file, with this k and this many agents


def read_start(path: Path, k: int | None, agents: int | None) -> Start:
    """`k` and `agents` default to the file's. In a family, `agents` chooses q."""
    family = read_instance(path)
    with located(path):
        if k is None and (k := family.k) is None:
            raise InputError("the number of clusters is missing: give -k K")
        family.quota(k)
        instance = family.at(-(-agents // k) if agents and family.q_from else None)
        if agents not in (None, instance.agents):
            raise InputError(f"this has {instance.agents} agents, and --agents asks for {agents}")
        if len(instance.names) < len(family.names):
            raise InputError(f"with {instance.agents} agents a site is empty; ask for more")
        candidate = _near_sites(instance.merge(instance.distances.twins()), k)
    # A decimal stays text, so that it means exactly what is written.
    document = tomllib.loads(read_text(path), parse_float=lambda text: text.replace("_", ""))
    document.pop("q_from", None)
    document |= {"k": k, "sites": dict(zip(instance.names, instance.weights, strict=True))}
    dimension = len(instance.coordinates[0]) if instance.coordinates else None
    return Start(k, instance.agents, dimension, candidate, tomli_w.dumps(document))


def _near_sites(instance: Instance, k: int) -> Candidate:
    """Without the padding, and without the most isolated agent, who will be put far away."""
    quota, weights = instance.quota(k), np.array(instance.weights)
    distances = instance.distances.estimates() ** (0.5 if instance.distances.squared else 1)
    padding = weights == quota
    weights[padding] = 0
    among = np.where((distances > 0) & (weights > 0), distances, np.inf)
    weights[np.where(weights > 0, among.min(axis=1), -1).argmax()] -= 1
    near = np.flatnonzero(weights > 0).tolist()
    clusters = k - int(padding.sum())
    if not (clusters >= 2 and 3 <= len(near) <= MAX_SITES and weights.max() < quota):
        raise InputError(
            f"a start needs 4 to {MAX_SITES + 1} sites of fewer than {quota} agents (the quota), "
            "and no site of more than the quota"
        )
    distances, points = distances[np.ix_(near, near)], None
    if np.count_nonzero(distances == 0) > len(near):
        raise InputError("this is not a pseudometric: two sites at distance 0 are not twins")
    unit = distances.max()
    if instance.coordinates:
        points = np.array([list(map(to_float, instance.coordinates[i])) for i in near]) / unit
    return Candidate(
        Shape(clusters, quota, tuple(weights[near].tolist())), distances / unit, points
    )
