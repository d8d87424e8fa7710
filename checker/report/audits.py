"""The members of an audit's coalition, and what each of them gains."""

from dataclasses import dataclass
from functools import cached_property

from checker.exact import Real
from checker.report.quantities import Quantity
from checker.report.subject import Subject


@dataclass(frozen=True)
class Member:
    site: int
    cluster: str  # its label
    old: Quantity
    new: Quantity

    @cached_property
    def gain(self) -> Real:
        return self.old.over(self.new)


def members(subject: Subject) -> list[Member]:
    """The least gain first. The verifier has recomputed each loss that the certificate states."""
    space, stated = subject.space, subject.document["lower"]["gains"]
    labelled = zip(subject.labels, subject.clusters, strict=True)
    label = {site: own for own, cluster in labelled for site in cluster}

    def loss(site: int, which: str) -> Quantity:
        return subject.quantity(space.field.exact(stated[space.names[site]][which][0], "a loss"))

    found = (Member(i, label[i], loss(i, "old"), loss(i, "new")) for i in subject.coalition)
    return sorted(found, key=lambda member: member.gain.value)


def fjr_losses(members: list[Member]) -> tuple[Quantity, Quantity]:
    """The least old loss, and the largest new one."""
    least = min((member.old for member in members), key=lambda loss: loss.value)
    return least, max((member.new for member in members), key=lambda loss: loss.value)
