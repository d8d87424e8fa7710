"""Clause proofs."""
