"""The verifier's folder is all that must be trusted: it runs alone, and stays plain."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "checker" / "verifier"
CERTIFICATES = sorted((ROOT / "proofs" / "certificates").glob("*.json"))

EXACT_MATH = {"ceil", "floor", "gcd", "isqrt", "lcm"}
BANNED_NAMES = {"float", "complex", "eval", "exec", "compile", "__import__"}
BANNED_MODULES = {"cmath", "ctypes", "marshal", "pickle", "random", "statistics", "subprocess"}


def faults(source, depth=1):
    def is_foreign(module):
        top = module.partition(".")[0]
        return top not in sys.stdlib_module_names or top in BANNED_MODULES

    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Assert():
                yield "assert"
            case ast.Constant(value=float() | complex()):
                yield "float"
            case ast.Name(id=name) if name in BANNED_NAMES:
                yield name
            case ast.Import(names=names):
                yield from (a.name for a in names if is_foreign(a.name) or a.name == "math")
            case ast.ImportFrom(module="math", names=names, level=0):
                yield from (a.name for a in names if a.name not in EXACT_MATH)
            case ast.ImportFrom(module=module, level=level):
                if level > depth or (level == 0 and is_foreign(module)):
                    yield module


@pytest.mark.parametrize("path", sorted(FOLDER.rglob("*.py")), ids=lambda path: path.name)
def test_a_module_has_no_assert_no_float_and_no_foreign_import(path):
    assert list(faults(path.read_text(encoding="utf-8"), len(path.relative_to(FOLDER).parts))) == []


@pytest.mark.parametrize(
    "source",
    [
        "assert x",
        "x = 1e-9",
        "x = map(float, y)",
        "import numpy.linalg",
        "import math",
        "import pickle",
        "from math import sqrt",
        "from ..errors import InputError",
        "def f():\n from checker.exact import Number",
    ],
)
def test_each_fault_would_be_found(source):
    assert len(list(faults(source))) == 1


@pytest.fixture
def run(tmp_path):
    shutil.copytree(FOLDER, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))

    def run(*arguments, flags=()):
        command = [sys.executable, "-I", "-S", *flags, "copy", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return run


def test_a_copy_verifies_the_bundled_certificates_alone(run, tmp_path):
    (tmp_path / "fractions.py").write_text("raise SystemExit('a neighbour hid the library')")
    result = run(*CERTIFICATES)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.count(".json: valid\n") == len(CERTIFICATES) > 0


@pytest.mark.parametrize("flags", [[], ["-OO"]])
def test_a_copy_rejects_a_false_claim_even_when_optimised(run, tmp_path, flags):
    source = (ROOT / "proofs" / "certificates" / "theorem-1.json").read_text(encoding="utf-8")
    false = source.replace(
        '"at_least": ["t", "1.148698", "1.148699"]', '"at_least": ["2", "2", "2"]'
    )
    (tmp_path / "false.json").write_text(false, encoding="utf-8")
    result = run("false.json", flags=flags)
    assert (result.returncode, result.stdout) == (1, "")
    assert "is no gain of 2" in result.stderr


def test_a_copy_exits_with_2_when_it_has_nothing_to_read(run):
    assert [run().returncode, run("missing.json").returncode] == [2, 2]
