"""Match labels with the agents of each site, without ever listing a heavy site's agents."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from checker.errors import InputError
from checker.instance import Instance
from checker.readers.cells import counts_rows, rough_size, shown
from checker.readers.labelfiles import Written, escaped, loosely
from checker.readers.options import Match, Question
from checker.readers.sheet import Sheet, numbered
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
    written: Written,
    labels: Sequence[str],
    instance: Instance,
    how: Match | None,
    data: Sheet | None,
) -> list[list[Run]]:
    """Each site's runs. The sites were the rows of `data`.

    Labels go by their names, or by position if they have none or only row numbers. An index that
    holds the sites' in another order is asked about if either of the two merely counts the rows.
    """
    keys, sites, index = written.names, list(instance.names), data and data.names
    if how is None and written.beside and data and (keys is None or counts_rows(keys)):
        _require_same_order(written.beside, data)
    if keys is None or how == "position" or keys == sites or (written.indexed and keys == index):
        return _in_order(labels, instance)
    unnamed, from_0 = sites == numbered(len(sites)), [str(i) for i in range(len(sites))]
    known = [index or (), sites, from_0] if written.indexed else [sites, *[from_0] * unnamed]
    if same := next((order for order in known if sorted(order) == sorted(set(keys))), None):
        if (
            written.indexed
            and (counts_rows(keys) or counts_rows(same))
            and keys != same
            and not how
        ):
            raise Question(
                "the labels' index has the same numbers as the rows, in another order",
                {"to go by the index": {"match": "names"}, "to ignore it": {"match": "position"}},
            )
        site = dict(zip(same, sites, strict=True))
        return _by_name(written, [site[key] for key in keys], labels, instance)
    partly_names = not (written.indexed or counts_rows(sites) or set(keys).isdisjoint(sites))
    is_series = written.indexed and written.lines is None  # taken as scikit-learn takes it
    if how is None and ((counts_rows(keys) and not partly_names) or (is_series and unnamed)):
        return _in_order(labels, instance)
    if written.indexed and how is None and set(keys).isdisjoint(sites):
        raise Question("the labels' index names no agent", {"to ignore it": {"match": "position"}})
    return _by_name(written, keys, labels, instance)


def _require_same_order(beside: Sheet, data: Sheet) -> None:
    """Labels that were saved with the data and then sorted no longer go by position."""
    for heading in {*(beside.header or ())} & {*(data.header or ())}:
        one, other = (
            list(map(rough_size, x.cells[:, [*(x.header or ())].index(heading)]))
            for x in (beside, data)
        )
        if one != other and sorted(one) == sorted(other):
            raise Question(
                f"the column {shown(heading)} is in one order here, and in another in the data",
                {"if the labels are in the data's order all the same": {"match": "position"}},
            )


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
            + ("; if the first is a header, make it a word" if extra else "")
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
    """Names as they are, as `labels_text` escapes them, or with accents encoded otherwise."""
    tables = [{spell(name): i for i, name in enumerate(sites)} for spell in (str, escaped)]
    exact = tables[0] | tables[1] if set(given) <= tables[1].keys() else tables[1] | tables[0]
    loose = {loosely(name): i for i, name in enumerate(sites)}
    return lambda name: exact.get(
        name, loose.get(loosely(name)) if len(loose) == len(sites) else None
    )


def part_name(site: str, runs: Sequence[Run]) -> str:
    """Such as G1:2, G1:1..3 or G1:1+3..5."""
    spans: list[tuple[int, int]] = []
    for run in runs:
        joined = spans and spans[-1][1] + 1 == run.first
        spans.append((spans.pop()[0] if joined else run.first, run.last))
    words = [f"{first}..{last}" if last > first else str(first) for first, last in spans[:5]]
    return f"{site}:{'+'.join(words)}{'+...' if spans[5:] else ''}"
