import sys
from concurrent.futures import ThreadPoolExecutor

from flint import ctx

from checker.exact import Scope


def test_threads_leave_flints_precision_as_they_found_it(monkeypatch):
    monkeypatch.setattr(ctx, "prec", 77)
    number, interval = Scope().evaluate("1 + 2^(1/5)"), sys.getswitchinterval()

    def accuracy(bits):
        return min(number.ball(bits).rel_accuracy_bits() for _ in range(1000))

    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(accuracy, [100, 200, 400, 800]))
    finally:
        sys.setswitchinterval(interval)
    assert ctx.prec == 77
    assert all(got > bits - 10 for got, bits in zip(found, [100, 200, 400, 800], strict=True))
