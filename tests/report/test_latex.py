"""What the LaTeX fragment argues, and that it compiles in a document that loads no package."""

import json
import re
import shutil
import subprocess
from collections import Counter

import pytest

import checker
from checker.certificate import checked
from checker.claims.errata import errata
from checker.claims.verification import proved
from checker.report.formulas import formula
from checker.report.latex import escape
from checker.report.paper import Paper
from checker.report.subject import Subject
from tests.report.referee import check_sentences
from tests.support import CERTIFICATES, ROOT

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


def test_a_site_is_not_typeset_like_the_notation(tmp_path):
    path = tmp_path / "line.toml"
    path.write_text("k = 2\n[points]\nk = [0]\nq = [1]\nt = [5]\nn = [7]\na = [8]\n")
    (report,) = checker.write_report(checker.core_value(path).certificate(), tmp_path / "line.tex")
    fragment = report.read_text(encoding="utf-8")
    assert r"each of $\mathtt{k}$, $\mathtt{q}$, $\mathtt{t}$, $\mathtt{n}$ and $a$" in fragment
    assert "for $k = 2$ and $q = 3$" in fragment and "It has $n = 5$ agents" in fragment


def paper_of(certificate):
    return Paper(Subject(proved(certificate), "certificate.json", None))


def plain(paragraphs):
    return " ".join(f"{own.heading} {own.body.text}" for own in paragraphs)


@pytest.fixture
def theorem_1():
    return json.loads((CERTIFICATES / "theorem-1.json").read_text(encoding="utf-8"))


def test_only_full_adds_the_case_tree(theorem_1, corecheck, report_of, tmp_path):
    short = report_of("theorem-1", "tex").read_text(encoding="utf-8")
    corecheck("report", CERTIFICATES / "theorem-1.json", "-o", tmp_path / "full.tex", "--full")
    full = (tmp_path / "full.tex").read_text(encoding="utf-8")
    leaves = str(theorem_1["lower"]).count("'case':")
    assert (short.count("is blocked by"), full.count("is blocked by")) == (0, leaves)
    assert "Case 2.2.1.4" in short and "Case 2.2.1.4" in full
    assert re.search(r"\$G_\{3\}\$ & \$2\^\{2/5\} \+ 2\^\{3/5\}\$ & \$2 \+ 2\^\{4/5\}\$", short)


def test_theorem_1_is_argued_in_words(subject_of):
    paper = Paper(subject_of("theorem-1"))
    text = plain([*paper.proof, *paper.corrections])
    assert not re.search(r"_|[a-z]{3}\((?<!loss\()(?<!cluster\()|\{[0-9]\}", text)
    assert "The printed proof has a gap in Case 2.2.1." in text
    assert "Case 2.2.1.4†: c is with neither a nor b" in text
    assert "Gap in Case 2.2.1." in text and "{G1, G2, a, b | G3, w | c}" in text
    assert "{G1} and {G3}, of size q−1" in text


def test_each_erratum_has_the_claim_files_words_or_else_its_formula(subject_of, theorem_1):
    paragraphs = Paper(subject_of("theorem-1")).corrections[1:]
    for paragraph, erratum in zip(paragraphs, errata(subject_of("theorem-1").verdict), strict=True):
        said = re.sub("[()]", "", paragraph.body.text)
        assert said.startswith(re.sub("[()]", "", erratum.reading))
        assert said.endswith(re.sub("[()]", "", f"Correction: {erratum.repair}"))
    assert "If $c$ is with a member of $G_{2}$" in paragraphs[0].body.tex
    assert "treats $a$ with $c$" in paragraphs[0].body.tex and "$2^{4/5}$" in paragraphs[1].body.tex
    for step in theorem_1["replay"]["steps"]:
        step["free_text"].pop("reading", None)
    text = plain(paper_of(theorem_1).corrections)
    assert "The paper says in effect that loss(b) > 2. A counterexample is {G1 |" in text


@needs_latex
def test_distances_with_no_short_form_are_said_to_be_rounded(tmp_path):
    certificate = json.loads((CERTIFICATES / "metric-18.json").read_text(encoding="utf-8"))
    del certificate["lower"], certificate["upper"]
    certificate["claim"] |= {"at_least": ["1", "1", "1"], "at_most": "inf"}
    (report,) = checker.write_report(checked(certificate), tmp_path / "bare.tex")
    fragment = report.read_text(encoding="utf-8")
    assert "rounded down from the certificate's" in fragment and "exactly below" not in fragment
    assert "Overfull" not in compiled(tmp_path, fragment)


