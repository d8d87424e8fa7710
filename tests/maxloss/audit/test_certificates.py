"""The verifier's rules for audits: false or incomplete evidence is rejected."""

import copy
import json
import random

import numpy as np
import pytest
from gmpy2 import mpq

import checker
from checker.certificate import Writer
from checker.instance import Instance, Points
from checker.maxloss.audit import audit_clustering
from checker.verifier import Rejected, verify_text
from checker.verifier.maxloss import audits
from checker.verifier.maxloss.losses import loss
from checker.verifier.maxloss.rounded_points import rounded
from tests.verifier.wording import restated

POINTS = np.random.default_rng(3).integers(0, 30, size=(40, 2))
LABELS = [i % 4 for i in range(40)]


def verify(certificate):
    return verify_text(json.dumps(restated(certificate)))


@pytest.fixture(scope="module")
def honest():
    return {
        notion: checker.audit(POINTS, LABELS, notion=notion, metric="euclidean")
        for notion in ("core", "fjr")
    }


@pytest.fixture
def fjr(honest):
    certificate = copy.deepcopy(honest["fjr"].certificate())
    assert sum("split" in entry for entry in certificate["upper"]["levels"]) > 1
    return certificate


@pytest.mark.parametrize("notion", ["core", "fjr"])
@pytest.mark.parametrize(("end", "sign"), [("at_least", 1), ("at_most", -1)])
def test_neither_bound_can_be_moved_by_a_hair(honest, notion, end, sign):
    audit = honest[notion]
    certificate, write = audit.certificate(), Writer(audit.instance, audit.k).number
    hair = sign * mpq(1, 10**40)
    certificate["claim"][end] = write(audit.alpha.at_least.value - hair)
    verify(certificate)
    certificate["claim"][end] = write(audit.alpha.at_least.value + hair)
    with pytest.raises(Rejected, match="lower bound" if sign > 0 else "upper bound"):
        verify(certificate)


def test_a_core_coalition_does_not_prove_its_gain_for_fjr(honest):
    certificate = honest["core"].certificate()
    del certificate["upper"]
    certificate["claim"] |= {"notion": "fjr", "at_most": "inf"}
    with pytest.raises(Rejected, match="FJR gain is below"):
        verify(certificate)


def test_every_entry_of_the_levels_is_needed(fjr):
    levels = fjr["upper"]["levels"]
    for place in range(len(levels)):
        with pytest.raises(Rejected, match="upper bound"):
            verify(fjr | {"upper": {"levels": levels[:place] + levels[place + 1 :]}})
    with pytest.raises(Rejected, match="still open"):
        verify(fjr | {"upper": {"levels": []}})


def test_an_entry_after_the_end_is_rejected(fjr):
    fjr["upper"]["levels"].append({"steps": [{"colours": ""}]})
    with pytest.raises(Rejected, match="after the end"):
        verify(fjr)


def test_an_entry_without_a_split_must_close_its_goal(fjr):
    with pytest.raises(Rejected, match="wrong cases open"):
        verify(fjr | {"upper": {"levels": [{"steps": []}]}})


def test_a_split_cannot_leave_a_branch_open(fjr):
    fjr["upper"]["levels"][0]["steps"].append({"branch": 0})
    with pytest.raises(Rejected, match="wrong cases open"):
        verify(fjr)


def test_a_coalition_at_the_level_of_a_split_falls_in_the_lower_range():
    """Everyone's loss is 10, and the pair at distance 1 gains 10. Nobody is above that level."""
    table = [[0, 1, 10, 10], [1, 0, 10, 10], [10, 10, 0, 10], [10, 10, 10, 0]]
    audit = checker.audit(table, [0, 1, 0, 1], notion="fjr", metric="precomputed")
    certificate, write = audit.certificate(), Writer(audit.instance, audit.k).number
    levels = [
        {"steps": [], "split": "1"},
        {"steps": [{"colours": "0 1 2 3"}]},
        {"steps": [{"colours": ""}]},
    ]
    certificate["upper"] = {"levels": levels}
    verify(certificate)
    certificate["claim"]["at_most"] = write(mpq(9))
    with pytest.raises(Rejected, match=r"entry 2 .* neighbour of its own colour"):
        verify(certificate)


def test_the_number_of_levels_is_limited(fjr, monkeypatch):
    monkeypatch.setattr(audits, "MAX_GRAPH_BITS", 2 * 40**2)
    with pytest.raises(Rejected, match="too many levels"):
        verify(fjr)


def test_twins_in_different_clusters_cannot_be_merged():
    certificate = checker.audit(
        [[0], [0], [5], [9]], [0, 1, 0, 1], metric="euclidean"
    ).certificate()
    verify(certificate)
    with pytest.raises(Rejected, match="across clusters"):
        verify(certificate | {"twins": [["1", "2"]]})


def test_an_fjr_bound_for_one_q_is_not_taken_for_every_q():
    audit = checker.audit([[0], [9]], [0, 1], notion="fjr", metric="euclidean")
    certificate = audit.certificate()
    certificate["instance"] |= {"q_from": 1, "weights": ["q", "q"]}
    with pytest.raises(Rejected, match="do not depend on q"):
        verify(certificate)


COORDINATES = {
    "ties": lambda rng: rng.randint(0, 3),
    "differences that rounding hides": lambda rng: rng.randint(0, 2) * 2**31 + rng.randint(-9, 9),
    "outliers": lambda rng: rng.randint(-99, 99) * 10 ** rng.choice([0, 0, 7, 12, 400]),
    "constant": lambda rng: 7,
}


@pytest.mark.parametrize("kind", COORDINATES)
def test_rounded_points_give_the_exact_losses_and_balls(kind):
    rng = random.Random(kind)
    for dimension in [1, 2, 3, 9] * 5:
        rows = [tuple(COORDINATES[kind](rng) for _ in range(dimension)) for _ in range(25)]
        points = Points(rows, [mpq(rng.randint(1, 3), rng.randint(1, 3)) for _ in range(dimension)])
        instance = Instance([str(i) for i in range(25)], [1] * 25, points)
        space = verify(audit_clustering(instance, range(25), 25).certificate()).space
        quick = rounded(space)
        for site in range(25):
            row, among = space.geometry.row(site), rng.sample(range(25), 9)
            assert loss(quick, site, among) == max(row[j] for j in among)
            cuts = sorted({key + step for key in row for step in (0, 1)})
            balls = [sum(1 << j for j, key in enumerate(row) if key < cut) for cut in cuts]
            assert quick.geometry.balls(site, cuts) == dict(zip(cuts, balls, strict=True))
