"""Read the case analysis in a claim file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from checker.claims.replay.notation import Notation
from checker.errors import InputError
from checker.exact import Number, Scope
from checker.exact.syntax import parse
from checker.instance import Instance
from checker.instance.tomlfile import Entry
from checker.verifier.replay.formulas import OPERATORS
from checker.verifier.replay.steps import PRINTED_CLAIMS

PROOF_KEYS = ("anchor", "define", "step", "padding")
KINDS = ("gap", "misstatement", "typo")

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
        fields = keys["padding"].fields(("name",), ("note", "printed"))
        draft["padding"] = _described(fields)
        if "printed" in fields:
            fields["printed"].fields(("kind",), ("reading",))
            draft["padding"]["printed"] = {}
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
    fields = entry.fields(("name",), ("under", "note", "assume", "show", "blocked_by", "printed"))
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
        printed = fields["printed"].fields(("kind",), ("reading", "assume", *PRINTED_CLAIMS))
        if sum(key in printed for key in PRINTED_CLAIMS) != 1:
            raise fields["printed"].error(f"give exactly one of {', '.join(PRINTED_CLAIMS)}")
        step["printed"] = _statements(printed, notation)
        if "show" in printed:
            step["printed"]["show"] = _formula(printed["show"], notation)
        if "cases" in printed:
            step["printed"]["cases"] = [case.text() for case in printed["cases"]]
    return step


def _described(fields: Mapping[str, Entry]) -> Draft:
    printed = fields["printed"].table() if "printed" in fields else {}
    if "kind" in printed and printed["kind"].text() not in KINDS:
        raise printed["kind"].error(f"the kind is one of {', '.join(KINDS)}")
    words = {
        "note": fields.get("note"),
        "kind": printed.get("kind"),
        "reading": printed.get("reading"),
    }
    return {
        "name": fields["name"].text(),
        "verdict": "repaired" if "printed" in fields else "holds",
        "free_text": {key: entry.prose() for key, entry in words.items() if entry},
    }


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
