"""Whatever the input, a sound instance or an input error. CORECHECK_FUZZ scales the tries."""

import os
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from checker import InputError, load
from checker.exact import to_float
from checker.instance import Table
from checker.readers import read_labels

fuzz = settings(
    max_examples=int(os.environ.get("CORECHECK_FUZZ", "5000")) // 20,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

ODD = [
    "-",
    "NA",
    "nan",
    "-1",
    "-0",
    "-1e-16",
    "1e-20",
    "1e400",
    "1e-400",
    "1e99999",
    "1.0000000000000001",
    "1,5",
    "1.234",
    '"1,234"',
    "1/3",
    "1/0",
    "sqrt(2)",
    "-sqrt(3)",
    "sqrt(-1)",
    "2^(1/5)",
    "2^1/5",
    "9^9^9",
    "(1)",
    ".",
    "e",
    "+",
    "x",
    "a",
    "b",
    "a:1",
    "a:1..3",
    "id",
    "name",
    "label",
    "source",
    "target",
    "#",
    '"',
    '""',
    "{}",
    "\uff10",
    "٣",
    "²",
    "∞",
    "sep=;",
    "Total",
    "1e+",
    "1.2.3",
]
CELLS = st.sampled_from(["0", "1", "2", "0.5", ""]) | st.sampled_from(ODD) | st.text(max_size=3)
OBJECTS = (
    CELLS
    | st.floats()
    | st.integers()
    | st.sampled_from([None, pd.NA, True, Fraction(1, 3), Decimal("sNaN"), 10**5000, 1j, (1,), b""])
    | st.just(np.arange(2))
)
OPTIONS = st.fixed_dictionaries(
    {"kind": st.sampled_from([None, None, "table", "points", "graph"])},
    optional={"header": st.booleans(), "decimal": st.sampled_from(".,")},
) | st.fixed_dictionaries(
    {}, optional={"columns": CELLS, "names": CELLS, "standardize": st.booleans()}
)
SEEDS = [
    ",a,b,c|a,0,1,2|b,1,0,1|c,2,1,0",
    "0,1,2|1,0,1|2,1,0",
    "a|b,1|c,2,1",
    "0,1,2|,0,1|,,0",
    "id,x,y|a,0,1|b,2,0.5|c,1,1|d,0,0",
    "a,b,1|b,c,2|c,d,1|d,a,1",
    "name,label|a,0|b,1",
    "0|1|0|1",
]


@st.composite
def grids(draw, cells):
    """A well-formed grid with a few cells changed, or any small grid."""
    if draw(st.integers(0, 3)) == 0:
        return draw(st.lists(st.lists(cells, max_size=4), max_size=4))
    rows = [line.split(",") for line in draw(st.sampled_from(SEEDS)).split("|")]
    for i, j, cell, mirrored in draw(
        st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), cells, st.booleans()), max_size=3)
    ):
        for a, b in {(i, j), (j, i) if mirrored else (i, j)}:
            rows[a % len(rows)][b : b + 1] = [cell]
    return rows


TEXTS = st.builds(
    lambda rows, delimiter: "\n".join(map(delimiter.join, rows)).encode(),
    grids(CELLS),
    st.sampled_from(",,;\t "),
)


def check(source, options):
    try:
        instance = load(source, **options)
    except InputError:
        return
    assert all(note.isprintable() for note in instance.notes)
    distances, value_of = instance.distances, {}
    assert len(distances) == len(instance.names)
    for (i, j), estimate in np.ndenumerate(distances.estimates()):
        exact = distances.exact(i, j)
        assert exact == distances.exact(j, i) and exact >= 0 and (i != j or exact == 0)
        if isinstance(distances, Table):
            assert estimate == to_float(exact)
            assert not distances.faithful or value_of.setdefault(estimate, exact) == exact


@fuzz
@given(TEXTS | TEXTS | st.binary(max_size=30), OPTIONS)
def test_files(tmp_path_factory, content, options):
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    path.write_bytes(content)
    check(path, options)


@fuzz
@given(grids(OBJECTS), OPTIONS, st.booleans())
def test_lists_and_frames(rows, options, framed):
    series = [pd.Series(row, dtype=object) for row in rows]
    check(pd.DataFrame(series, dtype=object) if framed else rows, options)


@fuzz
@given(
    arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0, max_side=3)),
    OPTIONS,
    st.lists(st.tuples(st.integers(0, 130), st.integers(0, 255)), max_size=1),
)
def test_npy_files(tmp_path_factory, array, options, damage):
    path = tmp_path_factory.getbasetemp() / "fuzz.npy"
    np.save(path, array)
    content = bytearray(path.read_bytes())
    for position, byte in damage:
        content[position % len(content)] = byte
    path.write_bytes(content)
    check(path, options)


@fuzz
@given(
    TEXTS | st.lists(OBJECTS, max_size=4) | st.dictionaries(CELLS, OBJECTS, max_size=3),
    st.sampled_from([None, "singletons", "cluster", "drop"]),
)
def test_labels(tmp_path_factory, source, noise):
    instance = replace(load([[0], [1]]), names=["a", "b"], weights=[3, 1])
    if isinstance(source, bytes):
        content, source = source, tmp_path_factory.getbasetemp() / "fuzz.txt"
        source.write_bytes(content)
    with suppress(InputError):
        labelling = read_labels(source, instance, noise=noise)
        assert len(labelling.labels) == len(labelling.instance.names)
        assert labelling.instance.agents == 4 or noise == "drop"
