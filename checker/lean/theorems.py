"""Theorems/NAME.lean: what a referee reads, in the terms of Corecheck/Definitions.lean."""

from dataclasses import dataclass
from fractions import Fraction

from checker.lean.data import root_conditions
from checker.lean.notation import comment, inline, stacked
from checker.lean.rounding import PLACES, Corollary
from checker.lean.subject import Kind, Numbers, Subject

MAX_WRITTEN_AGENTS = 40

ANY_FIELD = "{F : Type} [OrderedField F]"
MATRIX_NAMES = {Kind.TABLE: "distances", Kind.ROOTS: "squares", Kind.POINTS: "coordinates"}


@dataclass(frozen=True)
class Theorem:
    name: str
    about: str
    hypotheses: list[str]
    conclusion: list[str]
    proof: list[str]
    definition: str = ""  # of the instance that it speaks of

    @property
    def statement(self) -> str:
        head = "\n    ".join(self.hypotheses)
        return f"theorem {self.name} {head}".strip() + "\n    ".join([" :", *self.conclusion])

    def __str__(self) -> str:
        proof = "\n  ".join([" := by", *self.proof])
        return f"{self.definition}\n\n/-- {self.about} -/\n{self.statement}{proof}".lstrip()


@dataclass(frozen=True)
class Fact:
    """A statement about one instance, and its proof from `bounds`, the library's two halves."""

    statement: str
    proof: str


def theorems_of(subject: Subject, corollary: Corollary) -> list[Theorem]:
    theorems = [_exact(subject), _rational(subject, corollary)]
    if subject.irrational:
        theorems.append(_sign_change(subject))
    if subject.agents <= MAX_WRITTEN_AGENTS:
        theorems.append(_written_out(subject))
    return theorems


def theorems_file(name: str, source: str, theorems: list[Theorem]) -> str:
    parts = [
        f"import Certificates.{name}",
        comment("The terms are defined in Corecheck/Definitions.lean. The claim is from", [source]),
        f"open Corecheck Certificates.{name}\nnamespace Theorems.{name}",
        *map(str, theorems),
        f"end Theorems.{name}\n",
    ]
    return "\n\n".join(parts)


def _exact(subject: Subject) -> Theorem:
    numbers, hypotheses, root = subject.numbers, _hypotheses(subject), _root(subject)
    if numbers.kind is Kind.ROOTS:
        hypotheses.append("(sqrt : ∀ x : F, 0 ≤ x → ∃ y, 0 ≤ y ∧ y ^ 2 = x)")
        root += " sqrt"
    claim = _exact_claim(subject, _empty(numbers.kind, _k(subject)))
    about = "The claim, over the reals and any other ordered field that has its numbers."
    existence = _existence(subject, numbers, "Exact", "F", root, claim)
    return Theorem("exact", about, hypotheses, *existence)


def _rational(subject: Subject, corollary: Corollary) -> Theorem:
    numbers = corollary.rounded or subject.numbers
    empty, halves = _empty(numbers.kind, _k(subject)), []
    if "lower" in subject.certificate:
        halves.append(Fact(f"{empty} {_decimal(corollary.below)}", "Certificate.empty_at bounds"))
    if corollary.above:
        halves.append(
            Fact(f"¬{empty} {_decimal(corollary.above)}", "Certificate.nonempty_at bounds")
        )
    section = "Rounded" if corollary.rounded else "Exact"
    root = "NumberField.rationals_hasRoot"
    existence = _existence(subject, numbers, section, "Rat", root, _both(halves))
    about = "To six decimals, over the rationals, with no hypothesis."
    return Theorem("rational", about, [], *existence)


def _sign_change(subject: Subject) -> Theorem:
    polynomial, low, high = root_conditions(subject)
    about = "The polynomial changes sign on its interval, so there is such a real t."
    conclusion = [f"let p (t : Rat) := {polynomial}", f"p ({low}) * p ({high}) < 0"]
    return Theorem("sign_change", about, [], conclusion, ["decide +kernel"])


def _matrix(subject: Subject, name: str) -> str:
    """The definition of the instance, with a row for each agent."""
    numbers = subject.numbers
    sites = [i for i, weight in enumerate(subject.space.weights) for _ in range(weight)]
    table = ([numbers.lengths[numbers.ranks[i][j]] for j in sites] for i in sites)
    entries = [numbers.points[i] for i in sites] if numbers.points else table
    rows = [list(map(str, row)) for row in entries]
    # Lean takes a time that is quadratic in the number of powers, so each is written once.
    long = dict.fromkeys(entry for row in rows for entry in row if "^" in entry)
    short = {entry: f"a{number}" for number, entry in enumerate(long, 1)}
    written = (
        f"{comment('at', subject.groups[i])}\n{inline(short.get(x, x) for x in row)}"
        for i, row in zip(sites, rows, strict=True)
    )
    n, m = len(rows), len(rows[0])
    parameters = f"{ANY_FIELD} (t : F)" if subject.irrational else "(F : Type) [OrderedField F]"
    lines = [
        f"noncomputable def {name} {parameters} : Fin {n} → Fin {m} → F :=",
        *(f"let {letter} : F := {entry}" for entry, letter in short.items()),
        f"matrix {n} {m} {stacked(written)}",
    ]
    return "\n".join(lines).replace("\n", "\n  ")


