"""What a transcriber gives, and how any back end chooses a language and doubts its own words."""

import zlib
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from reelgraph.errors import SettingsError

SAMPLE_RATE = 16_000

_TOKENS_PER_SECOND, _MOST_TOKENS = 20, 220
_MOST_BYTES_PER_SECOND = 25
_SURE_OF_LANGUAGE = 0.8
_REPETITIVE = 2.4
"""Whisper's own bound on how well a text may compress."""
_INVENTED = -1.2


class Word(NamedTuple):
    """Or a mark of punctuation. It has its space before it, so that words add up to the text."""

    start: float
    end: float
    text: str
    chance: float


class Transcript(NamedTuple):
    language: str
    words: list[Word]


class Hints(NamedTuple):
    language: str | None = None
    """The language that is spoken, where the user has said."""
    vocabulary: Sequence[str] = ()
    usual: str | None = None
    """The language that has been spoken most so far."""

    @property
    def prompt(self) -> str:
        """Whisper takes it for what was said before, and goes on in the same spelling."""
        return f" {', '.join(self.vocabulary)}." * bool(self.vocabulary)

    def check(self, model: str, known: Collection[str]) -> None:
        if self.language not in (None, *known):
            raise SettingsError(f"Cannot use language: {model} does not know {self.language!r}.")

    def languages(self, chances: Sequence[Mapping[str, float]]) -> list[str]:
        """For each of some sounds. One that is too short to tell goes with the others."""
        usual = self.usual or max(chances[0], key=lambda code: sum(c[code] for c in chances))
        best = [max(each, key=each.__getitem__) for each in chances]
        return [
            own if each[own] >= _SURE_OF_LANGUAGE else usual
            for own, each in zip(best, chances, strict=True)
        ]


def most_tokens(samples: int) -> int:
    """More than anyone says in that time. It ends a model that has begun to repeat itself."""
    return min(_TOKENS_PER_SECOND * (1 + samples // SAMPLE_RATE), _MOST_TOKENS)


def repeats_itself(transcript: Transcript, samples: int) -> bool:
    """People repeat themselves too, but not faster than anyone can speak."""
    text = "".join(word.text for word in transcript.words).encode()
    too_fast = len(text) > _MOST_BYTES_PER_SECOND * samples / SAMPLE_RATE
    return too_fast and len(text) > _REPETITIVE * len(zlib.compress(text))


def is_invented(log_chance: float, no_speech: float) -> bool:
    """From its tokens' mean, and the model's own chance that nobody speaks."""
    return log_chance - no_speech < _INVENTED
