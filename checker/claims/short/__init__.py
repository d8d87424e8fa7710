"""Find a proof of a lower bound that a person can read: few cases, and one reason a step."""

from checker.claims.short.api import ShortProof, short_proof

__all__ = ["ShortProof", "short_proof"]
