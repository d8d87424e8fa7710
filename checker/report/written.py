"""A written proof as prose.

Every hypothesis, statement and blocking claim is printed from the formula that the verifier
checked. A step's `text` only connects them, through slots such as {1}, and can leave none out.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from checker.bitsets import members
from checker.claims.errata import errata, is_ours, remark, tally
from checker.report.formulas import formula, is_adjective, leaves
from checker.report.gains import Gains
from checker.report.prose import UNION, Paragraph, Piece, Prose, joined, prose, say, series
from checker.report.steps import written_steps
from checker.report.subject import Subject
from checker.report.typeset import applied, bracketed, name, symbols, words
from checker.verifier.maxloss.losses import loss
from checker.verifier.replay.steps import WHOLE, Replay, Step

OURS = "†"


@dataclass(frozen=True)
class WrittenProof:
    subject: Subject
    replay: Replay

    aim = say("Take any clustering. We find a coalition that $α$-blocks it.")

    @property
    def opening(self) -> Prose:
        """The coalitions, the notation and the definitions."""
        names = self.replay.space.names
        coalitions = [
            prose(name(label), symbols(" = "), UNION.join(name(names[i]) for i in sites))
            for label, sites in self.replay.coalitions.items()
        ]
        loss = [applied(words("loss"), *map(name, operands)) for operands in ("X", "XS")]
        sentences = [
            say("Let {}.", series(coalitions)) if coalitions else "",
            say(
                "We say that $X$ is with $Y$ if some cluster meets both. An inequality for {}, the "
                "loss in the clustering, or for {}, the loss in $S$, holds for every agent of $X$.",
                *loss,
            ),
        ]
        for own in filter(is_adjective, self.subject.document["replay"]["definitions"]):
            meaning = self._said(own["means"])
            sentences.append(say("Call {} {} if {}.", name(own["of"][0]), own["name"], meaning))
        for erratum in errata(self.subject.verdict):
            if erratum.kind == "gap":
                sentences.append(f"The printed proof has a gap in {self._place(erratum.step)}.")
        if any(is_ours(step.fields) for step in self.replay.steps.values()):
            sentences.append(f"We mark with {OURS} what the printed proof lacks.")
        return joined(sentences)

    @property
    def paragraphs(self) -> list[Paragraph]:
        """A paragraph for each case. The other steps run on."""
        found: list[Paragraph] = []
        for part in self._under(self.replay.steps[WHOLE], 0):
            if isinstance(part, Paragraph):
                found.append(part)
            elif found:
                found[-1] = replace(found[-1], body=joined([found[-1].body, part]))
            else:
                found.append(Paragraph(part))
        return found

    @property
    def corrections(self) -> list[Paragraph]:
        """What the paper prints instead, and a clustering for which that fails."""
        if not (found := errata(self.subject.verdict)):
            return []
        typeset = written_steps(self.subject)
        paragraphs = [Paragraph(say("It has {}.", tally(found)), "The printed proof.")]
        for erratum in found:
            step = self.replay.steps.get(erratum.step)
            if step and (example := typeset[step.name].counterexample):
                shown = prose(bracketed(example.clusters, "{}"))
                if example.q != self.replay.space.quota:
                    shown = say("{} at $q = ${}", shown, symbols(str(example.q)))
                body = self._misprint(step, shown)
            else:
                body = prose(erratum.reading)
            heading = f"{erratum.kind.capitalize()} in {self._place(erratum.step)}."
            paragraphs.append(Paragraph(body, heading, 1))
        return paragraphs

    def _misprint(self, step: Step, example: Prose) -> Prose:
        printed: Any = step.fields["printed"]
        if "cases" in printed:
            cases = series(map(self._place, printed["cases"]))
            return say("The paper has only {}, which leave out {}.", cases, example)
        claim = self._said(printed["show"]) if "show" in printed else self._blocked(printed)
        if "assume" in printed:
            claim = say("if {}, then {}", self._said(printed["assume"]), claim)
        return say("The paper says in effect that {}, which fails for {}.", claim, example)

    def _children(self, step: Step) -> list[Step]:
        return [other for other in self.replay.steps.values() if other.under == step.name]

    def _is_case(self, step: Step) -> bool:
        return "blocked_by" in step.fields or bool(self.replay.cases(step))

    @cached_property
    def _headings(self) -> dict[str, str]:
        """Cases are numbered, but for the size argument and for a case that stands alone."""
        prefixes, headings = {WHOLE: ""}, {}
        for step in self.replay.steps.values():
            cases = [
                case.name
                for case in self.replay.cases(step)
                if case.fields.get("assume") != ["crowded"] or self._children(case)
            ]
            for child in self._children(step):
                prefixes[child.name] = prefixes[step.name]
                if child.name in cases and len(cases) > 1:
                    number = f"{prefixes[step.name]}{cases.index(child.name) + 1}"
                    prefixes[child.name], headings[child.name] = f"{number}.", f"Case {number}"
        return headings

    def _place(self, step: str) -> str:
        """The innermost numbered case that holds the step of this name."""
        if step not in self.replay.steps:
            return "the padding"
        under = self.replay.steps[step].under
        return self._headings.get(step) or (self._place(under) if under else "the setup")

    def _under(self, step: Step, depth: int) -> Iterator[Paragraph | Prose]:
        """The steps under this one. A `Prose` continues the paragraph before it."""
        previous = None
        for child in self._children(step):
            heading, mark = self._headings.get(child.name, ""), OURS * is_ours(child.fields)
            body, conclusion = self._sentences(child, bool(heading))
            if heading:
                yield Paragraph(body, f"{heading}{mark}:", depth + 1)
            elif previous and self._narrows(previous):
                has_own_words = remark(child.fields, "text") or self._is_case(child)
                back = "" if has_own_words else self._return_to(step)
                yield Paragraph(joined([back, prose(body, mark)]), "", depth)
            else:
                yield prose(body, mark)
            yield from self._under(child, depth + bool(heading))
            if conclusion and any(map(self._narrows, self._children(child)[-1:])):
                yield Paragraph(joined([self._return_to(child), conclusion]), "", depth)
            elif conclusion:
                yield conclusion
            previous = child

    def _narrows(self, step: Step) -> bool:
        """Whether a reader would take the step's hypothesis to hold in the sentences after it."""
        text, below = remark(step.fields, "text"), self._children(step)
        is_supposed = "assume" in step.fields and (below or (text and "{assume}" not in text))
        return bool(self._is_case(step) or is_supposed or any(map(self._narrows, below)))

    def _return_to(self, step: Step) -> Prose:
        hypotheses: list[object] = []
        while step.under:
            hypotheses[:0] = filter(None, [step.fields.get("assume")])
            step = self.replay.steps[step.under]
        if not hypotheses:
            return say("Take any clustering again.")
        return say("Now suppose only that {}.", self._said(["and", *hypotheses]))

    def _sentences(self, step: Step, has_heading: bool) -> tuple[Prose, Prose]:
        """What comes before the steps under this one, and what comes after them."""
        fields: Any = step.fields
        slots = {str(n): self._said(tree) for n, tree in enumerate(fields.get("show", []), 1)}
        numbers = list(slots)
        if "assume" in fields:
            slots["assume"] = self._said(fields["assume"])
        if "blocked_by" in fields:
            slots["blocked"] = self._blocked(fields)

        parts = re.split(r"\{([^{}]+)\}", remark(fields, "text"))
        own = prose(*(self._slot(p, slots) if n % 2 else p for n, p in enumerate(parts)))
        left = {key: said for key, said in slots.items() if key not in parts[1::2]}
        statements = [left[n] for n in numbers if n in left]
        rest = joined(statements, "; ") if len(statements) > 2 else joined(statements, ", and ")

        opening = prose()
        if "assume" in left and has_heading:
            opening = say("{}.", left["assume"])
        elif "assume" in left and (own or self._children(step) or "blocked" in slots):
            opening = say("Suppose that {}.", left["assume"])
        elif "assume" in left:
            return (say("If {}, then {}.", left["assume"], rest) if rest else prose()), prose()
        lead = "Moreover, {}." if own else "Then {}." if opening else "Note that {}."
        body = joined([opening, own, say(lead, rest) if rest else ""])
        if "blocked" not in left:
            return body, prose()
        ending = say(": {}", reason) if (reason := self._reason(step)) else ""
        start = "So" if numbers or self._children(step) else "Then"
        return body, say("{} {}{}.", start, left["blocked"], ending)

    def _slot(self, key: str, slots: dict[str, Prose]) -> Piece:
        if key in slots:
            return slots[key]
        return self._place(key) if key in self.replay.steps else name(key)

    def _said(self, tree: Any) -> Prose:
        return formula(self.subject, tree).prose

    def _blocked(self, fields: Any) -> Prose:
        return self._said(["or", *(["blocks", own] for own in fields["blocked_by"])])

    def _reason(self, step: Step) -> Prose:
        """Why the step's one coalition blocks, unless the author has compared its losses."""
        fields: Any = step.fields
        shown = [own.fields.get("show") for own in (step, *self._children(step))]
        if len(fields["blocked_by"]) != 1 or "alpha" in leaves(shown):
            return prose()
        space, (coalition,) = self.replay.space, fields["blocked_by"]
        gains = Gains(self.subject, space)
        if self.replay.anchor is not None and coalition == ["guests"]:
            return gains.leaving(self.replay.anchor)
        sites = self.replay.coalitions[coalition]
        patterns = (self.replay.patterns[p] for p in members(step.scope))
        clusters = {cluster for pattern in patterns for cluster in pattern.clusters}
        least = {i: min(loss(space, i, own) for own in clusters if i in own) for i in sites}
        return series(gains.inequality(i, loss(space, i, sites), least[i]) for i in sites)
