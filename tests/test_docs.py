"""Run the examples in the docs, page by page.

A block with a title is saved as that file. A `console` block's commands must print the lines
shown, in order, where `...` stands for any text. A `python` block must run.
"""

import re
import shlex
import shutil

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
RUNNABLE = [page for page in PAGES if re.search("```(console|python)", page.read_text())]


def shows(expected, printed):
    pieces = re.split(r"(?<![0-9])\.\.\.", " ".join(expected.split()))
    pattern = ".*".join(re.escape(piece.strip()) for piece in pieces)
    return re.fullmatch(pattern, " ".join(printed.split()))


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_examples_run_as_shown(page, corecheck, tmp_path, monkeypatch):
    for folder in ("instances", "proofs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, title, body in BLOCK.findall(page.read_text()):
        if title:
            (tmp_path / title).write_text(body)
        elif language == "python":
            exec(compile(body, page.name, "exec"), namespace)
        elif language == "console":
            for example in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                command, _, expected = example.partition("\n")
                outcome = corecheck(*shlex.split(command)[1:])
                either = (outcome.out, outcome.out + outcome.err, outcome.err + outcome.out)
                assert any(shows(expected, text) for text in either), (command, outcome)
                assert (outcome.code == 0) == ("corecheck:" not in expected), (command, outcome)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []
