"""Read the case analysis in a claim file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from checker.claims.errata import KINDS
from checker.claims.replay.notation import Notation
from checker.errors import InputError
from checker.exact import Number, Scope
from checker.exact.syntax import parse
from checker.instance import Instance
from checker.instance.tomlfile import Entry
from checker.verifier.replay.formulas import OPERATORS
from checker.verifier.replay.steps import PRINTED_CLAIMS

PROOF_KEYS = ("anchor", "twins_together", "define", "step", "padding")
STEP_WORDS = ("note", "text")
ERRATUM_WORDS = ("reading", "repair")

Draft = dict[str, Any]  # as in the certificate, less the counts and counterexamples


@dataclass(frozen=True)
class Proof:
    draft: Draft
    numbers: list[Number]  # all that the formulas mention


def read_proof(
    keys: Mapping[str, Entry], instance: Instance, coalitions: Mapping[str, list[str]]
) -> Proof:
    draft: Draft = {"coalitions": dict(coalitions), "definitions": [], "steps": []}
    if "anchor" in keys:
        draft["anchor"] = keys["anchor"].text()
        if draft["anchor"] not in instance.names:
            raise keys["anchor"].error(f"there is no site {draft['anchor']!r}")
    if "twins_together" in keys:
        draft["twins_together"] = keys["twins_together"].boolean()
    notation = Notation(
        Scope(instance.constants),
        instance.distances.squared,
        draft.get("anchor"),
        coalitions,
        frozenset([*instance.names, *coalitions]),
        {},
        [],
    )
    for head, body in (keys["define"].table() if "define" in keys else {}).items():
        definition = _definition(head, body, notation)
        draft["definitions"].append(definition)
        known = {**notation.definitions, definition["name"]: len(definition["of"])}
        notation = replace(notation, definitions=known)
    for entry in keys["step"]:
        draft["steps"].append(_step(entry, notation, [step["name"] for step in draft["steps"]]))
    if "padding" in keys:
        fields = keys["padding"].fields(("name",), (*STEP_WORDS, "ours", "printed"))
        if "printed" in fields:
            fields["printed"].fields(("kind",), ERRATUM_WORDS)
        draft["padding"] = _described(fields) | {"verdict": "holds"}
    return Proof(draft, notation.numbers)


def _definition(head: str, body: Entry, notation: Notation) -> Draft:
    source = body.text()
    with body.located():
        call = parse(head)
        if call.kind not in ("name", "call") or call.word in (*OPERATORS, *notation.definitions):
            raise InputError("a definition needs a name of its own, such as mixed(x)")
        means = notation.binding(*call.parts).formula(parse(source))
    return {"name": call.word, "of": [part.word for part in call.parts], "means": means}


def _step(entry: Entry, notation: Notation, earlier: list[str]) -> Draft:
    optional = ("under", *STEP_WORDS, "ours", "assume", "show", "blocked_by", "printed")
    fields = entry.fields(("name",), optional)
    step: Draft = _described(fields) | {"covers": 0}
    if step["name"] in earlier:
        raise fields["name"].error("an earlier step has this name")
    if "under" in fields:
        step["under"] = fields["under"].text()
        if step["under"] not in earlier:
            raise fields["under"].error(f"no earlier step is named {step['under']!r}")
    step |= _statements(fields, notation)
    if "show" in fields:
        step["show"] = [_formula(line, notation) for line in fields["show"].one_or_more()]
        step["free_text"]["show"] = [line.text() for line in fields["show"].one_or_more()]
    if "printed" in fields:
        printed = fields["printed"].fields(("kind",), (*ERRATUM_WORDS, "assume", *PRINTED_CLAIMS))
        if sum(key in printed for key in PRINTED_CLAIMS) != 1:
            raise fields["printed"].error(f"give exactly one of {', '.join(PRINTED_CLAIMS)}")
        step["printed"] = _statements(printed, notation)
        if "show" in printed:
            step["printed"]["show"] = _formula(printed["show"], notation)
        if "cases" in printed:
            step["printed"]["cases"] = [case.text() for case in printed["cases"]]
    return step


def _described(fields: Mapping[str, Entry]) -> Draft:
    """A step's name, its verdict, and its words for the reader."""
    words = _words(fields, STEP_WORDS)
    if "ours" in fields and fields["ours"].boolean():
        if "printed" in fields:
            raise fields["ours"].error("a step that is not in the paper has no printed form")
        words["origin"] = ["ours"]
    if "printed" in fields:
        printed = fields["printed"].table()
        if "kind" in printed:
            words["kind"] = [_kind(printed["kind"])]
        words |= _words(printed, ERRATUM_WORDS)
    verdict = "repaired" if "printed" in fields else "holds"
    return {"name": fields["name"].text(), "verdict": verdict, "free_text": words}


def _kind(entry: Entry) -> str:
    kind = {"misstatement": "slip"}.get(entry.text(), entry.text())  # as release 0.1 called it
    if kind not in KINDS:
        raise entry.error(f"the kind is one of {', '.join(KINDS)}")
    return kind


def _words(fields: Mapping[str, Entry], keys: Iterable[str]) -> dict[str, list[str]]:
    return {key: fields[key].prose() for key in keys if key in fields}


def _statements(fields: Mapping[str, Entry], notation: Notation) -> Draft:
    found: Draft = {}
    if "assume" in fields:
        found["assume"] = _formula(fields["assume"], notation)
    for entry in fields["blocked_by"].one_or_more() if "blocked_by" in fields else ():
        source = entry.text()
        with entry.located():
            found.setdefault("blocked_by", []).append(notation.coalition(parse(source)))
    return found


def _formula(entry: Entry, notation: Notation) -> object:
    source = entry.text()
    with entry.located():
        return notation.formula(parse(source))
