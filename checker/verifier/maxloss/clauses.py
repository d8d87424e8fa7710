"""Clusterings as clauses."""

from ..sat.clauses import Encoding, is_encodable

__all__ = ["Encoding", "is_encodable"]
