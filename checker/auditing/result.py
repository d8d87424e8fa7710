"""The audit of a clustering, as its reader gets it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from checker.auditing.bounds import Bounds
from checker.auditing.problem import Notion
from checker.exact import Alpha, Real, gain
from checker.instance import Instance


@dataclass(frozen=True)
class Member:
    """A site of the coalition, with its loss in the clustering and in the coalition."""

    name: str
    agents: int
    before: Real
    after: Real
    gain: Real

    def to_json(self) -> dict[str, object]:
        before, after = self.before.to_json(), self.after.to_json()
        return {"name": self.name, "agents": self.agents, "before": before, "after": after}


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """The clustering is in the α-core, or is α-FJR, exactly when α is at least `alpha`."""

    instance: Instance
    clusters: Sequence[Sequence[int]]
    k: int
    notion: Notion
    notes: tuple[str, ...]
    twins: Sequence[Sequence[int]]  # the sites that each site of the evidence stands for
    evidence: Bounds

    @cached_property
    def alpha(self) -> Alpha:
        return self.evidence.alpha

    @property
    def status(self) -> str:
        """Either "exact", or "bounded" if the work was stopped first."""
        return self.alpha.status

    @property
    def quota(self) -> int:
        return self.instance.quota(self.k)

    @property
    def clustering(self) -> list[list[str]]:
        return [[self.instance.names[site] for site in cluster] for cluster in self.clusters]

    @cached_property
    def members(self) -> tuple[Member, ...]:
        """The coalition that attains the lower bound; empty when nobody is known to gain."""
        if (found := self.evidence.coalition) is None:
            return ()
        names, weights, squared = self.instance.names, self.instance.weights, self.evidence.squared
        members = {}
        for merged, old, new in zip(found.members, found.before, found.after, strict=True):
            figures = [Real(figure, squared) for figure in (old, new, gain(old, new))]
            for site in self.twins[merged]:
                members[site] = Member(names[site], weights[site], *figures)
        return tuple(members[site] for site in sorted(members))

    @property
    def coalition(self) -> list[str] | None:
        return [member.name for member in self.members] or None

    def to_json(self) -> dict[str, object]:
        return {
            "status": self.status,
            "notion": self.notion,
            "alpha": self.alpha.to_json(),
            "agents": self.instance.agents,
            "k": self.k,
            "quota": self.quota,
            "clustering": self.clustering,
            "coalition": self.coalition,
            "members": [member.to_json() for member in self.members],
            "notes": list(self.notes),
        }

    def __float__(self) -> float:
        return float(self.alpha)

    def __repr__(self) -> str:
        return f"<Audit: {self.notion} α {self.alpha}, at k = {self.k} and quota {self.quota}>"
