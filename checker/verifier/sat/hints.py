"""Clause proofs."""

Clause = list[int]