def _written_out(subject: Subject) -> Theorem:
    numbers, n, k = subject.numbers, subject.agents, str(subject.space.k)
    name, hypotheses = MATRIX_NAMES[numbers.kind], _hypotheses(subject)
    matrix = f"{name} {'t' if subject.irrational else 'F'}"
    instance, arguments = f"({matrix})", "Exact.hasPoints rfl rfl" if numbers.points else "rfl rfl"
    if numbers.kind is Kind.ROOTS:
        instance, arguments = "d", "rfl rfl roots"
        hypotheses.append(
            f"(d : Fin {n} → Fin {n} → F) (roots : ∀ i j, 0 ≤ d i j ∧ d i j ^ 2 = {matrix} i j)"
        )
    claim = _exact_claim(subject, _empty(numbers.kind, k, instance))
    pattern, claim = _with_distance(subject, "Exact", instance, claim)
    lemma = f"Exact.valid.written_{numbers.kind.value} (F := F) (n := {n})"
    proof = [f"obtain {pattern} := {lemma} {_root(subject)} {arguments}", f"exact {claim.proof}"]
    about = "The claim holds for this instance, which is the certificate's own."
    conclusion = claim.statement.split("\n")
    return Theorem("written_out", about, hypotheses, conclusion, proof, _matrix(subject, name))


def _existence(
    subject: Subject, numbers: Numbers, section: str, field: str, root: str, claim: Fact
) -> tuple[list[str], list[str]]:
    """The statement that for every k and q some instance satisfies the claim, and its proof."""
    space, k = subject.space, _k(subject)
    q = "q" if space.family else str(space.quota)
    ranges = {"k": space.k} if subject.every_k else {}
    ranges |= {"q": space.quota} if space.family else {}
    shortfall = space.k * space.quota - subject.agents
    n = f"({k} * {q}{f' - {shortfall}' if shortfall else ''})" if ranges else str(subject.agents)

    variable, columns = ("x", len(numbers.points[0])) if numbers.points else ("d", n)
    prefix = "".join(f"∀ {name} ≥ {least}, " for name, least in ranges.items())
    pattern, claim = _with_distance(subject, section, variable, claim)
    hk, hq = "hk" if subject.every_k else "(Nat.le_refl _)", "hq" if space.family else "rfl"
    arguments = f"{root}{f' {section}.hasPoints' if numbers.points else ''} {hk} {hq} rfl"
    conclusion = f"{prefix}∃ {variable} : Fin {n} → Fin {columns} → {field},\n{claim.statement}"
    return conclusion.split("\n"), [
        *(f"intro {name} h{name}" for name in ranges),
        f"obtain ⟨{variable}, {pattern}⟩ := {section}.valid.exists_{numbers.kind.value}",
        f"  (F := {field}) (k := {k}) (q := {q}) (n := {n}) {arguments}",
        f"exact ⟨{variable}, {claim.proof}⟩",
    ]


def _with_distance(subject: Subject, section: str, d: str, claim: Fact) -> tuple[str, Fact]:
    """Names for the parts of the library's result, and the claim with what is known of a table."""
    if subject.numbers.points:
        return "bounds", claim
    known = Fact(f"IsDistance {d}", "distance")
    if subject.pseudometric:
        known = Fact(f"IsPseudometric {d}", f"metric {section}.triangles")
    return "⟨distance, metric, bounds⟩", _both([known, claim])


def _exact_claim(subject: Subject, empty: str) -> Fact:
    numbers = subject.numbers
    low, high, squared = numbers.at_least, numbers.at_most, numbers.kind is not Kind.TABLE
    alpha = "α ^ 2" if squared else "α"
    if str(high) == "1":
        claim = Fact(f"¬{empty} α", f"(bounds α hα).2 {'(one_le_sq hα)' if squared else 'hα'}")
    elif str(low) == str(high):
        claim = Fact(f"{empty} α ↔ {alpha} < {low}", "Certificate.exactly (bounds α hα)")
    else:
        halves = {
            "lower": Fact(f"({alpha} < {low} → {empty} α)", "(bounds α hα).1"),
            "upper": Fact(f"({high} ≤ {alpha} → ¬{empty} α)", "(bounds α hα).2"),
        }
        claim = _both([half for name, half in halves.items() if name in subject.certificate])
    return Fact(f"∀ α ≥ 1, {claim.statement}", f"fun α hα => {claim.proof}")


def _both(claims: list[Fact]) -> Fact:
    proofs = ", ".join(claim.proof for claim in claims)
    statement = " ∧\n".join(claim.statement for claim in claims)
    return Fact(statement, f"⟨{proofs}⟩" if len(claims) > 1 else proofs)


def _hypotheses(subject: Subject) -> list[str]:
    if not subject.irrational:
        return [ANY_FIELD]
    polynomial, low, high = root_conditions(subject)
    return [
        f"{ANY_FIELD} (t : F)",
        f"(root : {polynomial} = 0)",
        f"(near : {low} ≤ t ∧ t ≤ {high})",
    ]


def _root(subject: Subject) -> str:
    return "(t := t) ⟨root, near⟩" if subject.irrational else "NumberField.rationals_hasRoot"


def _k(subject: Subject) -> str:
    return "k" if subject.every_k else str(subject.space.k)


def _empty(kind: Kind, k: str, instance: str = "") -> str:
    if kind is Kind.POINTS:
        return f"EuclideanCoreIsEmpty {instance or 'x'} {k}"
    return f"CoreIsEmpty {instance or 'd'} {k}"


def _decimal(alpha: Fraction) -> str:
    whole, places = divmod(int(alpha * 10**PLACES), 10**PLACES)
    return f"{whole}.{places:0{PLACES}}"
