"""The rules by which mutation testing excuses a mutant must not excuse a fault."""

import ast
from pathlib import Path

from tests.verifier.mutants import mutants_of, worded_parameters

SOURCE = """LIMIT = 3


def require(condition, message):
    pass


@dataclass
class Space:
    @cached_property
    def size(self):
        require(len(self.sites + self.more) <= LIMIT, "too many")
        place = self.require(self.sites, "no message, since this is another function")
        return zip(self.sites, self.more, strict=True)
"""


def test_decorated_code_is_mutated_and_only_harmless_changes_are_excused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("space.py").write_text(SOURCE)
    mutants = list(mutants_of(Path("space.py"), worded_parameters([ast.parse(SOURCE)])))
    check = "require(len(self.sites + self.more) <= LIMIT, "
    assert {m.change for m in mutants if m.only_wording} == {
        f"{check}{words})" for words in ("None", '"XXtoo manyXX"', '"TOO MANY"')
    }
    assert {m.change for m in mutants if m.only_strict} == {
        f"return zip(self.sites, self.more, {end})" for end in ("", "strict=None", "strict=False")
    }
    assert {m.name for m in mutants} >= {
        "space.LIMIT: LIMIT = 4",
        f'space.Space.size: without {check}"too many")',
        'space.Space.size: require(len(self.sites + self.more) < LIMIT, "too many")',
        'space.Space.size: require(len(self.sites - self.more) <= LIMIT, "too many")',
    }
