"""Proofs that a list of clauses cannot be satisfied, whatever the clauses mean."""
