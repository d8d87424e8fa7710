"""corecheck report: what it writes, and what it refuses to."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from checker import InputError, write_report
from checker.cli.main import main

CERTIFICATES = Path(__file__).parents[2] / "proofs/certificates"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CERTIFICATES / "plane-9.json", "one.json")
    shutil.copy(CERTIFICATES / "theorem-2.json", "two #2.json")
    Path("forged.json").write_text(Path("one.json").read_text().replace('"k": 3', '"k": 4'))


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_folder_gets_a_page_each_and_an_index(capsys):
    command = ["report", "one.json", "two #2.json", "-o", "out", "--json"]
    assert main(command) == 0
    written = json.loads(capsys.readouterr().out)["written"]
    assert written == ["out/one.html", "out/two #2.html", "out/index.html"]
    index = Path("out/index.html").read_text()
    assert 'href="one.html"' in index and 'href="two%20%232.html"' in index
    assert "corecheck verify &#39;two #2.json&#39;" in Path(written[1]).read_text()
    before = files()
    assert main(command) == 0
    assert files() == before


def test_the_page_names_its_file_by_digest_and_not_by_folder(tmp_path):
    assert main(["report", str(tmp_path / "one.json"), "-o", "page.html"]) == 0
    page = Path("page.html").read_text()
    assert hashlib.sha256(Path("one.json").read_bytes()).hexdigest() in page
    assert str(tmp_path) not in page


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("forged.json -o new.html", 1, "rejected"),
        ("forged.json -o page.tex", 1, "rejected"),
        ("forged.json -o page.svg", 1, "rejected"),
        ("one.json forged.json -o out", 1, "forged.json"),
        ("missing.json -o new.html", 2, "missing.json"),
        ("one.json -o page.pdf", 2, "must end in"),
        ("one.json -o one.json", 2, "must end in"),
        ("page.html -o page.html", 2, "already uses"),
        ("one.json forged.json -o page.html", 2, "name a folder"),
        ("one.json one.json -o out", 2, "two pages"),
        ("index.json -o out", 2, "two pages"),
        ("one.json -o page.html", 2, "would be lost"),
        ("one.json -o .", 2, "would be lost"),
        ("one.json -o forged.json/", 2, "cannot write"),
    ],
)
def test_a_refusal_changes_no_file(capsys, arguments, code, cause):
    Path("page.html").write_text("mine")
    Path("index.html").write_text("mine")
    before = files()
    assert main(["report", *arguments.split()]) == code
    assert cause in capsys.readouterr().err
    assert files() == before


def test_an_edited_report_is_replaced_only_by_force():
    (page,) = write_report("one.json", "page.html")
    page.write_text(page.read_text() + "<p>My notes</p>")
    with pytest.raises(InputError, match="would be lost"):
        write_report("one.json", page)
    write_report("one.json", page, force=True)
    assert "My notes" not in page.read_text()
