"""The members of an audit's coalition, and what each of them gains."""

from dataclasses import dataclass

from checker.exact import Real, gain
from checker.report.quantities import Quantity
from checker.report.subject import Subject


@dataclass(frozen=True)
class Member:
    site: int
    cluster: str  # its label
    old: Quantity
    new: Quantity
    gain: Real


@dataclass(frozen=True)
class Gains:
    members: list[Member]  # the least gain first
    least_old: Quantity
    largest_new: Quantity
    fjr: Real


def gains(subject: Subject) -> Gains:
    """From the losses that the certificate states, each of which the verifier has recomputed."""
    space, stated = subject.space, subject.document["lower"]["gains"]
    labelled = zip(subject.labels, subject.clusters, strict=True)
    label = {site: own for own, cluster in labelled for site in cluster}
    members = []
    for site in subject.coalition:
        old, new = (
            subject.quantity(space.field.exact(stated[space.names[site]][loss][0], "a loss"))
            for loss in ("old", "new")
        )
        members.append(Member(site, label[site], old, new, _ratio(old, new)))
    members.sort(key=lambda member: member.gain.value)
    least = min((member.old for member in members), key=lambda loss: loss.value)
    largest = max((member.new for member in members), key=lambda loss: loss.value)
    return Gains(members, least, largest, _ratio(least, largest))


def _ratio(old: Quantity, new: Quantity) -> Real:
    return Real(gain(old.value, new.value), old.squared)
