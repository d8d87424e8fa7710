"""Claim and instance files with slips in them give an answer or a clear error, and no traceback."""

import os
import random
import re

import pytest

from tests.support import ROOT

COUNT = int(os.environ.get("CORECHECK_FUZZ", "4000")) // 100
TOKEN = re.compile(r'"[^"\n]*"|\w+|\S')
STRAYS = [
    "0",
    "1",
    "2",
    "7",
    "-1",
    "1.5",
    "true",
    "[]",
    "{}",
    '""',
    '"q"',
    '"inf"',
    "1e99",
    "[[1]]",
]
STRAYS += [
    "2027-01-01",
    "10000000000000000000000",
    '"sqrt(3)"',
    '"3*q - 7"',
    "alpha",
    "agents",
    "w",
]


def slipped(source, chance):
    """One word or value, or one line, is dropped, doubled or replaced."""
    lines = [line for line in source.splitlines() if not line.startswith("#")]
    place = chance.choice([n for n, line in enumerate(lines) if line.strip()])
    line, pattern = lines[place], chance.choice([TOKEN, TOKEN, re.compile(r"\w+|\S")])
    word = chance.choice(list(pattern.finditer(line)))
    other = chance.choice([chance.choice(STRAYS), chance.choice(pattern.findall(source))])
    replaced = line[: word.start()] + other + line[word.end() :]
    revalued = f"{line.partition('=')[0]}= {other}"
    lines[place] = chance.choice(["", chance.choice(lines), replaced, replaced, revalued, revalued])
    return "\n".join(lines)


@pytest.mark.parametrize("part", range(4))
def test_slips(part, corecheck, tmp_path):
    chance, codes = random.Random(part), set()
    for folder in ("proofs", "instances"):
        (tmp_path / folder).mkdir()
    for _ in range(COUNT // 4):
        claim, instance = chance.choice([("theorem-1", "five-cycle"), ("plane-9", "plane-9")])
        files = [f"proofs/{claim}.toml", f"instances/{instance}.toml"]
        changed = chance.choice(files)
        for name in files:
            source = (ROOT / name).read_text()
            (tmp_path / name).write_text(slipped(source, chance) if name == changed else source)
        outcome = corecheck("certify", tmp_path / files[0], "--out", tmp_path, "--json")
        codes.add(outcome.code)
        assert outcome.json.get("step") != "verification", outcome.err
        assert outcome.code != 2 or ".toml" in outcome.err
    assert {2} <= codes <= {0, 1, 2}
