"""From events' own sentences to sentences that follow one another, by the narrator.

It reads `then | [the man] is opening a door | and | [the man] is closing [the door]`, and writes
"Then he opens a door and closes it." Brackets mark what may go without its name.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from reelgraph.models.roles import TextModel
from reelgraph.scene.text.lexicon import lemmas
from reelgraph.scene.text.traits import sex_of
from reelgraph.scene.text.words import WORD, is_function_word, lemma, third_person, unsupported

_BEAMS = 4
_MAX_TOKENS = 64
_BATCH_SIZE = 32
_MARKED = re.compile(r"\[(.*?)\]")
_SEXES = {"he": "male", "him": "male", "she": "female"}
_PRONOUN = re.compile(r"(?:\w+,? )?(he|she|they|it)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    """One or two clauses that are to be one sentence."""

    opening: str
    """How it follows the sentence before: "then", "meanwhile", "finally", or nothing."""
    first: str
    joint: str = ""
    """How the second clause follows the first: "and" or "while"."""
    second: str = ""

    def __str__(self) -> str:
        return " | ".join(filter(None, (self.opening, self.first, self.joint, self.second)))


def narrate(lines: Sequence[Line], narrator: TextModel) -> list[str]:
    """For each line, the likeliest sentence that says just what it does. The last resort, which
    always does, is the line's own words."""
    told = {line: _as_given(line) for line in lines}
    left = sorted(
        (line for line in told if line.opening or _MARKED.search(str(line))),
        key=lambda line: len(str(line)),
    )
    for beams in (1, _BEAMS):
        unfaithful = []
        for start in range(0, len(left), _BATCH_SIZE):
            batch = left[start : start + _BATCH_SIZE]
            answers = narrator.generate([*map(str, batch)], _MAX_TOKENS, beams)
            for line, tried in zip(batch, answers, strict=True):
                mended = [respelt(text, line) for text in tried]
                if faithful := [text for text in mended if is_faithful(text, line)]:
                    told[line] = " ".join(faithful[0].split())
                else:
                    unfaithful.append(line)
        left = unfaithful
    return [told[line][0].upper() + told[line][1:] for line in lines]


def is_faithful(sentence: str, line: Line) -> bool:
    """It adds no word, drops none but those in brackets, and gives nobody a sex."""
    given = str(line)
    sexes = {sex_of(name) for name in _MARKED.findall(given)}
    new = {*WORD.findall(sentence.lower())} - {*WORD.findall(given.lower())}
    return (
        bool(re.fullmatch(r"[^\[\]|]*\w\.", sentence))
        and not unsupported(sentence, given)
        and not unsupported(_MARKED.sub("", given), sentence)
        and all(_SEXES[word] in sexes for word in new & _SEXES.keys())
    )


def respelt(sentence: str, line: Line) -> str:
    """The narrator inflects a rare verb by guesswork: "snuggl", "tidys", "drawings"."""
    given = {*WORD.findall(str(line).lower())}

    def mended(found: re.Match[str]) -> str:
        word = found[0]
        if word in given or is_function_word(word) or not word.islower():
            return word
        if word.endswith("ings") and word[:-1] in given:
            return third_person(word[:-1])
        for cut, inflect in ((word, lemma), (word.removesuffix("s"), third_person)):
            verb = f"{cut}ing"
            # The line's own verb comes first, as what is left may be a word: "stars" of "staring".
            if verb in given or (not lemmas(word) and "VERB" in lemmas(verb)):
                return inflect(verb)
        return word

    return WORD.sub(mended, sentence)


def subject_pronoun(sentence: str, line: Line) -> tuple[int, int] | None:
    """Where the word stands that took the place of the line's subject."""
    found = line.first.startswith("[") and _PRONOUN.match(sentence)
    return found.span(1) if found else None


def _as_given(line: Line) -> str:
    opening = f"{line.opening}, " * bool(line.opening)
    return _MARKED.sub(r"\1", f"{opening}{line.first} {line.joint} {line.second}").strip() + "."
