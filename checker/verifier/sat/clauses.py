"""Moved to maxloss.clauses and sat.hints."""

from ..maxloss.clauses import Encoding, is_encodable
from .hints import Clause

__all__ = ["Clause", "Encoding", "is_encodable"]
