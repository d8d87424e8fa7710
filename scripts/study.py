"""Recompute the study of Saha and Gosswami, and set each printed result beside the computed one.

Run it as `python scripts/study.py`. It prints Markdown.
"""

import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations, product
from pathlib import Path
from typing import Any, cast

import numpy as np
from gmpy2 import mpq

from checker.clustering.api import cluster, rows_as_points
from checker.clustering.results import Clustering
from checker.exact import Number, Real, Scope
from checker.files import read_text
from checker.instance import Distances, Instance, read_instance
from checker.triangles.api import check_metric
from checker.triangles.threshold import Graph, threshold_graph
from checker.triangles.worst import Violation

PRINTED = Path(__file__).parent.parent / "instances" / "printed" / "social-network.toml"
SEEDS = 20  # are tried before a setting is said not to reproduce a result

Row = Sequence[str]
Sets = frozenset[frozenset[int]]


def as_sets(clusters: Iterable[Iterable[int]]) -> Sets:
    return frozenset(map(frozenset, clusters))


def lengths(distances: Distances) -> list[list[Number]]:
    """The distances themselves, in one field, even if they are held as squares."""
    scope, sites = Scope(), range(len(distances))
    words = [[Real(distances.exact(i, j), distances.squared).exact for j in sites] for i in sites]
    return [list(map(scope.evaluate, row)) for row in words]


def medoids_cost(table: Sequence[Sequence[Number]], clusters: Sets) -> Number:
    """With the best medoid of each cluster."""
    best = (min(sum((table[m][i] for i in c), mpq(0)) for m in c) for c in clusters)
    return sum(best, mpq(0))


def optimal_clusterings(table: Sequence[Sequence[Number]], k: int) -> tuple[Number, set[Sets]]:
    """The least cost, and every clustering that has it, with each way of breaking ties."""
    sites = range(len(table))
    costs = {
        medoids: sum((min(table[m][i] for m in medoids) for i in sites), mpq(0))
        for medoids in combinations(sites, k)
    }
    least, optima = min(costs.values()), set()
    for medoids in (medoids for medoids, cost in costs.items() if cost == least):
        reach = [min(table[m][i] for m in medoids) for i in sites]
        nearest = [[m for m in medoids if table[m][i] == reach[i]] for i in sites]
        for choice in product(*nearest):
            optima.add(as_sets([i for i in sites if choice[i] == m] for m in set(choice)))
    return least, optima


@dataclass(frozen=True)
class Study:
    instance: Instance
    graph: Graph
    printed: Mapping[str, Any]

    @staticmethod
    def read(path: Path) -> "Study":
        printed = tomllib.loads(read_text(path))
        instance = read_instance(path.parent / printed["instance"])
        return Study(instance, threshold_graph(instance, printed["threshold"]), printed)

    def sites(self, names: Iterable[str]) -> list[int]:
        return [self.instance.names.index(name) for name in names]

    def sets(self, clusters: Iterable[Iterable[str]]) -> Sets:
        return as_sets(map(self.sites, clusters))

    def named(self, sites: Iterable[int], joint: str = ", ") -> str:
        return joint.join(self.instance.names[site] for site in sites)

    def braces(self, clusters: Sets) -> str:
        return " ".join(f"{{{self.named(c)}}}" for c in sorted(map(sorted, clusters)))


def the_table(study: Study) -> Iterator[Row]:
    report, table = check_metric(study.instance), lengths(study.instance.distances)
    yield "Subject", "Printed", "Computed"
    yield (
        "The distances",
        "Euclidean",
        f"{report.violating_triples} of {report.triples} triples violate the triangle inequality, "
        f"over {report.violating_pairs} of {report.pairs} pairs"
        + ("" if report.is_pseudometric else ", so they are not Euclidean"),
    )
    example = study.printed["violation"]
    i, j, k = study.sites([*example["ends"], example["via"]])
    direct, route = table[i][j], table[i][k] + table[k][j]
    yield (
        f"{study.named((i, j), '–')} via {example['via']}",
        "A violation",
        f"{Real(direct).brief} {'>' if direct > route else '≤'} {Real(route).brief}",
    )
    ties = [
        f"{study.named((i, j), '–')} via {study.named([k])}"
        for i, j, k in permutations(range(len(table)), 3)
        if i < j and table[i][j] == table[i][k] + table[k][j]
    ]
    yield "Exact ties", "", ", ".join(ties) or "None"
    for worst in report.worst_by_excess:
        yield "Worst excess", "", f"{worst.excess.brief}, {_route(worst)}"
    for worst in report.worst_by_ratio:
        yield "Worst ratio", "", f"{worst.ratio.brief}, {_route(worst)}"


