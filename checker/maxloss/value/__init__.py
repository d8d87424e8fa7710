"""The core value of an instance, with the evidence for it."""

from checker.maxloss.value.greedy import greedy_capture
from checker.maxloss.value.solver import CoreValue, solve

__all__ = ["CoreValue", "greedy_capture", "solve"]
