"""The LaTeX fragment, in a document that loads no package."""

import shutil
import subprocess

import pytest

from checker.report.latex import escape

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def compiled(folder, body):
    """The log of pdflatex."""
    source = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (folder / "paper.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-no-shell-escape", "-interaction=batchmode", "paper.tex"]
    code = subprocess.run(command, cwd=folder, capture_output=True).returncode
    log = (folder / "paper.log").read_text(encoding="latin-1")
    assert code == 0, log
    return log


def test_names_are_escaped(report_of):
    fragment = report_of("awkward", "tex").read_text(encoding="utf-8")
    for name in (r"\textless{}script\textgreater{}", r"a\_b\%", "Zoë", r"\$x\$"):
        assert name in fragment
    assert r"\end{document}" not in fragment and r"\bye" not in fragment


def test_it_holds_the_table_and_every_case(certificate_of, report_of):
    fragment = report_of("theorem-1", "tex").read_text(encoding="utf-8")
    assert "$G_{3}$ & $2^{2/5} + 2^{3/5}$ & $2 + 2^{4/5}$" in fragment
    leaves = str(certificate_of("theorem-1")["lower"]).count("'case':")
    assert fragment.count("is blocked by") == leaves


@needs_latex
def test_every_kind_compiles_within_the_margins(kinds, report_of, tmp_path):
    body = "".join(report_of(kind, "tex").read_text(encoding="utf-8") for kind in kinds)
    log = compiled(tmp_path, body)
    assert "Overfull" not in log and "Missing character" not in log


@needs_latex
def test_every_character_compiles(report_of, tmp_path):
    characters = [c for c in map(chr, [*range(0x2300), 0x1F600]) if c.isprintable()]
    fragment = report_of("one-site", "tex").read_text(encoding="utf-8")
    text = "\n".join(map(escape, characters))
    assert "Missing character" not in compiled(tmp_path, fragment.replace(r"\endgroup", text))
