import re

import pytest
from gmpy2 import mpq

from checker.errors import InputError
from checker.exact import Scope
from checker.instance import read_instance
from tests.support import bundled


@pytest.fixture
def read(tmp_path):
    def run(text, **settings):
        (tmp_path / "mine.toml").write_bytes(text.encode())
        return read_instance(tmp_path / "mine.toml", settings)

    return run


def distance(instance, first, second):
    return instance.distances.exact(instance.names.index(first), instance.names.index(second))


@pytest.mark.parametrize(
    ("pair", "length"),
    [("ac", "2^(1/5) + 2^(2/5)"), ("bc", "2^(3/5) + 2^(4/5)"), ("aw", "2 + 2*2^(1/5)")],
)
def test_the_paths_that_the_paper_uses(pair, length):
    assert distance(bundled("five-cycle"), *pair) == Scope().evaluate(length)


def test_settings_choose_the_size_and_the_constants():
    instance = bundled("five-cycle", q=1_000_000, M="sqrt(99)")
    assert (instance.agents, instance.q_from) == (3_000_000, None)
    assert distance(instance, "a", "w") == Scope().evaluate("3*sqrt(11)")
    assert "G2" not in bundled("five-cycle", q=2).names


def test_a_decimal_means_what_is_written(read):
    instance = read("[distances]\na.b = 0.1\nb.c = 0.7\nc.d = 1_000.000000000000000000001")
    assert distance(instance, "a", "c") == mpq(8, 10)
    assert distance(instance, "c", "d") == 1000 + mpq(1, 10**21)


def test_a_listed_distance_stands_beside_a_shorter_path(read):
    assert distance(read("[distances]\na = {b = 1, c = 5}\nb.c = 1\nc.d = 1"), "a", "c") == 5


def test_windows_files_and_accents(read):
    instance = read('\ufeff[distances]\r\n"Zoë" = [0, 2]\r\nb = [2, 0]\r\n')
    assert distance(instance, "Zoë", "b") == 2


def test_free_text_may_be_empty_or_hold_invisible_marks(read):
    instance = read('title = ""\nnote = ["a\u200bb\u200dc", ""]\n[distances]\na.b = 1')
    assert (instance.title, instance.notes) == ("", ("ab\u200dc",))


def test_a_name_may_hold_a_joiner(read):
    assert read('[distances]\n"a\u200cb".c = 1').names == ["a\u200cb", "c"]


def test_a_full_table_of_square_roots_is_held_as_squares(read):
    primes = iter([2, 3, 5, 7, 11, 13, 17, 19, 23, 29])
    cells = [f's{i}.s{j} = "sqrt({next(primes)})"' for i in range(5) for j in range(i)]
    instance = read("[distances]\n" + "\n".join(cells))
    assert instance.distances.squared
    assert distance(instance, "s4", "s3") == 29


def test_algebraic_points(read):
    instance = read('[points]\na = [0, 0]\nb = [1, 0]\nc = ["1/2", "sqrt(3)/2"]')
    assert {distance(instance, *pair) for pair in ("ab", "ac", "bc")} == {1}


TWO = "[distances]\na.b = 1\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[distances\n", "mine.toml: not valid TOML"),
        ("k = 2", "either [distances] or [points]"),
        ("[distance]\na.b = 1", "mine.toml: distance: unknown key; did you mean 'distances'?"),
        ("version = 2\n" + TWO, "version: this release reads version 1"),
        ("k = true\n" + TWO, "mine.toml: k: this must be a positive integer"),
        ('[distances]\na.b = "2^1/5"', "distances.a.b: cannot read '2^1/5'"),
        ("[distances]\na.b = -1", "distances.a.b: a distance cannot be negative"),
        ('[distances]\na.b = "-sqrt(2)"', "distances.a.b: a distance cannot be negative"),
        ("[distances]\na.b = nan", "distances.a.b: 'nan' is not a number"),
        ("[distances]\na.b = true", "distances.a.b: this must be a number"),
        ("[distances]\na.a = 1", "distances.a.a: the distance from a site to itself"),
        (TWO + "b.a = 2", "distances.b.a: d(a, b) is 2 here, and 1"),
        (TWO + "c.d = 1", "no path joins a and"),
        ("[distances]\na = [0, 1, 2]\nb = [1, 0]", "distances.a: this row has 3 entries for 2"),
        (TWO + "[sites]\na = 1\nB = 1", "distances.a.b: there is no site 'b'"),
        (TWO + "[sites]\na = 0\nb = 1", "sites.a: a site needs at least one agent"),
        (TWO + '[sites]\na = "q^2"\nb = 1', "sites.a: a weight is a whole number"),
        (TWO + '[sites]\na = "q/2"\nb = 1', "sites.a: a weight is a whole number"),
        (TWO + '[sites]\na = "q"\nb = 1', "sites: the weights sum to n = 1*q + 1"),
        ("q_from = 1\n" + TWO + '[sites]\na = "q - 2"\nb = 2', "sites.a: this is -1 at q = 1"),
        ("q_from = 2\n" + TWO, "q_from: no weight depends on q"),
        ('[constants]\na = "b"\nb = 1\n' + TWO, "constants.a: 'b' is not a number"),
        ("[points]\na = [0, 0]\nb = [1]", "points.b: this has 1 coordinates, and needs 2"),
        ("[points]\na = [0]\n[sites]\na = 1\nb = 1", "points: the site 'b' has no point"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_errors_name_the_file_and_the_key(read, text, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        read(text)
    assert "mine.toml" in str(caught.value)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"N": 1}, "no such constant; it has M"), ({"q": 1}, "G2 has -1"), ({"q": "2.5"}, "integer")],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        bundled("five-cycle", **settings)
