"""The core value of an instance, with the evidence for it."""

from checker.solve.greedy import greedy_capture
from checker.solve.value import CoreValue, solve

__all__ = ["CoreValue", "greedy_capture", "solve"]
