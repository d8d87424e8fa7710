"""A short proof that corecheck found, as prose.

Each sentence cites the facts that it uses. A fact gets a number if any sentence but the next one
uses it, so the proof is worded twice: the first time shows which facts those are.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from checker.claims.short import ShortProof
from checker.claims.short.argument import (
    Apart,
    Blocks,
    Case,
    Crowded,
    Deduction,
    Fact,
    FarMate,
    LosesAtLeast,
    LosesLess,
    Pigeonhole,
    Sites,
    Symmetry,
    Together,
)
from checker.report.gains import Gains
from checker.report.prose import (
    Paragraph,
    Piece,
    Prose,
    case_label,
    joined,
    none_of,
    prose,
    say,
    series,
)
from checker.report.subject import Subject
from checker.report.typeset import NO_BREAK, symbols

Place = tuple[int, int]  # where a fact is stated: its sentence, and its position among all facts


@dataclass(frozen=True)
class FoundProof:
    subject: Subject
    proof: ShortProof

    aim = say("Suppose that some clustering is in the $α$-core.")

    @cached_property
    def _gains(self) -> Gains:
        return Gains(self.subject, self.subject.verdict.space)

    @property
    def opening(self) -> Prose:
        if self.subject.space.squared:
            how = say("its old loss over its new one is at least {}", self._gains.bound)
        else:
            how = say("$α$ times its new loss is below its old one")
        sentences = [
            say(
                "Each coalition below has at least $q$ agents, and to show that it blocks we check "
                "for each member that {}.",
                how,
            )
        ]
        if (anchor := self.proof.anchor) is not None:
            far = self._gains.site(anchor)
            reason = say(", as {}", why) if (why := self._gains.leaving(anchor)) else ""
            sentences += [
                say("Agents who leave {} pass this test{}.", far, reason),
                say("In particular, the cluster of {} has at most $q$ agents.", far),
            ]
        return joined(sentences)

    @property
    def paragraphs(self) -> list[Paragraph]:
        draft = _Writer(self._gains, self.proof.anchor, {})
        list(draft.case(self.proof.argument, ()))
        numbers = {place: number for number, place in enumerate(sorted(draft.cited), 1)}
        final = _Writer(self._gains, self.proof.anchor, numbers)
        return [paragraph for paragraph in final.case(self.proof.argument, ()) if paragraph.body]


@dataclass
class _Writer:
    gains: Gains
    anchor: int | None
    numbers: dict[Place, int]
    places: dict[Fact, Place] = field(default_factory=dict)  # of the facts that hold here
    cited: set[Place] = field(default_factory=set)
    sentence: int = 0

    def case(self, case: Case, number: tuple[int, ...]) -> Iterator[Paragraph]:
        self.sentence += 2  # so that nothing in another paragraph is the sentence before
        hypothesis = joined((self._stated(fact, self._assumed(fact)) for fact in case.assume), "; ")
        sentences = [say("{}.", hypothesis) if hypothesis else prose()]
        for separate, run in groupby(filter(self._is_new, case.deductions), _separate_sites):
            if separate:
                sentences.append(self._pigeonholes(separate, list(run)))
            else:
                sentences += map(self._deduction, run)
        if case.like:
            sentences.append(self._symmetry(case.like, number))
        yield Paragraph(joined(sentences), f"{case_label(number)}:" * bool(number), len(number))
        known = self.places
        for position, below in enumerate(case.cases, 1):
            self.places = dict(known)
            yield from self.case(below, (*number, position))

    def _is_new(self, deduction: Deduction) -> bool:
        """A loss that only one site can cause is already worded as being with that site."""
        reason, fact = deduction.reason, deduction.fact
        if not (isinstance(reason, FarMate) and isinstance(fact, Together)):
            return True
        if len(self._far(reason.site, reason.loss)) > 1:
            return True
        self.places[fact] = self.places[LosesAtLeast(reason.site, reason.loss)]
        return False

    def _symmetry(self, like: Symmetry, number: tuple[int, ...]) -> Prose:
        from sympy.combinatorics import Permutation  # SymPy takes 0.4 s to import

        cycles = Permutation(list(like.image)).cyclic_form
        moves = (symbols(" ↦ ").join(map(self.gains.site, [*own, own[0]])) for own in cycles)
        model = case_label((*number[:-1], like.case + 1))
        return say("This is the image of {} under the symmetry {}.", model, series(moves))

    def _sites(self, sites: Iterable[int], conjunction: str = "and") -> Prose:
        return series(map(self.gains.site, sites), conjunction)

    def _far(self, site: int, loss: int) -> list[int]:
        """Who would cause the loss. Of a group of twins, only the first is named."""
        space = self.gains.space
        distinct = map(space.site, self.gains.subject.space.names)
        return [j for j in distinct if space.geometry.row(site)[j] >= loss]

    def _stated(self, fact: Fact, words: Prose | None = None) -> Prose:
        self.places[fact] = place = self.sentence, len(self.places)
        if place not in self.numbers:
            return words or self._fact(fact)
        label = symbols(f"({self.numbers[place]})").inside("@", "<b>@</b>", "@", r"\mathbf{@}")
        return prose(words or self._fact(fact), NO_BREAK, label)

    def _assumed(self, fact: Fact) -> Prose:
        """A loss is given by those who would cause it, so that two cases are plainly opposites."""
        if isinstance(fact, Together | Apart) or len(far := self._far(fact.site, fact.loss)) == 1:
            return self._fact(fact)
        site = self.gains.site(fact.site)
        if isinstance(fact, LosesLess):
            return say("{} is with {}", site, none_of(map(self.gains.site, far)))
        loss = self.gains.length(fact.site, fact.loss)
        return say("{} is with {}, and so loses at least {}", site, self._sites(far, "or"), loss)

    def _fact(self, fact: Fact) -> Prose:
        site = self.gains.site
        if isinstance(fact, Together | Apart):
            verb = "is" if isinstance(fact, Together) else "is not"
            return say("{} {} with {}", site(fact.first), verb, site(fact.second))
        i, far = fact.site, self._far(fact.site, fact.loss)
        if len(far) == 1:
            return self._fact((Apart if isinstance(fact, LosesLess) else Together)(i, *far))
        if isinstance(fact, LosesAtLeast):
            return say("{} loses at least {}", site(i), self.gains.length(i, fact.loss))
        near = [j for j in self._far(i, 0) if j != i and j not in far]
        if 0 < len(near) < len(far):
            return say("{} can only be with {}", site(i), self._sites(near, "or"))
        return say("{} is with {}", site(i), none_of(map(site, far)))

    def _lead(self, premises: Iterable[Fact], is_last: bool) -> str:
        """Begin a sentence that uses these facts."""
        places = {self.places[fact] for fact in premises}
        earlier = sorted(place for place in places if place[0] < self.sentence)
        self.cited.update(earlier)
        self.sentence += 1
        if not earlier:
            return "But then" if is_last else "Then" if places else "Now"
        by = f"by{NO_BREAK}({', '.join(str(self.numbers.get(place)) for place in earlier)}),"
        if len(earlier) < len(places):
            return f"But then, {by}" if is_last else f"Then, {by}"
        return f"But {by}" if is_last else by.capitalize()

    def _deduction(self, deduction: Deduction) -> Prose:
        fact, gains = deduction.fact, self.gains
        lead = self._lead(deduction.premises, fact is None)
        match deduction.reason:
            case Blocks() as reason:
                blocks = say("{} blocks: {}", gains.set_of(reason.members), self._why(reason))
                said = blocks if fact is None else say("{}, or else {}", self._stated(fact), blocks)
            case Crowded(sites):
                assert self.anchor is not None
                crowd = gains.set_of([*sites, self.anchor])
                if fact is None:
                    said = say("one cluster holds {}, which has more than $q$ agents", crowd)
                else:
                    said = say("{}, as {} has more than $q$ agents", self._stated(fact), crowd)
            case FarMate(i, loss, options):
                far = self._far(i, loss)
                need = say(
                    "the loss of {} must come from {}", gains.site(i), self._sites(far, "or")
                )
                if fact is None:
                    said = say("{}, and {} is with none of them", need, gains.site(i))
                else:
                    said = say("{}, so {}", need, self._placed(i, options, fact, len(far)))
        return say("{} {}.", lead, said)

    def _why(self, reason: Blocks) -> Prose:
        """An inequality for each member, but for those whose gain the opening has shown."""
        lines: list[Piece] = []
        leaving = []
        for own in reason.gains:
            causes = self._far(own.member, own.old) if own.mate is None else [own.mate]
            if causes == [self.anchor] and self.anchor not in reason.members:
                leaving.append(own.member)
            else:
                lines.append(self.gains.inequality(own.member, own.new, own.old, own.mate))
        if leaving:
            assert self.anchor is not None
            verb = "leave" if leaving[1:] else "leaves"
            lines.append(say("{} {} {}", self._sites(leaving), verb, self.gains.site(self.anchor)))
        return series(lines) if len(leaving) < 2 else joined(lines, ", and ")

    def _pigeonholes(self, separate: Sites, deductions: list[Deduction]) -> Prose:
        """Deductions in a row that place sites in the same k clusters."""
        facts = [deduction.fact for deduction in deductions]
        premises = [fact for own in deductions for fact in own.premises if fact not in facts]
        lead, results = self._lead(premises, None in facts), []
        for deduction in deductions:
            reason, fact = deduction.reason, deduction.fact
            assert isinstance(reason, Pigeonhole)
            if fact is None:
                results.append(say("{} can join none of them", self.gains.site(reason.site)))
            else:
                results.append(self._placed(reason.site, reason.options, fact, len(separate)))
        link = "and" if facts == [None] else "so"
        sentence = "{} {} occupy all $k$ clusters, {} {}."
        return say(sentence, lead, self._sites(separate), link, series(results))

    def _placed(self, site: int, options: Sites, fact: Fact, candidates: int) -> Prose:
        """The site is with one of the options. They are named if some candidate is excluded."""
        if not isinstance(fact, LosesAtLeast) or (len(options), site) == (candidates, fact.site):
            return self._stated(fact)
        where = say("{} is with {}", self.gains.site(site), self._sites(options, "or"))
        if fact.site != site:
            return say("{}, whence {}", where, self._stated(fact))
        loss = self.gains.length(site, fact.loss)
        return self._stated(fact, say("{} and loses at least {}", where, loss))


def _separate_sites(deduction: Deduction) -> Sites:
    return deduction.reason.separate if isinstance(deduction.reason, Pigeonhole) else ()
