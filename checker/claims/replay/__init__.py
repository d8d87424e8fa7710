"""Replay a written case analysis: prove each step, and refute the forms printed in error."""

from checker.claims.replay.engine import replay
from checker.claims.replay.proof import Proof, read_proof

__all__ = ["Proof", "read_proof", "replay"]
