"""Check the words of a short proof by brute force, knowing only the instance and the text.

A sentence may use the facts that it cites, those of the sentence before, the coalition that it
names, and that the cluster of w is small. Its own facts must follow in every clustering of sites.
"""

import re
from itertools import product

import numpy as np

import checker
from tests.support import bundled

CLOSE = 1e-10  # the gains that are not exactly tight differ from the bound by far more


class Referee:
    def __init__(self, name):
        instance = bundled(name).at()
        self.bound = float(checker.core_value(instance))
        self.index = {site: i for i, site in enumerate(instance.names)}
        self.weights, self.q = np.array(instance.weights), instance.quota(instance.k)
        self.d = instance.distances.estimates() ** (0.5 if instance.distances.squared else 1)
        labels = np.array(list(product([0], *[range(instance.k)] * (len(self.d) - 1))))
        together = labels[:, :, None] == labels[:, None, :]
        self.together = together[together[:, self.index["w"]] @ self.weights <= self.q]
        self.loss = (self.together * self.d).max(axis=2)
        self.site = rf"(?:{'|'.join(self.index)})\b"

    def sites(self, words):
        return [self.index[site] for site in re.findall(rf"\b{self.site}", words)]

    def number(self, words):
        if words.startswith("d("):
            return self.d[tuple(self.sites(words))]
        source = re.sub(r"(\d)t", r"\1*t", words).replace("·", "*").replace("−", "-")
        return eval(source.replace("^", "**"), {"t": self.bound})

    def facts(self, sentence):
        """For each fact that is stated, the clusterings in which it holds, and its number."""
        several = rf"{self.site}(?:(?:, | or | and | nor ){self.site}(?! (?:is|loses|can)\b))*"
        verbs = "is with none of|is with neither|is not with|can only be with|is with"
        length = rf"d\({self.site}, {self.site}\)|\S*[^\s,]"
        pattern = (
            rf"\b({self.site}) (?:({verbs}) ({several}))?"
            rf"(?:(?:,? and (?:so )?)?loses at least ({length}))?(?: \((\d+)\))?"
        )
        for site, verb, others, loss, label in re.findall(pattern, sentence):
            i, listed = self.index[site], self.sites(others)
            if verb == "can only be with":
                listed = [j for j in self.index.values() if j not in (i, *listed)]
            holds = self.together[:, i, listed].any(axis=1) == (verb == "is with")
            if loss:
                holds = holds & (self.loss[:, i] >= self.number(loss) * (1 - CLOSE))
            if verb or loss:
                yield holds, label

    def blocked(self, sentence):
        """Where the coalition that the sentence names blocks. Its inequalities must be right."""
        if not (found := re.search(r"\{(.*)\} blocks: (.*)", sentence)):
            return False
        members = self.sites(found[1])
        new = self.d[:, members].max(axis=1)
        assert self.weights[members].sum() >= self.q
        shown = self.sites("".join(re.findall(r"((?:\w+(?:, | and ))*\w+ )leaves? w", found[2])))
        for after, before, cause in re.findall(r"α·?(\S*) < (\S+) [=≤] (\w+\(.*?\))", found[2]):
            shown.append(i := self.sites(cause)[0])
            assert np.isclose(self.number(after or "1"), new[i])
            assert self.number(before) >= self.bound * new[i] * (1 - CLOSE)
        for before, after in re.findall(r"(d\(.*?\))/(d\(.*?\))", found[2]):
            shown.append(i := self.sites(before)[0])
            assert self.number(after) == new[i]
            assert self.number(before) >= self.bound * new[i] * (1 - CLOSE)
        assert sorted(shown) == members
        return (self.loss[:, members] >= self.bound * new[members] * (1 - CLOSE)).all(axis=1)


def check_sentences(name, paragraphs, edit=str):
    referee = Referee(name)
    everywhere = np.ones(len(referee.loss), dtype=bool)
    known, scope, left = {0: {}}, {0: everywhere}, everywhere.copy()
    for paragraph in paragraphs:
        text, depth = edit(paragraph.body.text), paragraph.depth
        numbered = known[depth] = dict(known[max(depth - 1, 0)])
        before = everywhere
        for position, sentence in enumerate(re.split(r"\. (?=[A-Z][a-z])", text[:-1])):
            cited = re.match(r"(?:Then, |But then, |But )?[Bb]y \((.*?)\)", sentence)
            given = before.copy()
            for label in cited[1].split(", ") if cited else ():
                given &= numbered[label]
            given &= np.logical_not(referee.blocked(sentence))
            stated = list(referee.facts(re.sub(r", or else .*|blocks: .*", "", sentence)))
            before = np.all([everywhere, *(holds for holds, _ in stated)], axis=0)
            if depth and position == 0:
                scope[depth] = scope[depth - 1] & before
            elif sentence.startswith("But"):
                assert not given.any(), sentence
                left &= ~scope[depth]
            else:
                assert stated and before[given].all(), sentence
            numbered |= {label: holds for holds, label in stated if label}
    assert not left.any()
