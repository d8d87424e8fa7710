"""What a certificate of version 1 lacks, and only a search can supply."""

from collections.abc import Sequence

from checker.certificate.hints import with_hints
from checker.verifier.base.document import integer, items, require
from checker.verifier.sat.hints import Clause


def add_hints(given: Sequence[Clause], value: object) -> list[list[str]]:
    """Version 1 lists clauses that follow by unit propagation, and ends with the empty one."""
    listed = [
        [integer(literal, "a literal", least=None) for literal in items(entry, "a clause")]
        for entry in items(value, "clauses")
    ]
    require(listed[-1:] == [[]], "the last clause must be empty")
    variables = range(1, 1 + max(abs(literal) for clause in given for literal in clause))
    for clause in listed:
        require(all(abs(literal) in variables for literal in clause), "no such variable")
        require(len(set(map(abs, clause))) == len(clause), "a clause repeats a variable")
    return with_hints(given, [(False, clause) for clause in listed])
