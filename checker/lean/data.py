"""Certificates/NAME.lean: a certificate as data, in the types of Corecheck/Certificate.lean."""

from typing import Any

from checker.lean.notation import comment, fraction, inline, stacked, structure
from checker.lean.subject import Kind, Numbers, Subject
from checker.verifier.base.arithmetic import spell, spell_rational


def data_file(name: str, subject: Subject, rounded: Numbers | None) -> str:
    parts = [
        "import Corecheck.Instances",
        f"open Corecheck Number Cases\nnamespace Certificates.{name}",
        comment("The sites, from 0, are", subject.space.names),
    ]
    if "lower" in subject.certificate:
        lower = subject.certificate["lower"]
        tree = _cases(lower["cases"], subject.space.index, list(lower["coalitions"]))
        parts.append(f"noncomputable def cases : Cases :=\n{tree}".replace("\n", "\n  "))
    parts += _certificate("Exact", subject, subject.numbers, subject.irrational)
    if rounded:
        parts += _certificate("Rounded", subject, rounded, irrational=False)
    return "\n\n".join([*parts, f"end Certificates.{name}\n"])


def root_conditions(subject: Subject) -> tuple[str, str, str]:
    """The polynomial of t, and the ends of its interval."""
    low, high = map(fraction, subject.certificate["instance"]["field"]["interval"])
    return spell(subject.space.field.modulus, "t", descending=True), low, high


def _certificate(section: str, subject: Subject, numbers: Numbers, irrational: bool) -> list[str]:
    space = subject.space
    fields: dict[str, object] = {
        "k": space.k,
        "quota": space.quota,
        "weights": inline(space.weights),
        "slopes": inline(space.slopes if space.family else []),
        "lengths": stacked(numbers.lengths),
        "ranks": stacked(map(inline, numbers.ranks)),
    }
    for half, write in (("lower", _lower), ("upper", _upper)):
        if half in subject.certificate:
            fields[half] = f"some {{\n{structure(write(subject, numbers))} }}"
    # This comes last, when the interval has been narrowed for every sign that Lean will need.
    fields["field"] = _field(subject) if irrational else ".rationals"
    parts = [
        f"noncomputable def certificate : Certificate where\n{structure(fields)}",
        "theorem valid : certificate.Valid := {}",
    ]
    if numbers.points:
        rows, dimension = stacked(map(inline, numbers.points)), len(numbers.points[0])
        parts += [
            f"noncomputable def points : List (List Number) := {rows}",
            f"theorem hasPoints : certificate.HasPoints {dimension} points := by site_by_site",
        ]
    if subject.pseudometric:
        squared = "true" if numbers.kind is Kind.ROOTS else "false"
        parts.append(f"theorem triangles : certificate.Triangles {squared} := by site_by_site")
    return [f"namespace {section}", *parts, f"end {section}"]


def _field(subject: Subject) -> str:
    narrow = map(spell_rational, subject.space.field.interval)
    names = ("polynomial", "low", "high", "narrowLow", "narrowHigh")
    fields: dict[str, object] = dict(zip(names, (*root_conditions(subject), *narrow), strict=True))
    return f"{{\n{structure(fields)} }}"


def _lower(subject: Subject, numbers: Numbers) -> dict[str, object]:
    coalitions = subject.certificate["lower"]["coalitions"].values()
    return {
        "bound": numbers.at_least,
        "cuts": inline(numbers.lower_cuts),
        "coalitions": inline(inline(map(subject.space.site, members)) for members in coalitions),
        "cases": "cases",
    }


def _cases(node: Any, sites: dict[str, int], coalitions: list[str]) -> str:
    if "place" not in node:
        return f"blocked {coalitions.index(node['coalition'])}"
    branches = [_cases(branch, sites, coalitions) for branch in node["branches"]]
    layout = stacked if any("place" in branch for branch in node["branches"]) else inline
    return f"place {sites[node['place']]} {layout(branches)}"


def _upper(subject: Subject, numbers: Numbers) -> dict[str, object]:
    upper = subject.certificate["upper"]
    labels = {name: label for label, names in enumerate(upper["clustering"]) for name in names}
    return {
        "bound": numbers.at_most,
        "cuts": inline(numbers.upper_cuts),
        "labels": inline(labels[name] for name in subject.space.names),
        **{goal: _clique_proof(steps) for goal, steps in upper["no_clique"].items()},
    }


def _clique_proof(steps: list[Any]) -> str:
    """The steps list the proof's tree in prefix order."""
    proofs: list[str] = []
    for step in reversed(steps):
        if "branch" in step:
            proofs.append(f".branch {step['branch']} ({proofs.pop()}) ({proofs.pop()})")
        elif "drop" in step:
            proofs.append(f".drop {_vertices(step['drop'])} ({proofs.pop()})")
        else:
            sets = [_vertices(colour) for colour in step["colours"].split("|") if colour]
            colours = zip(sets, step.get("amounts", [1] * len(sets)), strict=True)
            listed = inline(f"⟨{members}, {amount}⟩" for members, amount in colours)
            proofs.append(f".colours {step.get('scale', 1)} {listed}")
    return proofs.pop()


def _vertices(numerals: str) -> str:
    return inline(map(int, numerals.split()))
