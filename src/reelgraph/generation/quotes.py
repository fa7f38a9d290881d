"""The sentences that a summary may quote, and the choice among them. Nothing is reworded."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reelgraph.results import Event, Passage, Quotation
from reelgraph.scene.embedding import Vectors, unit
from reelgraph.scene.text.sentences import sentences
from reelgraph.scene.text.terms import plain_words

_LONGEST_PAUSE, _MOST_CHARACTERS = 3, 400
_FULL_WORDS, _LONG_WORDS = 9, 40
_LEANING = re.compile(
    r"(and|but|so|or|then|because|also|it|its|they|their|he|she|this|that|these|those)\b", re.I
)
"""An English sentence that begins so needs the one before it."""
_SOUNDS = re.compile(r"[\[(♪].*[\])♪]")
"""A cue that tells of music or a noise."""
_NOVELTY = 0.35


@dataclass(frozen=True)
class Quote:
    text: str
    source: Literal["speech", "subtitles", "screen", "event"]
    start: float
    end: float
    ids: tuple[str, ...]
    confidence: float | None = None
    language: str | None = None

    @classmethod
    def of(cls, passages: Sequence[Passage], text: str) -> "Quote":
        first, ids = passages[0], tuple(passage.id for passage in passages)
        end = max(passage.end for passage in passages)
        return cls(text, first.source, first.start, end, ids, first.confidence, first.language)

    @classmethod
    def of_event(cls, event: Event) -> "Quote":
        return cls(event.sentence, "event", event.start, event.end, (event.id,), event.confidence)

    @property
    def fitness(self) -> float:
        """From 0 to 1, how well it can stand alone."""
        words = len(plain_words(self.text))
        length = min(words / _FULL_WORDS, 1, _LONG_WORDS / max(words, 1))
        flaws = [_LEANING.match(self.text), self.text[0].islower(), self.text[-1] in "?,"]
        return length * 0.8 ** sum(map(bool, flaws)) * (self.confidence or 1)


def spoken_quotes(passages: Sequence[Passage]) -> Iterator[Quote]:
    """Whole sentences, where cues have cut them. Talk with no full stops is quoted cue by cue."""
    runs: list[list[Passage]] = []
    for passage in (each for each in passages if not _SOUNDS.fullmatch(each.text)):
        last = runs[-1][-1] if runs else None
        if (
            not last
            or passage.start - last.end > _LONGEST_PAUSE
            or passage.language != last.language
        ):
            runs.append([])
        runs[-1].append(passage)
    for run in runs:
        for text, own in sentences([f"{each.text} " for each in run], run[0].language):
            if len(text) <= _MOST_CHARACTERS:
                yield Quote.of(run[own.start : own.stop], text)
            else:
                yield from (Quote.of([run[at]], run[at].text) for at in own)


def best(
    quotes: Sequence[Quote], meanings: Vectors, count: int, title: Vectors | None
) -> list[Quote]:
    """Those nearest to the middle of all and to any title, and least like each other, in order."""
    fitness = np.array([quote.fitness for quote in quotes])
    topic = unit(fitness @ meanings) + (0 if title is None else title)
    worth = fitness * np.maximum(meanings @ unit(topic), 0.01)
    chosen: list[int] = []
    while len(chosen) < count and (left := _unsaid(quotes, chosen)):
        alike = (meanings @ meanings[chosen].T).max(axis=1, initial=0)
        chosen.append(max(left, key=lambda at: worth[at] * (1 - _NOVELTY * alike[at])))
    return [quotes[at] for at in sorted(chosen)]


def as_text(quotes: Iterable[Quote]) -> tuple[str, list[Quotation]]:
    text, citations = "", []
    for quote in quotes:
        start = len(text) + bool(text)
        text += " " * bool(text) + quote.text.rstrip(",;:")
        text += "." * text[-1:].isalnum()
        times = [quote.start, quote.end]
        citations.append(
            Quotation(
                start=start, end=len(text), source=quote.source, times=times, ids=[*quote.ids]
            )
        )
    return text, citations


def _unsaid(quotes: Sequence[Quote], chosen: Sequence[int]) -> list[int]:
    said = {quotes[at].text for at in chosen}
    return [at for at, quote in enumerate(quotes) if quote.text not in said]
