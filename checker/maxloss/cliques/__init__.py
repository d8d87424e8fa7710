"""Clique search that answers with a clique, or with a proof that there is none."""

from checker.maxloss.cliques.answers import Clique, NoClique
from checker.maxloss.cliques.search import Search, find_clique

__all__ = ["Clique", "NoClique", "Search", "find_clique"]
