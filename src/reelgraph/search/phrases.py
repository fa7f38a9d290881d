"""How well passages fit a query: as its very words, nearly so, or by what they mean."""

import math
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from reelgraph.results import Passage
from reelgraph.scene.passages import SCREEN, shared_seconds
from reelgraph.scene.text.lexicon import lemmas
from reelgraph.scene.text.terms import folded, plain_words, terms
from reelgraph.scene.text.words import is_function_word
from reelgraph.search.wording import absences

_RUNS_ON_SECONDS = 3
"""A phrase may go on into a passage that follows so soon."""
_EXACT = {"telling": 1.0, "everyday": 0.8, "empty": 0.55}
"""The score of an exact phrase. Who looks for "a dog" may rather see one than hear the word."""
_QUOTES = '"“”'
_RESPELT = 0.001
_NEAR, _NEAR_SCORES = 0.8, (0.75, 0.995)
"""From this likeness of their letters, words may be the query's, misheard or mistyped."""
_FEWEST_NEAR_LETTERS = 6
_MEANING, _WORDS, _BIAS, _MOST_BY_MEANING = 10, 2, -4.6, 0.9
"""Log-odds. A score of 0.5 takes a cosine of 0.48, or of 0.28 with all of the words."""
_SCRAP_WORDS, _SCRAP = 4, -1.3
"""Log-odds for each word that a passage has under so many. A logo or a label seems to mean much."""
_FEW_WORDS, _LOOSE_SCREEN = 2, -1.2
"""Log-odds for text on screen that lacks some of the query's words, where meaning misleads most:
the query is that short, or it rules something out, which the encoder does not hear."""


@dataclass(frozen=True)
class Fit:
    passages: Sequence[Passage]
    score: float
    signals: dict[str, float]


class Phrase:
    def __init__(self, text: str, everyday: Container[str]) -> None:
        """`everyday` holds the terms for things that are often seen."""
        self.terms, words = terms(text), plain_words(text)
        self._as_typed = re.compile(
            rf"(?<![a-z\d]){re.escape(folded(text).strip(_QUOTES))}(?![a-z\d])"
        )
        self._letters = "".join(words)
        pairs = zip(self.terms, words, strict=True)
        self._content = {term for term, word in pairs if not is_function_word(word)}
        self._numbers = {word for word in words if word[0].isdigit()}
        telling = len(words) > 3 or len(self._content) > 1
        telling |= any(term not in everyday for term in self._content)
        self._exact = _EXACT["telling" if telling else "everyday" if self._content else "empty"]
        # One known word is not taken for another, as "painting" would be for "pointing".
        loose = len(words) > 2 or any(word.isalpha() and not lemmas(word) for word in words)
        self._is_vague = len(self._content) <= _FEW_WORDS or bool(absences(text.lower())[1])
        self._may_be_near = loose and telling and len(self._letters) >= _FEWEST_NEAR_LETTERS

    def fit(
        self, passage: Passage, before: Sequence[Passage], after: Sequence[Passage], meaning: float
    ) -> Fit:
        """The best of a passage alone, and with its neighbours. `meaning` is its cosine."""
        own = {*terms(passage.text)}
        words = len(self._content & own) / len(self._content) if self._content else 0
        scrap = max(0, _SCRAP_WORDS - len(own)) * (1 - words)
        odds = _MEANING * meaning + _WORDS * words + _SCRAP * scrap + _BIAS
        odds += _LOOSE_SCREEN * (self._is_vague and passage.source == SCREEN and words < 1)
        score = _MOST_BY_MEANING / (1 + math.exp(-odds)) * (1 if self._numbers <= own else 0.4)
        best = Fit([passage], score, {"meaning": meaning, "words": words, "phrase": 0})
        for run in _runs(passage, before, after):
            likeness, score = self._as_phrase(" ".join(each.text for each in run))
            if score > best.score and not self._needs_less(run, score):
                best = Fit(run, score, best.signals | {"phrase": likeness})
        return best

    def _needs_less(self, run: Sequence[Passage], score: float) -> bool:
        """Whether it would do as well without its first or its last passage."""
        parts = (run[1:], run[:-1]) if len(run) > 1 else ()
        return any(self._as_phrase(" ".join(p.text for p in own))[1] >= score for own in parts)

    def _as_phrase(self, text: str) -> tuple[float, float]:
        """The likeness of the part of a text that is most like the query, and its score."""
        own, words = terms(text), plain_words(text)
        if self.terms and f" {' '.join(self.terms)} " in f" {' '.join(own)} ":
            return 1, self._exact - _RESPELT * (not self._as_typed.search(folded(text)))
        if not (self._may_be_near and self._numbers <= {*own}):
            return 0, 0
        size = len(self.terms)
        parts = [
            "".join(words[at : at + count])
            for count in range(max(1, size - 2), size + 2)
            for at in range(len(words))
        ]
        found = process.extractOne(self._letters, parts, scorer=fuzz.ratio)
        if not found or (likeness := found[1] / 100) < _NEAR:
            return 0, 0
        least, most = _NEAR_SCORES
        return likeness, least + (most - least) * (likeness - _NEAR) / (1 - _NEAR)


def _runs(
    passage: Passage, before: Sequence[Passage], after: Sequence[Passage]
) -> Iterator[list[Passage]]:
    earlier, later = (
        [each for each in side if shared_seconds(each, passage) > -_RUNS_ON_SECONDS]
        for side in (before, after)
    )
    yield [passage]
    yield from ([passage, each] for each in later)
    yield from ([each, passage] for each in earlier)
    if earlier and later:
        yield [*earlier, passage, *later]