def the_graph(study: Study) -> Iterator[Row]:
    adjacency, table = study.graph.adjacency, lengths(study.instance.distances)
    printed = np.array([row.split() for row in study.printed["adjacency"]]) == "1"
    yield "Subject", "Printed", "Computed"
    yield (
        "The adjacency matrix",
        f"The table at threshold {study.printed['threshold']}",
        f"{np.count_nonzero(printed == adjacency)} of {printed.size} entries agree",
    )
    methods = study.printed["methods"].values()
    called = {tuple(sorted(study.sites(pair))) for method in methods for pair in method["missing"]}
    present = [study.named(pair, "–") for pair in sorted(called) if adjacency[pair]]
    yield (
        "Edges called missing",
        f"{len(called)} pairs",
        f"{len(called) - len(present)} are missing; present: {', '.join(present) or 'none'}",
    )
    kinds: Counter[tuple[int, bool]] = Counter()  # triples, by their edges and if they violate
    for triple in combinations(range(len(table)), 3):
        a, b, c = sorted(table[i][j] for i, j in combinations(triple, 2))
        kinds[sum(bool(adjacency[pair]) for pair in combinations(triple, 2)), c > a + b] += 1
    yield (
        "A triple with just two edges",
        "Is a violation",
        f"{kinds[2, False]} of the {kinds[2, False] + kinds[2, True]} obey the inequality, "
        f"and {kinds[3, True]} violations have all three edges",
    )


def the_clusterings(study: Study) -> Iterator[Row]:
    yield "Method", "Printed clusters", "Violating triples inside", "Missing edges inside"
    for method, printed in study.printed["methods"].items():
        labels = {name: x for x, names in enumerate(printed["clusters"]) for name in names}
        inside = check_metric(study.instance, labels, threshold=study.printed["threshold"]).clusters
        triples = sum(c.violating_triples for c in inside)
        missing = sum(c.missing_edges or 0 for c in inside)
        yield method, study.braces(study.sets(printed["clusters"])), str(triples), str(missing)


def the_methods(study: Study) -> Iterator[Row]:
    yield "Setting of `corecheck cluster`", "Reproduced", "Computed clusters"
    for method, printed in study.printed["methods"].items():
        for setting in printed["try"]:
            wanted = study.sets(printed["clusters"])
            runs = (_run(study, method, setting, seed) for seed in range(SEEDS))
            seed = next(
                (s for s, run in enumerate(runs) if study.sets(run.clustering) == wanted), 0
            )
            found = _run(study, method, setting, seed)
            clusters = study.sets(found.clustering)
            flags = {"method": method, **setting, **({"seed": seed} if seed else {})}
            words = (
                f"--{key.replace('_', '-')} {x}".removesuffix(" True") for key, x in flags.items()
            )
            noise = f"; noise: {', '.join(found.noise)}" if found.noise else ""
            verdict = "Yes" if clusters == wanted else "No"
            yield f"`{' '.join(words)}`", verdict, study.braces(clusters) + noise


def the_medoids(study: Study) -> Iterator[Row]:
    printed = study.sets(study.printed["methods"]["k-medoids"]["clusters"])
    yield "Distances", "Cost of the printed clusters", "Least cost", "Every optimum"
    for title, instance in (
        ("The table", study.instance),
        ("Euclidean, between adjacency rows", rows_as_points(study.instance, study.graph)),
    ):
        table = lengths(instance.distances)
        least, optima = optimal_clusterings(table, len(printed))
        each = sorted(study.braces(x) + (" (printed)" if x == printed else "") for x in optima)
        yield title, Real(medoids_cost(table, printed)).brief, Real(least).brief, "; ".join(each)


def the_density(study: Study) -> Iterator[Row]:
    setting = study.printed["methods"]["dengraph"]["try"][0]
    near = threshold_graph(study.instance, setting["epsilon"]).adjacency
    is_core, labels = (
        near.sum(axis=1) >= setting["min_points"],
        _run(study, "dengraph", setting).labels,
    )
    yield "Nodes", "Kind", "Core nodes within epsilon", "Clusters that they are in"
    yield study.named(np.flatnonzero(is_core)), "core", "", ""
    for site in np.flatnonzero(~is_core).tolist():
        cores = np.flatnonzero(near[site] & is_core)
        kind = "border" if len(cores) else "noise"
        yield study.named([site]), kind, study.named(cores), str(len(set(labels[cores])))


SECTIONS = {
    "The table": the_table,
    "The threshold graph": the_graph,
    "The printed clusterings": the_clusterings,
    "The methods, run again": the_methods,
    "k-medoids, by enumeration": the_medoids,
    "The nodes of DENGRAPH": the_density,
}


def markdown(study: Study) -> str:
    parts = []
    for title, section in SECTIONS.items():
        header, *rows = section(study)
        lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
        parts += [f"## {title}", "\n".join(lines)]
    return "\n\n".join(parts)


def _run(study: Study, method: str, setting: Mapping[str, Any], seed: int = 0) -> Clustering:
    threshold = study.printed["threshold"]
    return cast(
        Clustering, cluster(study.instance, method, seed=seed, threshold=threshold, **setting)
    )


def _route(violation: Violation) -> str:
    return f"{'–'.join(violation.ends)} via {violation.via}"


if __name__ == "__main__":
    print(markdown(Study.read(PRINTED)))
