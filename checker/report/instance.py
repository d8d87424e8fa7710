"""The instance, as a paper gives it: its sites in a sentence, and a table of distances."""

from dataclasses import dataclass
from itertools import combinations
from statistics import median_low

from gmpy2 import mpq

from checker.exact import Real
from checker.instance.distances import groups_of
from checker.report import latex, tables
from checker.report.prose import Prose, joined, prose, say, series
from checker.report.subject import Subject
from checker.report.typeset import Math, bracketed, distance, expression, listed, name, symbols
from checker.words import counted

WIDTH = 78  # digits of a table that fit on a line of the article class
SIGNIFICANT = 4  # digits of a decimal in the table


@dataclass(frozen=True)
class Block:
    """Some columns of the table."""

    columns: list[Math]
    rows: list[tuple[Math, list[Math | str]]]


def description(subject: Subject) -> Prose:
    space = subject.space
    sites = range(len(space.names))
    if len(sites) > tables.MAX_SITES:
        count = counted(len(sites), "site")
        return say("It has {} agents at {}, as the certificate lists.", subject.size(sites), count)
    names = list(map(name, space.names))
    sizes = (
        say(
            "{} at {}{}",
            subject.size(own[:1]),
            "each of " * (len(own) > 1),
            series(names[i] for i in own),
        )
        for own in groups_of(subject.size([site]) for site in sites)
    )
    start = say("For $k = ${} it", symbols(str(space.k))) if subject.verdict.claim.every_k else "It"
    total = say("$n = ${}", subject.size(sites))
    sentences = [say("{} has {} agents, who sit at sites: {}.", start, total, joined(sizes, "; "))]
    for site, group in subject.twins.items():
        sentences.append(say("The site {} stands for {}.", name(site), series(map(name, group))))
    if points := tables.coordinates(subject):
        placed = (
            prose(site, symbols(" = "), bracketed(listed(x.exact or x.brief for x in point)))
            for site, point in zip(names, points, strict=True)
        )
        sentences.append(say("They are the points {}.", series(placed)))
    if space.squared and any(x.exact is None for point in points for x in point):
        sentences.append(_exact_distances(subject))
    if len(sites) > 1:
        sentences.append(_caption(subject))
    return joined(sentences)


def _exact_distances(subject: Subject) -> Prose:
    """What fixes the points whose coordinates are too long to print."""
    space = subject.space
    exact = [
        prose(distance(subject.site(i), subject.site(j)), symbols(" = "), short)
        for i, j in combinations(range(len(space.names)), 2)
        if (short := subject.distance(i, j).short) and "√" not in short.text
    ]
    among = say(", with {}", series(exact)) if exact else ""
    return say("The certificate has them exactly{}.", among)


def _caption(subject: Subject) -> Prose:
    space = subject.space
    if space.squared:
        power = _scale(subject)
        unit = say(" in units of {}", expression(f"10^{power}")) if power else ""
        return say(
            "The table has their distances{}, rounded down; near ties need more digits.", unit
        )
    sentences = [say("The table has their distances")]
    if not _is_exact(subject):
        sentences.append(say(", rounded down from the certificate's exact values"))
    elif _needs_decimals(subject):
        sentences.append(say(", exactly below its diagonal and rounded down above it"))
    if (outlier := _outlier(subject)) is not None:
        far, length = subject.site(outlier), subject.distance(outlier, 0)
        sentences.append(say("; {} is at distance {} from all others", far, length.brief))
    is_metric = subject.verdict.claim.pseudometric
    return prose(*sentences, ".", " They obey the triangle inequality." * is_metric)


def _keys(subject: Subject) -> list[int]:
    row, count = subject.space.geometry.row, len(subject.space.names)
    return sorted(row(i)[j] for i, j in combinations(range(count), 2))


def _is_exact(subject: Subject) -> bool:
    """Whether the table gives exact distances, which it does if each is short enough to print."""
    return not subject.space.squared and all(subject.length(key).exact for key in _keys(subject))


def _needs_decimals(subject: Subject) -> bool:
    """Whether some exact distance cannot be compared with the others at sight."""
    return not all(subject.length(key).is_decimal for key in _keys(subject))


def _outlier(subject: Subject) -> int | None:
    """The last site, if it is equally far from all others, and so needs no row."""
    last = len(subject.space.names) - 1
    is_even = last > 2 and len(set(subject.space.geometry.row(last)[:last])) == 1
    return last if is_even and not subject.space.squared else None


def _scale(subject: Subject) -> int:
    """The power of ten that leaves most distances between points one digit before the point."""
    median = subject.length(median_low(_keys(subject)))
    digits = median.real.enclosure(1)[0].index(".")
    return digits - 1 if digits > 2 and subject.space.squared else 0


def distance_table(subject: Subject) -> list[Block]:
    """The table, cut into blocks of columns that fit the page."""
    space = subject.space
    if not 1 < len(space.names) <= tables.MAX_SITES:
        return []
    sites = [site for site in range(len(space.names)) if site != _outlier(subject)]
    names = list(map(name, space.names))
    unit, is_exact = 10 ** _scale(subject), _is_exact(subject)
    is_square = is_exact and _needs_decimals(subject)

    def cell(i: int, j: int) -> Math | None:
        length = subject.distance(i, j)
        if i > j and is_exact:
            return length.exact
        if i > j or (i < j and is_square):
            return _rounded(Real(length.value / mpq(unit**2), space.squared))
        return None

    columns = {j: {i: own for i in sites if (own := cell(i, j))} for j in sites}
    groups: list[list[int]] = []
    room = 0
    for j in filter(columns.__getitem__, sites):
        needed = 1 + max(map(_width, [names[j], *columns[j].values()]))
        if needed > room:
            groups.append([])
            room = WIDTH - max(map(_width, names))
        groups[-1].append(j)
        room -= needed
    return [
        Block(
            [names[j] for j in group],
            [
                (names[i], [columns[j].get(i, "") for j in group])
                for i in sites
                if any(i in columns[j] for j in group)
            ],
        )
        for group in groups
    ]


def _rounded(length: Real) -> Math:
    whole, _, places = length.enclosure(SIGNIFICANT - 1)[0].partition(".")
    if whole != "0":
        places = places[: max(SIGNIFICANT - len(whole), 0)]
    return symbols(f"{whole}.{places}".rstrip("."))


def _width(cell: Math) -> int:
    """In digits. Signs are wider, and a character that LaTeX lacks is printed as its code point."""
    signs, lacking = sum(map(cell.text.count, "+−·√")), cell.tex.count(latex.LACKING)
    return len(cell.text.replace("^", "")) + signs + lacking * len("[U+0000]")
