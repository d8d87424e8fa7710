"""The filter and the folding, in Chromium."""

import os
import random
import shutil

import pytest

from checker import InputError
from checker.claims.explain import explain
from checker.claims.verification import proved
from checker.verifier.statement import quoted, spell_clusters

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]
ANSWERS = """typed => typed.map((text) => {
  const field = document.getElementById("clustering");
  field.value = text;
  field.dispatchEvent(new Event("input"));
  const answer = document.getElementById("answer");
  const rows = [...answer.querySelectorAll("tbody tr")].map((row) => row.cells[1].textContent);
  return [answer.firstChild.textContent, rows];
})"""


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None)
    if chromium is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("no chromium is on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(browser, report_of):
    page, errors, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def opened(kind):
        page.goto(report_of(kind, "html").as_uri())
        return page

    yield opened
    page.close()
    assert errors == [] and all(url.startswith("file:") for url in requests)


def test_the_filter_and_the_folding(visit):
    page = visit("theorem-1")
    leaves, tables = page.locator("#tree .leaf:visible"), page.locator("#tree table:visible")
    total = leaves.count()
    page.click("#tree [data-fold=open]")
    assert tables.count() == total > 1
    page.click("#tree [data-fold=shut]")
    assert leaves.count() == 0

    page.fill("#clustering", "G1,G2,a,b | G3,w | c")  # the case that the paper leaves out
    assert "Blocked by S4 = {G3, b}" in page.inner_text("#answer")
    assert leaves.count() == tables.count() == 1
    page.click("#answer a[href^='#step']")
    assert "S4 blocks" in page.inner_text("details:target")

    page.emulate_media(media="print")
    assert tables.count() == total
    page.emulate_media(media="screen")
    page.click("text=Clear")
    page.click("#tree [data-fold=open]")
    assert leaves.count() == total


def typed_clusterings(verdict, count):
    """Some split a site, add dummies or raise q, and some are not clusterings at all."""
    rng, space = random.Random(0), verdict.space
    for _ in range(count):
        q = space.quota + rng.choice([0, 0, 1, 5] if space.family else [0] * 19 + [1])
        dummies = rng.choice([0] * 6 + [1, 2])
        clusters = [[] for _ in range(space.k + (rng.random() < 0.05))]
        sites = [(name, space.weight(i, q)) for i, name in enumerate(space.names)]
        for number in range(1, dummies + 1):
            clusters.append([f"dummy{number}:1"])
            rng.choice([clusters[-1], rng.choice(clusters)]).append(f"dummy{number}")
        for name, weight in sites:
            parts = [quoted(name)]
            if rng.random() < (0.3 if weight > 1 else 0.01):
                parts.append(f"{quoted(name)}:{rng.randint(1, weight)}")
            elif rng.random() < 0.1:
                parts = [f"{quoted(name)}:{n + 1}" for n in range(weight)]
            for part in parts:
                rng.choice(clusters[: len(clusters) - dummies]).append(part)
        yield " | ".join(", ".join(own) for own in clusters if own) + f" (q = {q})"
    yield from ('a, "b', "a || b", "nobody", '"\\x"', spell_clusters([space.names[1:]]))
    yield "{" + spell_clusters([space.names]) + "}"


@pytest.mark.parametrize("kind", ["theorem-1", "awkward", "metric-18", "twins", "clauses"])
def test_the_filter_agrees_with_explain(visit, certificate_of, kind):
    verdict = proved(certificate_of(kind))
    typed = list(typed_clusterings(verdict, 150))
    answers, explained = visit(kind).evaluate(ANSWERS, typed), 0
    for text, (answer, rows) in zip(typed, answers, strict=True):
        try:
            found = explain(verdict, text)
        except InputError:
            assert answer.startswith("Not a clustering"), text
            continue
        explained += 1
        assert f"Blocked by {found.name} = {{{', '.join(found.coalition)}}}" in answer, text
        assert found.case.replace(" ", "") in answer.replace(" ", "") or '"' in found.case, text
        for line, row in zip(found.inequalities, rows, strict=True):
            assert row.endswith(f"d({line.member}, {line.farthest})"), text
    assert len(typed) / 3 < explained < len(typed)


def test_an_audits_members_can_be_searched(visit, certificate_of):
    page, members = visit("fjr-audit"), certificate_of("fjr-audit")["lower"]["coalition"]
    page.fill("#member", "1")
    shown = page.locator("#members tbody th:visible").all_inner_texts()
    assert sorted(shown) == sorted(name for name in members if "1" in name) != []


@pytest.mark.parametrize("kind", ["awkward", "theorem-2", "fjr-audit"])
def test_nothing_is_wider_than_a_phone(visit, kind):
    page = visit(kind)
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
