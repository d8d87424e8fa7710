"""The tests that need Lean. `make lean` runs them, and they fail if `lake` is missing."""

import re
import shutil
import subprocess

import pytest

from checker.lean import write_project
from tests.lean.examples import save_examples
from tests.support import CERTIFICATES

STANDARD = "[propext, Classical.choice, Quot.sound]"


def build(project, *targets):
    done = subprocess.run(["lake", "build", *targets], cwd=project, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The paper's two theorems, which Lean accepts as they are exported."""
    project = tmp_path_factory.mktemp("built")
    write_project([CERTIFICATES / "theorem-1.json", CERTIFICATES / "theorem-2.json"], project)
    code, log = build(project)
    assert code == 0, log
    assert "warning" not in log
    return project


@pytest.fixture
def project(built, tmp_path):
    return shutil.copytree(built, tmp_path / "project")


def edit(path, pattern, replacement):
    changed, count = re.subn(pattern, replacement, path.read_text(), count=1)
    assert count == 1 and changed != path.read_text()
    path.write_text(changed)


def test_lean_proves_a_users_certificates_and_no_stale_theorem(project, tmp_path):
    edit(project / "Theorems/Theorem1.lean", "α < t", "α < 2")  # false, and left in the folder
    paths = save_examples(tmp_path)
    # These names mean something to Lean or to the library.
    for name in ("corecheck", "certificate", "exact", "number", "type"):
        paths.append(shutil.copy(tmp_path / "one site.json", tmp_path / f"{name}.json"))
    exports = write_project(paths, project)
    code, log = build(project)
    assert code == 0, log
    assert "warning" not in log
    axioms = dict(re.findall(r"Theorems\.(\S+) rests on the axioms (.*)", log))
    assert set(axioms) == {f"{x.name}.{theorem.name}" for x in exports for theorem in x.theorems}
    assert {axioms[f"{x.name}.exact"] for x in exports} == {STANDARD}


# Theorem 1's data is a table in Q(2^(1/5)), and Theorem 2's is rational points.
FALSE_DATA = {
    "a higher lower bound": (1, "bound := t\n", "bound := t + 1/1000000000\n", "lowerCuts"),
    "a lower upper bound": (
        1,
        r"(upper := some \{\s+bound := t)",
        r"\1 - 1/1000000000",
        "upperCuts",
    ),
    "a bound with cuts to fit": (
        1,
        r"cuts := \[1, 2, 3, 4, 5, 6,",
        "cuts := [1, 3, 4, 5, 6, 7,",
        "cases",
    ),
    "a distance": (1, r"    t\^2,", "    t^2 - 1/1000000,", "lowerCuts"),
    "two distances out of order": (1, r"    t\^2,\n    t\^3,", "    t^3,\n    t^2,", "lengths"),
    "half of a distance": (1, r"\[0, 7, 11,", "[0, 7, 12,", "ranks"),
    "a triangle": (1, r"    t\^3 \+ t\^4,", "    t^3 + t^4 + 1/1000,", "triangles"),
    "a coordinate": (2, "4545127/100000000", "4545128/100000000", "hasPoints"),
    "a leaf's coalition": (2, r"blocked \d", "blocked 0", "cases"),
    "a missing branch": (2, r"(\[blocked \d, blocked \d), blocked \d\]", r"\1]", "cases"),
    "a coalition too small": (1, r"\[1, 3, 4\]", "[1, 3]", "coalitions"),
    "a coalition too small for large q": (1, r"\[1, 2\]\]", "[1, 2], [3, 4, 5]]", "coalitions"),
    "a fourth cluster": (2, r"labels := \[\d", "labels := [3", "clustering"),
    "a colour with an edge": (1, r"⟨\[2, 0\], 1⟩", "⟨[6, 5, 4, 3, 2, 1, 0], 0⟩", "cliques"),
    "another root": (1, r"t\^5 - 2", "t^5 - 3", "field"),
}


@pytest.mark.parametrize("change", FALSE_DATA)
def test_lean_refuses_false_data(project, change):
    number, pattern, replacement, check = FALSE_DATA[change]
    path = project / f"Certificates/Theorem{number}.lean"
    edit(path, pattern, replacement)
    code, log = build(project, f"Certificates.Theorem{number}")
    assert code != 0
    lines = path.read_text().splitlines()
    failed = [lines[int(line) - 1] for line in re.findall(r"error: \S+\.lean:(\d+)", log)]
    assert f"field '{check}'" in log or any(f"theorem {check} " in line for line in failed), log
    assert "Tactic `decide`" in log


FALSE_STATEMENTS = {
    "the exact bound": ("↔ α < t", "↔ α ≤ t"),
    "the decimal below": (r"k 1\.148698", "k 1.148699"),
    "the decimal above": (r"k 1\.148699", "k 1.148698"),
    "a smaller q": ("∀ q ≥ 3", "∀ q ≥ 2"),
    "a smaller k": ("∀ k ≥ 3", "∀ k ≥ 2"),
    "a distance that is written out": (r"\[0, 0, 1 \+ t,", "[0, 0, 2 + t,"),
}


@pytest.mark.parametrize("change", FALSE_STATEMENTS)
def test_lean_refuses_a_statement_that_the_data_does_not_prove(project, change):
    edit(project / "Theorems/Theorem1.lean", *FALSE_STATEMENTS[change])
    code, log = build(project)
    assert code != 0
    assert re.search(r"error: Theorems/Theorem1\.lean.*(mismatch|Tactic `decide`|default)", log), (
        log
    )


CHEATS = {
    "sorry": ("1 = 2 := sorry", "not standard: [sorryAx]"),
    "the compiler": ("10 < 20 := by native_decide", "not standard"),
    "an axiom": ("1 = 2 := assumed", "not standard: [assumed]"),
    "the library's terms": ("Corecheck.entry [1] 0 = 1 := rfl", "not defined: #[Corecheck.entry]"),
    "the same, behind a name": ("hidden = 1 := rfl", "not defined: #[Corecheck.entry]"),
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_the_build_fails_on_another_axiom_or_another_term(project, cheat):
    theorem, complaint = CHEATS[cheat]
    (project / "Theorems/Cheat.lean").write_text(
        "import Corecheck.Certificate\naxiom assumed : 1 = 2\n"
        f"def hidden : Nat := Corecheck.entry [1] 0\ntheorem cheat : {theorem}\n"
    )
    edit(project / "Check.lean", "\n\n", "\nimport Theorems.Cheat\n\n#audit cheat\n")
    code, log = build(project)
    assert code != 0
    assert complaint in log
