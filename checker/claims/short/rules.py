"""The single steps of a short proof. Each rule gives the new facts that it can deduce.

A fact of None is a contradiction. Where no reason is given, a coalition would block otherwise.
"""

from collections.abc import Iterator

from checker.bitsets import as_set
from checker.claims.short.argument import (
    Apart,
    Fact,
    FarMate,
    LosesAtLeast,
    LosesLess,
    Pigeonhole,
    Sites,
    Together,
)
from checker.claims.short.knowledge import Knowledge

Finding = tuple[Fact | None, Pigeonhole | FarMate | None]


def last_member_refuses(known: Knowledge) -> Iterator[Finding]:
    """If all members of a coalition but one would gain, that one loses too little to gain."""
    if known.blocking():
        yield None, None
    problem, once, twice = known.problem, 0, 0
    for coalitions in known.refused:
        twice |= once & coalitions
        once |= coalitions
    for i, coalitions in zip(problem.sites, known.refused, strict=True):
        if alone := coalitions & ~twice:
            loss = next(loss for loss, own in problem.refused[i].items() if alone & ~own)
            if problem.far[i][loss] & ~known.apart[i]:
                yield LosesLess(i, loss), None


def apart_or_blocked(known: Knowledge) -> Iterator[Finding]:
    """Two sites are apart if a coalition would block with them together."""
    for i, j in known.open_pairs():
        if known.blocking(known.mates[i] | known.mates[j]):
            yield Apart(i, j), None


def far_mate(known: Knowledge) -> Iterator[Finding]:
    """A site that loses much is with a site that is far from it."""
    problem = known.problem
    for i in problem.sites:
        far = problem.far[i][known.least[i]]
        if not far & known.mates[i]:
            groups = {known.mates[j]: j for j in problem.listed(far & ~known.apart[i])}
            options = tuple(groups.values())
            for fact in _with_one_of(known, i, options):
                yield fact, FarMate(i, known.least[i], options)


def pigeonhole(known: Knowledge) -> Iterator[Finding]:
    """If k sites are pairwise apart, then every site is with one of them."""
    listed, representatives = known.problem.listed, known.representatives()
    facts: dict[tuple[int, Sites], list[Fact | None]] = {}
    for separate in known.separate_sites(representatives, known.problem.k):
        chosen = as_set(separate)
        for i in listed(representatives & ~chosen):
            options = listed(chosen & ~known.apart[i])
            if (i, options) not in facts:
                facts[i, options] = list(_with_one_of(known, i, options))
            for fact in facts[i, options]:
                yield fact, Pigeonhole(i, separate, options)


def _with_one_of(known: Knowledge, site: int, options: Sites) -> Iterator[Fact | None]:
    if len(options) < 2:
        yield Together(site, *options) if options else None
        return
    for i in known.problem.listed(known.mates[site]):
        loss = min([known.problem.loss(i, known.mates[option]) for option in options])
        if loss > known.least[i]:
            yield LosesAtLeast(i, loss)


RULES = last_member_refuses, apart_or_blocked, far_mate, pigeonhole  # the quickest first


def next_facts(known: Knowledge) -> list[Fact | None]:
    """What the quickest rule that finds anything finds."""
    findings = ([fact for fact, _ in rule(known)] for rule in RULES)
    return next(filter(None, findings), [])
