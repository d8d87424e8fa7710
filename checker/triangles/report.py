"""Everything that is known about a table's triangles: as a whole, and cluster by cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from checker.budget import Budget
from checker.errors import require_whole
from checker.exact import Real
from checker.instance import Instance
from checker.readers import Labelling
from checker.triangles.count import Count, count_violations, is_euclidean
from checker.triangles.repair import Repair
from checker.triangles.threshold import Graph

MAX_TOP = 10_000
LISTED = 100  # missing edges of a cluster, and rows of an adjacency matrix, in JSON


@dataclass(frozen=True, kw_only=True)
class ClusterCount(Count):
    """`missing` names the first of the `missing_edges`, which are None without a threshold."""

    members: Sequence[str]
    missing_edges: int | None
    missing: Sequence[tuple[str, str]]

    def to_json(self) -> dict[str, object]:
        edges = {"missing_edges": self.missing_edges, "missing": list(map(list, self.missing))}
        return {"members": list(self.members), **super().to_json(), **edges}


@dataclass(frozen=True, kw_only=True, repr=False)
class MetricReport(Count):
    instance: Instance
    zero_pairs: int | None  # of distinct sites at distance 0, in a pseudometric
    clusters: Sequence[ClusterCount] = ()
    graph: Graph | None = None
    repair: Repair | None = None
    notes: tuple[str, ...] = ()

    @property
    def euclidean(self) -> bool:
        """Whether the sites are points, so that no triple needed a check."""
        return is_euclidean(self.instance)

    @property
    def is_pseudometric(self) -> bool:
        """Whether the triangle inequality holds. Every metric is a pseudometric."""
        return not self.violating_triples

    @property
    def is_metric(self) -> bool:
        return self.is_pseudometric and not self.zero_pairs

    @property
    def kind(self) -> str:
        return "metric" if self.is_metric else "pseudometric" if self.is_pseudometric else "neither"

    def to_json(self) -> dict[str, object]:
        return {
            "status": "exact",
            "kind": self.kind,
            "is_metric": self.is_metric,
            "is_pseudometric": self.is_pseudometric,
            **super().to_json(),
            "zero_pairs": self.zero_pairs,
            "clusters": [cluster.to_json() for cluster in self.clusters] or None,
            "graph": self.graph and self._graph_json(self.graph),
            "repair": self.repair and self.repair.to_json(),
            "read": self.instance.origin,
            "notes": list(self.notes),
        }

    def _graph_json(self, graph: Graph) -> dict[str, object]:
        small = self.sites <= LISTED
        return {
            "threshold": Real(graph.threshold).to_json(),
            "edges": graph.edges,
            "names": list(self.instance.names) if small else None,
            "adjacency": graph.adjacency.astype(int).tolist() if small else None,
        }

    def __repr__(self) -> str:
        counts = f"{self.violating_triples:,} of {self.triples:,} triples violate"
        return f"<MetricReport: {self.kind}; {counts}>"


def metric_report(
    instance: Instance,
    labelling: Labelling | None,
    graph: Graph | None,
    top: int,
    budget: Budget,
) -> MetricReport:
    require_whole("--top", top, 0, MAX_TOP)
    whole = count_violations(instance, top, budget)

    def inside(sites: Sequence[int]) -> ClusterCount:
        count = Count(len(sites))
        if whole.violating_triples:
            count = count_violations(instance.select(sites), top, budget)
        names = [instance.names[site] for site in sites]
        missing = np.flatnonzero(graph.missing(sites)) if graph else np.zeros(0, np.intp)
        ends = [divmod(pair, len(sites)) for pair in missing[:LISTED].tolist()]
        return ClusterCount(
            **vars(count),
            members=names,
            missing_edges=len(missing) if graph else None,
            missing=[(names[i], names[j]) for i, j in ends],
        )

    zero_pairs = None
    if not whole.violating_triples:  # then sites at distance 0 have identical rows
        zero_pairs = sum(comb(len(twins), 2) for twins in instance.distances.twins())
    return MetricReport(
        **vars(whole),
        instance=instance,
        zero_pairs=zero_pairs,
        clusters=list(map(inside, _clusters(instance, labelling))) if labelling else [],
        graph=graph,
        notes=instance.notes + (labelling.notes if labelling else ()) + weight_notes(instance),
    )


def _clusters(instance: Instance, labelling: Labelling) -> list[list[int]]:
    """Sites of the instance. One whose agents were divided is in each of their clusters."""
    site_of = {name: site for site, name in enumerate(instance.names)}
    clusters: list[list[int]] = [[] for _ in range(labelling.clusters)]
    for name, label in zip(labelling.instance.names, labelling.labels, strict=True):
        clusters[label].append(site_of[name if name in site_of else name.rpartition(":")[0]])
    return clusters


def weight_notes(instance: Instance) -> tuple[str, ...]:
    if max(instance.weights) == 1 and not any(instance.slopes):
        return ()
    return ("Triples and pairs are those of the sites, however many agents a site holds.",)
