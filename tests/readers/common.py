import re

import pytest

from checker import InputError


def lower(instance):
    """The exact distances below the diagonal, row by row; squared, for points."""
    n, distances = len(instance.names), instance.distances
    assert all(distances.exact(i, i) == 0 for i in range(n))
    found = [distances.exact(i, j) for i in range(n) for j in range(i)]
    assert found == [distances.exact(j, i) for i in range(n) for j in range(i)]
    return found


def refused(*phrases):
    """Expect an input error that has all of these phrases."""
    return pytest.raises(InputError, match="".join(f"(?=.*{re.escape(p)})" for p in phrases))


def noted(holder, phrase):
    return any(phrase in note for note in holder.notes)
