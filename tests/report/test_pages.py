"""What the page and the drawing say, read without a browser."""

import copy
import re
from fractions import Fraction
from html.parser import HTMLParser
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from markupsafe import escape

import checker
from checker.claims.errata import errata
from checker.claims.verification import proved
from checker.exact import Scope
from checker.report.drawing import draw
from checker.report.formulas import formula
from checker.report.quantities import Quantity
from checker.report.subject import Subject
from checker.report.typeset import expression
from tests.report.conftest import KINDS

ROOT = Path(__file__).parents[2]


class Page(HTMLParser):
    """The tags, the words that the page presents as checked, and those that it marks as not."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.inside, self.checked, self.unchecked = [], [], "", ""
        self.feed(path.read_text(encoding="utf-8"))
        assert not self.inside

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag not in ("meta", "input", "br"):
            self.inside.append((tag, dict(attributes).get("class")))
        self.handle_data({"td": " ", "th": " ", "small": " ", "msqrt": "√"}.get(tag, ""))

    def handle_endtag(self, tag):
        assert self.inside.pop()[0] == tag
        if self.inside and self.inside[-1] in [("msup", None), ("mfrac", None)]:
            parent, _ = self.inside.pop()
            self.handle_data("^" if parent == "msup" else "/")
            self.inside.append((parent, "second part"))

    def handle_data(self, data):
        data = data.replace("\N{NO-BREAK SPACE}", " ")
        if any(kind == "unchecked" for _, kind in self.inside):
            self.unchecked += data
        elif not any(tag in ("script", "style") for tag, _ in self.inside):
            self.checked += data


# Finding their short proofs takes seconds, and their pages are like plane-33's or metric-18's.
ALIKE = ("plane-12", "plane-21", "plane-24", "metric-32")


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ALIKE])
def test_every_kind_gives_a_whole_page_that_needs_nothing_else(kind, subject_of, report_of):
    page = Page(report_of(kind, "html"))
    assert subject_of(kind).verdict.statement in page.checked
    assert "corecheck verify certificate.json" in page.checked
    ids = [own["id"] for _, own in page.tags if "id" in own]
    assert len(ids) == len(set(ids))
    assert {own["href"] for _, own in page.tags if "href" in own} <= {f"#{id}" for id in ids}
    assert not any("src" in own for _, own in page.tags)
    assert not re.search(r"\bnan\b|\bNone\b(?! has)", page.checked)


def test_every_kind_gives_a_drawing_with_each_site_in_view(kind, subject_of):
    subject = subject_of(kind)
    picture = draw(subject)
    assert sorted(node.title for node in picture.nodes) == sorted(subject.space.names)
    for shape in [*picture.nodes, *picture.labels]:
        assert 0 < shape.x < picture.width and 0 < shape.y < picture.height


def test_free_text_is_marked_and_changes_no_checked_claim(certificate_of, report_of, tmp_path):
    forged = copy.deepcopy(certificate_of("theorem-1"))
    for holder in [forged, *forged["replay"]["steps"], forged["replay"]["padding"]]:
        texts = holder.get("free_text", {})
        kept = {"origin", "kind", "counterexample"}  # these number and order the steps
        texts |= {key: ["FORGED"] for key in texts.keys() - kept} | {"other": ["FORGED"]}
    page = Page(checker.write_report(forged, tmp_path / "forged.html")[0])
    assert "FORGED" in page.unchecked and "not checked" in page.unchecked
    assert page.checked.split() == Page(report_of("theorem-1", "html")).checked.split()


def test_names_stay_text(report_of, awkward_names):
    page, plain = Page(report_of("awkward", "html")), Page(report_of("theorem-1", "html"))
    assert {tag for tag, _ in page.tags} - {"bdi"} <= {tag for tag, _ in plain.tags}
    assert [tag for tag, _ in page.tags].count("script") == 2
    for name in [*awkward_names.values(), "<u>\\bye %"]:
        assert name in page.checked
    drawing = ElementTree.parse(report_of("awkward", "svg"))
    titles = {title.text for title in drawing.iterfind(".//{*}title")}
    assert {"<script>", "</script>", "a_b%", "Zoë", "$x$", "<!--&amp;"} <= titles


def test_the_gap_and_its_repair_come_first_and_what_is_trusted_last(subject_of, report_of):
    path = report_of("theorem-1", "html")
    gap, *others = errata(subject_of("theorem-1").verdict)
    page, source = Page(path), path.read_text(encoding="utf-8")
    ids = [own["id"] for _, own in page.tags if "id" in own]
    assert ids[:3] == ["statement", "gap", "instance"] and ids[-2] == "trust"
    assert "G1, G2, a, b | G3, w | c falls under none of the printed sub-cases" in page.checked
    assert gap.repair and str(escape(gap.repair)) in source[: source.index('id="instance"')]
    assert page.checked.count("Counterexample") == 1 + len(others)
    assert "needed repair" not in source


def test_the_steps_are_numbered_as_the_proof_numbers_its_cases(report_of):
    page = Page(report_of("theorem-1", "html"))
    in_prose = re.findall(r"^(Case [0-9.]+)†?: ", page.unchecked, re.MULTILINE)
    assert re.findall(r"^(Case [0-9.]+)(?:, “| holds)", page.checked, re.MULTILINE) == in_prose
    assert "Case 2.2.1.4" in in_prose and not re.search(r"step [0-9]", page.checked)
    assert "In Case 2.2.1, “Case 2: G1 deviates”, the clustering" in page.checked


def test_a_short_proof_comes_before_the_case_tree(report_of):
    text = Page(report_of("metric-18", "html")).checked
    assert text.index("A short proof") < text.index("Case 1:") < text.index("The case tree")


def test_the_index_leads_with_the_papers_theorems(certificate_of, tmp_path):
    names = ["plane-9", "theorem-2", "theorem-1"]
    paths = [ROOT / f"proofs/certificates/{name}.json" for name in names]
    index = Page(checker.write_report(paths, tmp_path)[-1])
    links = dict.fromkeys(own["href"] for _, own in index.tags if "href" in own)
    assert list(links) == [f"{name}.html" for name in reversed(names)]
    assert "1 gap" in index.unchecked


def test_a_leaf_shows_each_loss_before_and_after(report_of):
    row = "c d(c, G3) = 2^3/5 = 1.515716… d(c, G1) = 2^2/5 = 1.319507… 1.515716… tight"
    assert row in Page(report_of("theorem-1", "html")).checked


def test_sides_that_differ_never_look_equal(report_of):
    text = Page(report_of("theorem-2", "html")).checked
    rows = re.findall(r"= ([0-9.…]+) d\(.*= [0-9.…]+ ([0-9.…]+)( tight)?\n", text)
    assert any(len(before) > len("10.000000…") for before, _, _ in rows)
    assert all((before == scaled) == bool(tight) for before, scaled, tight in rows)


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("metric-18", "t = 1.465571…, a root of x^3−x^2−1"),
        ("plane-21", "t = 1.324717…, a root of x^3−x−1"),
        ("plane-9", "2^1/5 = 1.148698…"),
    ],
)
def test_the_value_is_named_by_radicals_or_by_its_own_polynomial(subject_of, kind, value):
    said = subject_of(kind).statement.text.replace("·", "")
    assert f"is exactly {value}" in said and "√" not in said


def test_an_audit_lists_what_each_member_gains_under_the_users_labels(tmp_path):
    points = np.array([[0], [1], [10], [12]])
    result = checker.audit(points, [7, 0, 0, 7], metric="euclidean")
    page = Page(checker.write_report(result.certificate(), tmp_path / "audit.html")[0])
    assert "The core audit is exactly 9" in page.checked
    assert "2 0 9 1 9 tight\n 1 7 12 1 12\n" in page.checked


@pytest.mark.parametrize("labels", [[], ["only one"], ["a", "a", "b"]])
def test_without_usable_labels_the_page_says_how_it_numbers(certificate_of, labels, tmp_path):
    certificate = dict(certificate_of("core-audit")) | {"free_text": {"labels": labels}}
    page = Page(checker.write_report(certificate, tmp_path / "audit.html")[0])
    assert "numbered from 1" in page.checked


def test_ten_clusters_have_ten_colours_and_their_labels(subject_of):
    picture = draw(subject_of("labelled-audit"))
    colour = {label.math.text: label.colour for label in picture.labels}
    assert len(set(colour.values())) == 10
    for node in picture.nodes:
        assert node.colour == colour[f"group {7 * (int(node.title) - 1) % 10}"]


@pytest.mark.parametrize("kind", ["theorem-2", "plane-9", "plane-21", "plane-24", "plane-33"])
def test_each_label_is_nearest_to_a_dot_that_it_names(subject_of, kind):
    picture = draw(subject_of(kind))
    for label in picture.labels:
        gaps = {
            node.title: max(abs(node.x - label.x) - label.width / 2, abs(node.y - label.y) - 10)
            for node in picture.nodes
        }
        assert min(gaps, key=gaps.get) in re.findall(r"\w+", label.math.text)


def test_dots_that_touch_share_a_label(subject_of):
    picture = draw(subject_of("plane-33"))
    assert "A (4), J" in [label.math.text for label in picture.labels]


def test_the_graph_is_the_papers_five_cycle_with_w_aside(subject_of):
    picture = draw(subject_of("theorem-1"))
    drawn = zip(picture.edges, picture.labels, strict=True)
    lengths = {f"{a.title}-{b.title}": "".join(label.math.text.split()) for (a, b), label in drawn}
    assert lengths == {
        "G1-a": "2^1/5",
        "G1-c": "2^2/5",
        "G3-c": "2^3/5",
        "G3-b": "2^4/5",
        "a-b": "1",
        "G2-a": "1",
        "G2-c": "1+2^3/5",
    }
    assert picture.has_strip


@pytest.mark.parametrize(
    ("direct", "edges", "said"),
    [("sqrt(17)", 3, "shortest path"), ("sqrt(18)", 2, "shortest path"), ("5", 2, "Not a metric")],
)
def test_routes_are_compared_exactly(tmp_path, direct, edges, said):
    path = tmp_path / "roots.toml"
    path.write_text(
        "k = 2\n[sites]\nx = 1\ny = 1\nz = 1\n[distances]\n"
        f'x = {{ y = "sqrt(2)", z = "{direct}" }}\ny = {{ z = "sqrt(8)" }}\n'
    )
    picture = draw(Subject(proved(checker.core_value(path).certificate()), "roots.json", None))
    assert len(picture.edges) == edges
    assert any(said in words.text for words in picture.legend)


def test_points_are_drawn_to_scale_with_the_papers_coalition(subject_of):
    subject = subject_of("theorem-2")
    certificate, picture = subject.document, draw(subject)
    point = {n: [float(Fraction(x[0])) for x in xs] for n, *xs in certificate["instance"]["points"]}
    scales = [
        np.hypot(a.x - b.x, a.y - b.y) / np.hypot(*np.subtract(point[a.title], point[b.title]))
        for a, b in combinations([node for node in picture.nodes if node.title != "w"], 2)
    ]
    assert scales == pytest.approx([scales[0]] * len(scales))
    assert {node.title for node in picture.nodes if node.in_coalition} == {"G3", "b"}


def test_the_readmes_figure_is_current(report_of):
    def without_places(path):  # floats place the shapes, and may round otherwise elsewhere
        return re.sub(r'"-?[0-9.]+"', "", path.read_text(encoding="utf-8"))

    committed = without_places(ROOT / "docs/five-cycle.svg")
    assert committed == without_places(report_of("theorem-1", "svg"))


@pytest.mark.parametrize(
    ("written", "tex"),
    [
        ("1 + 3/4*2^(1/5)", r"1+3\cdot2^{1/5}/4"),
        ("sqrt(2 - 1/2*sqrt(3))", r"\sqrt{2-\sqrt{3}/2}"),
        ("1/4*t^14 - 2*t", "t^{14}/4-2t"),
        ("(3/2)^(1/3)", r"\left(3/2\right)^{1/3}"),
    ],
)
def test_numbers_are_typeset(written, tex):
    assert expression(written).tex.replace(" ", "") == tex


def read_mathml(element):
    parts = list(map(read_mathml, element))
    forms = {"msup": "({})^({})", "mfrac": "(({})/({}))", "msqrt": "sqrt({})"}
    inside = (element.text or "").replace("\N{INVISIBLE TIMES}", "*") + "".join(parts)
    return forms[element.tag].format(*parts) if element.tag in forms else inside


@pytest.mark.parametrize(
    "written",
    [
        "1 - 3/4*2^(1/5)",
        "-(1 + sqrt(5))/2",
        "-(1 + sqrt(5))",
        "2 - (1 + sqrt(5))/3",
        "sqrt((1 + sqrt(5))/2)",
        "2*sqrt(17/3) - 1/7",
        "(3/2)^(1/3)*2^(2/3)/5",
        "-12/37*t^2 + 4*t - 1",
        "(1 + t)^(1/3)",
    ],
)
def test_what_a_browser_shows_is_the_same_number(written):
    scope = Scope({"t": Scope().evaluate("sqrt(7)")})
    shown = read_mathml(ElementTree.fromstring(expression(written).html))
    assert scope.evaluate(shown) == scope.evaluate(written)


@pytest.mark.parametrize(
    ("number", "squared", "brief", "decimal"),
    [
        (Fraction(17, 50), False, "0.34", "0.34"),
        (Fraction(-2, 3), False, "−2/3", "−0.6666666…"),
        (Fraction(100), False, "100", "100"),
        (Fraction(9, 4), True, "1.5", "1.5"),
        (Fraction(2), True, "√2", "1.414213…"),
        (Fraction(2, 10**16), True, "0.00000001414213…", "0.00000001414213…"),
    ],
)
def test_decimals_are_cut_off_and_never_rounded(subject_of, number, squared, brief, decimal):
    quantity = Quantity(subject_of("one-site").verdict.space.field.constant(number), squared)
    assert (quantity.brief.text, quantity.decimal) == (brief, decimal)


P, Q = ["with", "a", "b"], ["blocks", "S1"]


@pytest.mark.parametrize(
    ("tree", "text"),
    [
        (["and", ["or", P, Q], P], "(a is with b or S1 blocks) and a is with b"),
        (["not", ["and", P, Q]], "it is false that (a is with b and S1 blocks)"),
        (["or", ["some", "i", "a", P], Q], "(for some i ∈ a, a is with b) or S1 blocks"),
        (["within", ["minus", "a", ["minus", "b", "c"]], "a"], "a - (b - c) lies within a"),
        (
            ["and", ["<", ["alpha"], ["loss", "a"]], ["<", ["loss", "b"], ["alpha"]]],
            "α < loss(a) and loss(b) < α",
        ),
        (["every", "i", ["union"], [7]], "for every i ∈ ∅, [7]"),
    ],
)
def test_formulas_keep_their_meaning(subject_of, tree, text):
    subject = subject_of("theorem-1")
    assert formula(subject, tree).prose.text.replace("\N{SET MINUS}", "-") == text
