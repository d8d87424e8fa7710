"""The core value of an instance, with the evidence for it."""

from checker.solve.greedy import greedy_capture

__all__ = ["greedy_capture"]
