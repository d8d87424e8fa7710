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
from checker.claims.errata import errata, remark, tally
from checker.report.formulas import adjectives, blocked, formula, leaves
from checker.report.gains import Gains
from checker.report.prose import UNION, Paragraph, Piece, Prose, joined, prose, say, series
from checker.report.steps import OURS, Step, counterexample, outline
from checker.report.subject import Subject
from checker.report.typeset import applied, bracketed, expression, name, symbols, words
from checker.verifier.maxloss.losses import loss
from checker.verifier.replay.steps import WHOLE, Replay

# A power such as 2^(1/5), or a name such as G1. Before most words, "a" is the article.
SYMBOL = re.compile(
    r"(?<![\w'’.])([1-9]\^\([1-9]/[1-9]\)|(?![aA] (?!(?:and|or|is|with)\b))[A-Za-z][0-9]{0,2}\b)"
)


@dataclass(frozen=True)
class WrittenProof:
    subject: Subject
    replay: Replay

    aim = say("Take any clustering. We find a coalition that $α$-blocks it.")

    @cached_property
    def steps(self) -> dict[str, Step]:
        return outline(self.subject, self.replay)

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
        for own in adjectives(self.subject):
            meaning = self._said(own["means"])
            sentences.append(say("Call {} {} if {}.", name(own["of"][0]), own["name"], meaning))
        for erratum in errata(self.subject.verdict):
            if erratum.kind == "gap":
                sentences.append(
                    f"The printed proof has a gap in {self.steps[erratum.step].place}."
                )
        if any(step.mark for step in self.steps.values() if step.above):
            sentences.append(f"We mark with {OURS} what the printed proof lacks.")
        return joined(sentences)

    @property
    def paragraphs(self) -> list[Paragraph]:
        """A paragraph for each case. The other steps run on."""
        found: list[Paragraph] = []
        for part in self._under(self.steps[WHOLE]):
            if isinstance(part, Paragraph):
                found.append(part)
            elif found:
                found[-1] = replace(found[-1], body=joined([found[-1].body, part]))
            else:
                found.append(Paragraph(part))
        return found

    @property
    def corrections(self) -> list[Paragraph]:
        """What the paper prints, a clustering for which that fails, and the correction."""
        if not (found := errata(self.subject.verdict)):
            return []
        paragraphs = [Paragraph(say("It has {}.", tally(found)), "The printed proof.")]
        for erratum in found:
            step = self.steps[erratum.step]
            words_given = erratum.reading or not step.above
            sentences = [self._typeset(erratum.reading) if words_given else self._paraphrase(step)]
            if step.above:
                sentences.append(say("A counterexample is {}.", self._counterexample(step)))
            if erratum.repair:
                sentences.append(say("Correction: {}", self._typeset(erratum.repair)))
            body = joined(sentences)
            paragraphs.append(Paragraph(body, f"{erratum.kind.capitalize()} in {step.place}.", 1))
        return paragraphs

    def _typeset(self, text: str) -> Prose:
        """The claim file's words, with their powers, sites and coalitions as mathematics."""
        names = {*self.replay.space.names, *self.replay.coalitions}

        def typeset(symbol: str) -> Piece:
            if "^" in symbol:
                return expression(symbol)
            return name(symbol) if symbol in names else symbol

        parts = SYMBOL.split(text)
        return prose(*(typeset(part) if n % 2 else part for n, part in enumerate(parts)))

    def _paraphrase(self, step: Step) -> Prose:
        """The printed form, for a claim file that does not put it in words."""
        printed = step.fields["printed"]
        if "cases" in printed:
            cases = series(self.steps[case].place for case in printed["cases"])
            return say("The paper has only {}.", cases or "its hypothesis")
        claim = self._said(printed["show"] if "show" in printed else blocked(printed))
        if "assume" in printed:
            claim = say("if {}, then {}", self._said(printed["assume"]), claim)
        return say("The paper says in effect that {}.", claim)

    def _counterexample(self, step: Step) -> Prose:
        found = counterexample(self.subject, step)
        shown = prose(bracketed(found.clusters, "{}"))
        is_least = found.q == self.replay.space.quota
        return shown if is_least else say("{} at $q = ${}", shown, symbols(str(found.q)))

    def _under(self, step: Step) -> Iterator[Paragraph | Prose]:
        """The steps under this one. A `Prose` continues the paragraph before it."""
        previous, depth = None, len(step.number)
        for child in step.children:
            body, conclusion = self._sentences(child)
            if child.is_numbered:
                yield Paragraph(body, f"{child.place}{child.mark}:", depth + 1)
            elif previous and _narrows(previous):
                has_own_words = remark(child.fields, "text") or _is_case(child)
                back = "" if has_own_words else self._return_to(step)
                yield Paragraph(joined([back, prose(body, child.mark)]), "", depth)
            else:
                yield prose(body, child.mark)
            yield from self._under(child)
            if conclusion and child.children and _narrows(child.children[-1]):
                yield Paragraph(joined([self._return_to(child), conclusion]), "", depth)
            elif conclusion:
                yield conclusion
            previous = child

    def _return_to(self, step: Step) -> Prose:
        if not step.hypotheses:
            return say("Take any clustering again.")
        return say("Now suppose only that {}.", self._said(["and", *step.hypotheses]))

    def _sentences(self, step: Step) -> tuple[Prose, Prose]:
        """What comes before the steps under this one, and what comes after them."""
        fields = step.fields
        slots = {str(n): self._said(tree) for n, tree in enumerate(fields.get("show", []), 1)}
        numbers = list(slots)
        if "assume" in fields:
            slots["assume"] = self._said(fields["assume"])
        if "blocked_by" in fields:
            slots["blocked"] = self._said(blocked(fields))

        parts = re.split(r"\{([^{}]+)\}", remark(fields, "text"))
        own = prose(*(self._slot(p, slots) if n % 2 else p for n, p in enumerate(parts)))
        left = {key: said for key, said in slots.items() if key not in parts[1::2]}
        statements = [left[n] for n in numbers if n in left]
        rest = joined(statements, "; ") if len(statements) > 2 else joined(statements, ", and ")

        opening = prose()
        if "assume" in left and step.is_numbered:
            opening = say("{}.", left["assume"])
        elif "assume" in left and (own or step.children or "blocked" in slots):
            opening = say("Suppose that {}.", left["assume"])
        elif "assume" in left:
            return (say("If {}, then {}.", left["assume"], rest) if rest else prose()), prose()
        lead = "Moreover, {}." if own else "Then {}." if opening else "Note that {}."
        body = joined([opening, own, say(lead, rest) if rest else ""])
        if "blocked" not in left:
            return body, prose()
        ending = say(": {}", reason) if (reason := self._reason(step)) else ""
        start = "So" if numbers or step.children else "Then"
        return body, say("{} {}{}.", start, left["blocked"], ending)

    def _slot(self, key: str, slots: dict[str, Prose]) -> Piece:
        if key in slots:
            return slots[key]
        return self.steps[key].place if key in self.replay.steps else name(key)

    def _said(self, tree: Any) -> Prose:
        return formula(self.subject, tree).prose

    def _reason(self, step: Step) -> Prose:
        """Why the step's one coalition blocks, unless the author has compared its losses."""
        fields = step.fields
        shown = [own.fields.get("show") for own in (step, *step.children)]
        if len(fields["blocked_by"]) != 1 or "alpha" in leaves(shown):
            return prose()
        space, (coalition,) = self.replay.space, fields["blocked_by"]
        gains = Gains(self.subject, space)
        if self.replay.anchor is not None and coalition == ["guests"]:
            return gains.leaving(self.replay.anchor)
        sites = self.replay.coalitions[coalition]
        patterns = (self.replay.patterns[p] for p in members(self.replay.steps[step.name].scope))
        clusters = {cluster for pattern in patterns for cluster in pattern.clusters}
        least = {i: min(loss(space, i, own) for own in clusters if i in own) for i in sites}
        return series(gains.inequality(i, loss(space, i, sites), least[i]) for i in sites)


def _is_case(step: Step) -> bool:
    return "blocked_by" in step.fields or bool(step.cases)


def _narrows(step: Step) -> bool:
    """Whether a reader would take the step's hypothesis to hold in the sentences after it."""
    text, below = remark(step.fields, "text"), step.children
    is_supposed = "assume" in step.fields and (below or (text and "{assume}" not in text))
    return bool(_is_case(step) or is_supposed or any(map(_narrows, below)))
