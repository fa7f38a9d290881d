"""Timed words as passages of about a sentence each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from reelgraph.models.transcripts import Transcript, Word
from reelgraph.scene.passages import SPEECH, Passage
from reelgraph.scene.text.sentences import sentences
from reelgraph.scene.text.words import WORD

_LONGEST_PAUSE = 2
_LONGEST_SECONDS, _MOST_CHARACTERS = 15, 250
_COMMA_AS_PAUSE = 0.3
_BRIEFEST = 0.3
_GUESSED = 0.25


def spoken_passages(transcripts: Iterable[Transcript], duration: float) -> Iterator[Passage]:
    for language, words in _runs(transcripts):
        starts = {own.start for _, own in sentences([word.text for word in words], language)}
        for first, stop in pairwise(sorted({0, *starts, len(words)})):
            for part in _short_parts(words[first:stop]):
                if said := [word for word in part if WORD.search(word.text)]:
                    start = min(said[0].start, duration)
                    end = round(min(max(said[-1].end, start + _BRIEFEST), duration), 3)
                    text = " ".join("".join(word.text for word in part).split())
                    sure = round(fmean(word.chance for word in said), 3)
                    if sure >= _GUESSED:
                        yield Passage(SPEECH, start, end, text, language, sure)


def _runs(transcripts: Iterable[Transcript]) -> Iterator[Transcript]:
    """A sentence may run on into the next window, but not over a long pause or into a language."""
    run = Transcript("", [])
    for language, words in transcripts:
        for word in words:
            paused = run.words and word.start - run.words[-1].end > _LONGEST_PAUSE
            if language != run.language or (paused and WORD.search(word.text)):
                yield run
                run = Transcript(language, [])
            run.words.append(word)
    yield run


def _short_parts(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """A sentence that runs on is cut at its longest pause, or at a comma, away from its ends."""
    long = words[-1].end - words[0].start > _LONGEST_SECONDS
    long |= sum(len(word.text) for word in words) > _MOST_CHARACTERS
    middle = range(max(1, len(words) // 4), len(words) * 3 // 4)
    if not (long and (places := [at for at in middle if WORD.search(words[at].text)])):
        yield words
        return

    def pause(at: int) -> float:
        marked = not words[at - 1].text[-1:].isalnum()
        return words[at].start - words[at - 1].end + _COMMA_AS_PAUSE * marked

    cut = max(places, key=pause)
    yield from _short_parts(words[:cut])
    yield from _short_parts(words[cut:])
