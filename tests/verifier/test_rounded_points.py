"""Rounded points give the answers of the exact points, even for near ties."""

import random

import pytest

from checker.verifier.maxloss.losses import loss
from checker.verifier.maxloss.rounded_points import rounded
from tests.verifier.build import integer_points, space_of


def balls(space, site, cuts):
    found = space.geometry.balls(site, reversed(cuts))
    return [found[cut] for cut in cuts]


def near_ties(seed, dimension):
    """Clumps that are a few units of the rounding wide, far from the origin."""
    rng = random.Random(seed)
    centres = [[10**15 + rng.randrange(2**40) for _ in range(dimension)] for _ in range(3)]
    width = 2 ** (10 + seed) * dimension
    rows = [[x + rng.randrange(width) for x in centre] for centre in centres for _ in range(8)]
    return integer_points(2, rows, [rng.choice(["1", "1/3", "5"]) for _ in range(dimension)])


@pytest.mark.parametrize("dimension", [1, 2, 3, 8])
@pytest.mark.parametrize("seed", range(3))
def test_balls_and_losses_are_exact(seed, dimension):
    space = space_of(near_ties(seed, dimension))
    quick, sites = rounded(space), range(len(space.names))
    for site in sites:
        row = space.geometry.row(site)
        cuts = sorted({key + step for key in row for step in (0, 1)})
        expected = [sum(1 << j for j in sites if row[j] < cut) for cut in cuts]
        assert balls(quick, site, cuts) == expected
        assert balls(quick, site, cuts[::7]) == expected[::7]
        assert balls(quick, site, cuts[-3:]) == expected[-3:]
        for start in sites:
            among = sites[start : start + 3]
            assert loss(quick, site, among) == max(row[j] for j in among)


def test_points_may_lie_on_both_sides_of_the_origin():
    quick = rounded(space_of(integer_points(1, [[-5], [0], [5]])))
    assert (loss(quick, 0, [1, 2]), balls(quick, 0, [25, 26])) == (100, [0b001, 0b011])


def test_points_may_all_coincide():
    quick = rounded(space_of(integer_points(1, [[7, 7]] * 3)))
    assert (loss(quick, 0, [1, 2]), balls(quick, 0, [0, 1])) == (0, [0, 0b111])
