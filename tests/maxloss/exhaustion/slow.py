"""What takes too long for `make test`. `make exhaust` runs it."""

from checker import reference
from checker.maxloss.exhaustion.api import exhaust
from tests.verifier.model import core_value
from tests.verifier.orders import labels_of
from tests.verifier.test_every_instance import check_empty_cores


def test_nine_agents_can_have_an_empty_core():
    d = exhaust(agents=9, k=3).distances
    assert core_value(tuple(map(tuple, d)), (1,) * 9, 3) > 1
    assert all(d[i][j] <= d[i][h] + d[h][j] for i in range(9) for j in range(9) for h in range(9))


def test_instances_with_an_empty_core_satisfy_the_clauses_of_every_clustering():
    check_empty_cores(list(map(labels_of, reference.clusterings(9, 3))))
