"""Audit a clustering: by how much can a coalition of a quota of agents do better on its own?"""

from collections.abc import Sequence
from numbers import Integral
from typing import get_args

from checker.budget import STOPPED, Budget
from checker.errors import InputError
from checker.instance import Instance
from checker.instance.distances import groups_of
from checker.maxloss.audit.bounds import Bounds, tighten
from checker.maxloss.audit.problem import Notion, Problem
from checker.maxloss.audit.prover import ProofTooLong
from checker.maxloss.audit.result import Audit
from checker.maxloss.losses import losses


def audit_clustering(
    instance: Instance,
    labels: Sequence[int],
    k: int,
    notion: Notion = "core",
    budget: Budget | None = None,
) -> Audit:
    """Site i is in cluster labels[i]. At the time limit or Ctrl-C, the result holds bounds."""
    if notion not in get_args(Notion):
        raise InputError(f"the notion must be 'core' or 'fjr', not {notion!r}")
    if instance.q_from is not None:
        raise InputError("an audit needs one value of q; set it")
    if len(labels) != len(instance.names):
        raise InputError(f"there are {len(labels):,} labels for {len(instance.names):,} sites")
    if isinstance(k, bool) or not isinstance(k, Integral):
        raise InputError(f"k must be a whole number, not {k!r}")
    k = int(k)
    quota, budget = instance.quota(k), budget or Budget()
    clusters = groups_of(labels)
    notes = instance.notes
    if len(clusters) > k:
        notes += (f"The clustering has {len(clusters):,} clusters, which is more than k = {k}.",)

    # Twins in different clusters have different losses, so those stay apart.
    kind = {site: group[0] for group in instance.distances.twins() for site in group}
    twins = groups_of((kind[site], label) for site, label in enumerate(labels))
    bounds = Bounds(instance.distances.squared)
    try:
        merged = instance.merge(twins)
        loss = losses(merged.distances, groups_of(labels[group[0]] for group in twins), budget)
        in_order = [loss[site] for site in range(len(twins))]
        problem = Problem(merged.distances, list(merged.weights), in_order, quota, notion)
        tighten(problem, bounds, budget)
    except ProofTooLong:
        notes += ("The search stopped because its proof had grown too long for a certificate.",)
    except STOPPED:
        pass
    return Audit(instance, clusters, k, notion, notes, twins, bounds)
