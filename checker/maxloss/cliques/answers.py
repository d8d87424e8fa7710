"""The two answers to the question whether a graph has a heavy clique."""

from dataclasses import dataclass

Step = dict[str, object]


@dataclass(frozen=True)
class Clique:
    members: tuple[int, ...]


@dataclass(frozen=True)
class NoClique:
    """`proof` is the JSON value that `checker.verifier.cliques.check_no_clique` accepts."""

    proof: list[Step]
