"""Clusterings as text, such as `G1:1,b,w | G1:1 | G2,G3,a,c`. What is printed can be read back."""

import json
import re

from checker.errors import InputError
from checker.verifier.base.space import Space
from checker.verifier.base.statement import quoted
from checker.verifier.replay.patterns import Counts
from checker.words import listed

_WORD = re.compile(r'\s*(?:("(?:[^"\\]|\\.)*")(:[0-9]+)?|([^,|"]*))\s*([,|]|\Z)')
_SIZE = re.compile(r"\(\s*q\s*=\s*([0-9]{1,16})\s*\)\Z")


def spell_counts(space: Space, q: int, counts: Counts) -> str:
    def part(site: int, agents: int) -> str:
        return quoted(space.names[site]) + ("" if agents == space.weight(site, q) else f":{agents}")

    clusters = " | ".join(",".join(part(*pair) for pair in own.items()) for own in counts)
    return clusters if q == space.quota else f"{clusters} (q = {q})"


def split_words(source: str) -> tuple[list[list[tuple[str, str]]], int | None]:
    """For each cluster its (name, suffix) pairs, where only a quoted name has a suffix; and q."""
    source = source.strip()
    size = _SIZE.search(source)
    source = source[: size.start() if size else None].strip().removeprefix("{").removesuffix("}")
    clusters: list[list[tuple[str, str]]] = [[]]
    position, separator = 0, ","
    while separator:
        if (word := _WORD.match(source, position)) is None:
            raise InputError(f"the quotes do not match, from {source[position:][:30]!r}")
        in_quotes, suffix, bare, separator = word.groups(default="")
        try:
            name = json.loads(in_quotes) if in_quotes else bare.strip()
        except ValueError:
            raise InputError(f"{in_quotes} has a backslash that escapes nothing") from None
        if not name:
            raise InputError("a cluster or a name is empty; write it like 'G1,a | G2,b,w | G3,c'")
        clusters[-1].append((name, suffix))
        clusters += [[]] * (separator == "|")
        position = word.end()
    return clusters, int(size[1]) if size else None


def count_agents(space: Space, q: int, clusters: list[list[tuple[str, str]]]) -> Counts:
    """`G:2` is two agents of G, and `G` is all the others. `G:1` to `G:n` number all n of them."""
    mentions: list[list[tuple[int, int | None]]] = [[] for _ in space.names]
    for c, cluster in enumerate(clusters):
        for name, suffix in cluster:
            if name not in space.index and (part := re.fullmatch(r"(.+?)\s*(:[0-9]+)", name)):
                name, suffix = part.groups()
            if name not in space.index or len(suffix) > 17:
                sites = listed(list(map(quoted, space.names)), 20)
                raise InputError(f"there is no site {name + suffix!r}; the sites are {sites}")
            mentions[space.index[name]].append((c, int(suffix[1:]) if suffix else None))
    counts: Counts = [{} for _ in clusters]
    for site, own in enumerate(mentions):
        name, weight = space.names[site], space.weight(site, q)
        stated = [n for _, n in own if n is not None]
        if not own:
            raise InputError(f"{name} is in no cluster")
        if len(stated) == weight and sorted(stated) == list(range(1, weight + 1)):
            own, stated = [(c, n and 1) for c, n in own], [1] * weight
        sizes = [weight - sum(stated) if n is None else n for _, n in own]
        if sum(sizes) != weight or min(sizes) < 1:
            agents = f"{weight} agent{'s' * (weight > 1)}"
            raise InputError(f"{name} has {agents} at q = {q}, and each must be in one cluster")
        for (c, _), size in zip(own, sizes, strict=True):
            counts[c][site] = counts[c].get(site, 0) + size
    return counts