def test_the_connecting_words_can_hide_no_checked_statement(theorem_1):
    def statements(step):
        trees = [*step.get("show", []), *filter(None, [step.get("assume")])]
        return [formula(paper.subject, tree).prose.text for tree in trees]

    paper, steps = paper_of(theorem_1), theorem_1["replay"]["steps"]
    wanted = Counter(said for step in steps for said in statements(step))
    with_slots = plain(paper.proof)
    for step in steps:
        assert not re.search("[<>=≤≥^]", " ".join(step["free_text"].get("text", [])))
        step["free_text"]["text"] = ["Clearly so."]
    for text in (with_slots, plain(paper_of(theorem_1).proof)):
        assert [said for said, times in wanted.items() if text.count(said) < times] == []
        assert text.count(" blocks") >= sum("blocked_by" in step for step in steps)


def test_a_written_proof_gives_its_steps_and_their_inequalities(corecheck, tmp_path):
    corecheck("certify", ROOT / "tests/instances/twelve-proof.toml", "--out", tmp_path)
    text = plain(paper_of(tmp_path / "twelve-proof.json").proof)
    assert re.findall(r"Case ([0-9.]+):", text) == ["1", "2", "3", "4", "4.1", "4.2"]
    assert re.findall(r"(R\d) blocks", text) == ["R5", "R4", "R3", "R2", "R1"]
    assert "no site is split" in text and "whole" not in text
    assert "B is with p. So R2 blocks: α·2^3/5 < 2 ≤ loss(B)," in text


def test_no_statement_seems_to_hold_under_another_hypothesis(theorem_1):
    steps = {step["name"]: step for step in theorem_1["replay"]["steps"]}
    del steps["Case 1: conclusion"]["free_text"]["text"]
    assert (
        "So S1 blocks.  Now suppose only that the cluster of w has at most q agents and no cluster "
        "is mixed. Note that S1, S2, S3, S4 or S5 blocks."
    ) in plain(paper_of(theorem_1).proof)


@pytest.mark.parametrize(
    ("tree", "words"),
    [
        (["not", ["with", ["union", "a", "c"], "w"]], "neither a nor c is with w"),
        (["not", ["within", "G1", ["host"]]], "G1 does not lie within the cluster of w"),
        (["and", ["with", "a", "G1"], ["with", "c", "G1"]], "a and c are with G1"),
        (
            ["and", ["or", ["with", "a", "b"], ["crowded"]], ["not", ["deviating", "G1"]]],
            "(a is with b or the cluster of w has more than q agents) and G1 is not deviating",
        ),
        (
            ["not", ["and", ["blocks", "S1"], ["with", "a", "b"]]],
            "it is false that (S1 blocks and a is with b)",
        ),
        (
            ["some", "i", "G2", ["by_all", "i", "G1"]],
            "for some i ∈ G2, for every i' ∈ G1, i is with i'",
        ),
    ],
)
def test_formulas_read_as_they_are_meant(tree, words, subject_of, monkeypatch):
    means = ["every", "i", "Y", ["with", "X", "i"]]
    subject = subject_of("theorem-1")
    replay, added = subject.document["replay"], {"name": "by_all", "of": ["X", "Y"], "means": means}
    monkeypatch.setitem(replay, "definitions", [*replay["definitions"], added])
    assert formula(subject, tree).prose.text == words


@pytest.mark.parametrize("name", ["metric-12", "plane-9"])
def test_a_referee_can_follow_each_sentence_of_a_short_proof(name, subject_of):
    paragraphs = list(Paper(subject_of(name)).lower_bound())[1:]
    check_sentences(name, paragraphs)
    with pytest.raises(AssertionError):
        check_sentences(name, paragraphs, lambda text: re.sub(r"by \(\d+, ", "by (", text))


@needs_latex
def test_every_kind_compiles_within_the_margins(kinds, report_of, tmp_path):
    alike = {"metric-12", "plane-12", "plane-21", "plane-24", "plane-33", "clauses"}  # and slow
    reports = (report_of(kind, "tex") for kind in kinds if kind not in alike)
    body = "".join(report.read_text(encoding="utf-8") for report in reports)
    log = compiled(tmp_path, body)
    assert "Overfull" not in log and "Missing character" not in log


@needs_latex
def test_every_character_compiles(report_of, tmp_path):
    characters = [c for c in map(chr, [*range(0x2300), 0x1F600]) if c.isprintable()]
    fragment = report_of("one-site", "tex").read_text(encoding="utf-8")
    text = "\n".join(map(escape, characters))
    assert "Missing character" not in compiled(tmp_path, fragment.replace(r"\endgroup", text))
