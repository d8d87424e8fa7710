"""Match labels with the agents of each site, without ever listing a heavy site's agents."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from checker.errors import InputError
from checker.instance import Instance
from checker.readers.cells import integers
from checker.readers.labelfiles import Written, counts_rows, escaped, names_most
from checker.readers.sheet import name_of, numbered, shown
from checker.words import counted

_MEMBERS = re.compile(r"(.+):([0-9]{1,16})(?:\.\.([0-9]{1,16}))?")


@dataclass(frozen=True, order=True)
class Run:
    """The agents `first` to `last` of a site, counted from 1, have this label."""

    first: int
    last: int
    label: str

    @property
    def size(self) -> int:
        return self.last - self.first + 1


def match(
    written: Written, labels: Sequence[str], instance: Instance
) -> tuple[list[list[Run]], list[str]]:
    """Each site's runs, and what had to be assumed."""
    names = written.names
    if names is None:
        return _in_order(labels, instance), []
    unnamed = list(instance.names) == numbered(len(instance.names))
    if sorted(names) != sorted(instance.names):
        # Row numbers, or the index of a series, that are not the agents' names.
        rows = counts_rows(names)
        if written.indexed and (rows or unnamed):
            return _in_order(labels, instance), []
        slip = rows and not counts_rows(instance.names) and names_most(names, set(instance.names))
        if rows and not slip and len(names) in (len(instance.names), instance.agents):
            note = "The labels come with row numbers, and are taken in the agents' order."
            return _in_order(labels, instance), [note]
    elif written.indexed and list(names) != list(instance.names):
        if unnamed or integers(names) == list(range(len(names))):
            raise InputError(
                "the labels could go by position or by their index, which holds the agents' "
                "numbers in another order; pass labels.to_numpy() or labels.to_dict()"
            )
        return _by_name(written, names, labels, instance), ["The labels go by their index."]
    return _by_name(written, names, labels, instance), []


def _in_order(labels: Sequence[str], instance: Instance) -> list[list[Run]]:
    sites = len(instance.names)
    if len(labels) == sites:
        return [[Run(1, w, label)] for w, label in zip(instance.weights, labels, strict=True)]
    if len(labels) != instance.agents:
        where = f" at {counted(sites, 'site')}" if sites != instance.agents else ""
        extra = len(labels) - 1 in (sites, instance.agents)
        raise InputError(
            f"{counted(len(labels), 'label')} cannot be matched with "
            f"{counted(instance.agents, 'agent')}{where}"
            + ("; if the first is a header, make it the word 'label'" if extra else "")
        )
    remaining, found = iter(labels), []
    for weight in instance.weights:
        runs: list[Run] = []
        for label, same in groupby(islice(remaining, weight)):
            done = runs[-1].last if runs else 0
            runs.append(Run(done + 1, done + len(list(same)), label))
        found.append(runs)
    return found


def _by_name(
    written: Written, names: Sequence[str], labels: Sequence[str], instance: Instance
) -> list[list[Run]]:
    site_of = _lookup(instance.names, names)
    found: list[list[Run]] = [[] for _ in instance.names]
    for i, (name, label) in enumerate(zip(names, labels, strict=True)):
        members = _MEMBERS.fullmatch(name)
        if (site := site_of(name)) is not None:
            run = Run(1, instance.weights[site], label)
        elif members and (site := site_of(members[1])) is not None:
            run = Run(int(members[2]), int(members[3] or members[2]), label)
            if not 1 <= run.first <= run.last <= instance.weights[site]:
                agents = counted(instance.weights[site], "agent")
                raise InputError(
                    f"{written.place(i)}: there is no {name}; {members[1]} has {agents}"
                )
        else:
            raise InputError(f"{written.place(i)}: no agent is named {shown(name)}")
        found[site].append(run)
    for name, weight, runs in zip(instance.names, instance.weights, found, strict=True):
        runs.sort()
        done = 0
        for run in [*runs, Run(weight + 1, weight + 1, "")]:
            if run.first != done + 1:
                agent = f"{name}:{min(run.first, done + 1)}" if weight > 1 and runs else name
                fault = "is repeated" if run.first <= done else "has no label"
                raise InputError(f"the agent {shown(agent)} {fault}")
            done = run.last
    return found


def _lookup(sites: Sequence[str], given: Sequence[str]) -> Callable[[str], int | None]:
    """Names as they are, as `write_labels` escapes them, or with accents encoded otherwise."""
    tables = [{spell(name): i for i, name in enumerate(sites)} for spell in (str, escaped)]
    if set(given) <= tables[1].keys():
        tables.reverse()
    loose = {_loosely(name): i for i, name in enumerate(sites)}

    def site_of(name: str) -> int | None:
        found = tables[0].get(name, tables[1].get(name))
        return loose.get(_loosely(name)) if found is None and len(loose) == len(sites) else found

    return site_of


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFC", name_of(name))


def part_name(site: str, runs: Sequence[Run]) -> str:
    """Such as G1:2, G1:1..3 or G1:1+3..5."""
    spans: list[tuple[int, int]] = []
    for run in runs:
        joined = spans and spans[-1][1] + 1 == run.first
        spans.append((spans.pop()[0] if joined else run.first, run.last))
    words = [f"{first}..{last}" if last > first else str(first) for first, last in spans[:5]]
    return f"{site}:{'+'.join(words)}{'+...' if spans[5:] else ''}"
