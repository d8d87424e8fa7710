"""A table or a point set, saved in any supported form, gives the clean answer or a refusal."""

import csv
import io
import os
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

from checker import InputError, load
from checker.readers.options import Question
from tests.readers.common import lower

TRIES = int(os.environ.get("CORECHECK_FUZZ", "12000")) // 10
WORDS = ["Aalen", "Bad Ems", "Zoë", "O'Neil", "Doe, J", "x1", "1A", "می\u200cرود", "Ulm", "No"]


def numbers(chance, count):
    places = chance.choice([0, 0, 1, 2])
    top = chance.choice([9, 90, 5000]) * 10**places
    return [f"{chance.randint(1, top) / 10**places:.{places}f}" for _ in range(count)]


def some_names(chance, n):
    start = chance.choice([0, 1, 101])
    run = [str(start + i) for i in range(n)]
    codes = list(map(str, chance.sample(range(100_000, 999_999), n)))
    return chance.choice([chance.sample(WORDS, n), run, chance.sample(run, n), codes])


def saved_as(chance, rows):
    """The text, as one of many programs would save these rows."""
    delimiter = chance.choice(",,;\t| ")
    # A lone column of decimal commas is, byte for byte, two columns of whole numbers.
    if delimiter in ";\t" and max(map(len, rows)) > 1 and chance.random() < 0.5:
        rows = [[cell.replace(".", ",") for cell in row] for row in rows]
    if chance.random() < 0.3:
        rows = [chance.choice([["Survey"], ["# second wave"], []]), *rows]
    if delimiter != " " and chance.random() < 0.3:
        width = max(map(len, rows))
        rows = [[*row, *[""] * (width - len(row))] for row in [*rows, []]]
    quoting = csv.QUOTE_ALL if delimiter == " " or chance.random() < 0.2 else csv.QUOTE_MINIMAL
    text, ending = io.StringIO(), chance.choice(["\n", "\r\n"])
    csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows(rows)
    return chance.choice(["", "\ufeff"]) + text.getvalue()


def a_table(chance):
    n = chance.randint(4, 9)
    pairs = list(combinations(range(n), 2))
    d = dict(zip(pairs, numbers(chance, len(pairs)), strict=True))
    d |= {(j, i): x for (i, j), x in d.items()} | {(i, i): "0" for i in range(n)}
    return d, n, some_names(chance, n)


def table_rows(chance, d, n, names):
    form = chance.choice(["square", "square", "lower", "strict", "upper", "pairs", "condensed"])
    if form in ("pairs", "condensed"):
        some = combinations(range(n), 2)
        pairs = (
            some if form == "condensed" or chance.random() < 0.5 else product(range(n), range(n))
        )
        rows = [[*[names[i], names[j]] * (form == "pairs"), d[i, j]] for i, j in pairs]
        header = ["Var1", "Var2", chance.choice(["value", "km"])][-len(rows[0]) :]
        if chance.random() < 0.5:
            rows, header = [[str(r), *row] for r, row in enumerate(rows, 1)], ["", *header]
        return [header, *rows] if chance.random() < 0.6 else rows
    ends = {"square": lambda i: n, "upper": lambda i: n, "lower": lambda i: i + 1, "strict": int}
    rows = [
        ["" if form == "upper" and j < i else d[i, j] for j in range(ends[form](i))]
        for i in range(n)
    ]
    top, left = chance.random() < 0.5, chance.random() < 0.5
    if left:
        rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
    corner = chance.choice([[""], ["town"], []]) if left else []
    return [[*corner, *names], *rows] if top else rows


def points_rows(chance, points):
    n, width = len(points), len(points[0])
    rows = list(map(list, points))
    header = chance.choice([list("abcd"), ["x", "y", "z", "t"], list("0123")])[:width]
    if chance.random() < 0.6:
        place, names = chance.choice([0, 0, width]), some_names(chance, n)
        for row, name in zip(rows, names, strict=True):
            row.insert(place, name)
        header.insert(place, chance.choice(["id", "name", "customer", "" if place == 0 else "key"]))
    return [header, *rows] if chance.random() < 0.7 else rows


def distances(instance):
    """Pairs may name the agents in another order."""
    rows = range(len(instance.names))
    return sorted(sorted(instance.distances.exact(i, j) for j in rows) for i in rows)


def readings(path, options, depth=0):
    """What is read with no help, or else with each answer to each question."""
    try:
        yield load(path, **options), options
    except Question as question:
        for answer in question.answers.values() if depth < 3 else ():
            yield from readings(path, options | answer, depth + 1)
    except InputError:
        pass


def outcome(path, is_clean):
    found = [(is_clean(instance), options) for instance, options in readings(path, {})]
    if found and not found[0][1]:
        assert found[0][0], path.read_text()
        return "read"
    return "settled by a flag" if any(right for right, _ in found) else "refused"


def test_tables(saved):
    tally = Counter()
    for seed in range(TRIES):
        chance = random.Random(seed)
        d, n, names = a_table(chance)
        clean = sorted(sorted(Fraction(d[i, j]) for j in range(n)) for i in range(n))
        path = saved(saved_as(chance, table_rows(chance, d, n, names)))
        tally[outcome(path, lambda found, clean=clean: distances(found) == clean)] += 1
    print(tally)
    assert tally["read"] > TRIES / 2 and tally["refused"] < TRIES / 20


def test_points(saved):
    tally = Counter()
    for seed in range(TRIES):
        chance = random.Random(seed)
        n, width = chance.randint(5, 10), chance.randint(2, 4)
        points = list(zip(*(numbers(chance, n) for _ in range(width)), strict=True))
        clean = [
            sum((Fraction(x) - Fraction(y)) ** 2 for x, y in zip(points[i], points[j], strict=True))
            for i in range(n)
            for j in range(i)
        ]
        path = saved(saved_as(chance, points_rows(chance, points)))
        tally[outcome(path, lambda found, clean=clean: lower(found) == clean)] += 1
    print(tally)
    assert tally["read"] > TRIES / 4 and tally["refused"] < TRIES / 20


def test_a_square_that_lost_a_row_or_a_column_gets_no_answer(saved):
    for seed in range(TRIES // 2):
        chance = random.Random(seed)
        d, n, names = a_table(chance)
        lost, rows, columns = chance.randrange(n), list(range(n)), list(range(n))
        chance.choice([rows, columns]).remove(lost)
        top, left = chance.random() < 0.5, chance.random() < 0.5
        cells = [[*[names[i]] * left, *(d[i, j] for j in columns)] for i in rows]
        path = saved(saved_as(chance, [[*[""] * left, *(names[j] for j in columns)]] * top + cells))
        assert all(options for _, options in readings(path, {})), path.read_text()
