"""Lines of text over time. One that is read again, or that grows as it is typed, stays one line."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from reelgraph.ingest.screen.strokes import Lettering
from reelgraph.scene import geometry
from reelgraph.scene.boxes import Box
from reelgraph.scene.text.terms import plain_words

_LEAST_SCORE, _SURE = 0.8, 0.9
_LOW = 0.7
_MISREAD = 80
"""Two readings of one line are this much alike, of 100."""
_BLINK_SECONDS = 2.5
"""A line that is back so soon was only hidden, by a pointer or by someone's hand."""
_TYPING_SECONDS, _TICK_SECONDS, _TICKS = 2.5, 1.6, 2


@dataclass(eq=False)
class Line:
    text: str
    score: float
    box: Box
    lettering: Lettering
    start: float
    end: float
    steady: bool
    """Whether it has stood still from one glance to the next."""
    changed: float
    """When its text last grew."""
    ticks: int = 0
    """How often in a row only its digits have changed, as a clock's do."""
    slide_votes: int = 0
    """The glances at which it looked like a slide's, less twice those at which it did not."""

    @property
    def place(self) -> Box:
        """Where it was last seen. `box` is where it was read best."""
        return self.lettering.box

    @property
    def letters(self) -> str:
        return _letters(self.text)

    @property
    def is_low(self) -> bool:
        """As subtitles and footers are."""
        return self.box[1] >= _LOW

    @property
    def is_clock(self) -> bool:
        return self.ticks >= _TICKS

    @property
    def is_legible(self) -> bool:
        """A reader finds a letter or two in any fence or window."""
        if self.steady and self.lettering.plain:
            return self.score >= _LEAST_SCORE and len(self.letters) >= 2
        return self.score >= _SURE and len({*self.letters}) >= 3

    def see_again(self, slide_like: bool, backdrop: bool) -> None:
        """Text that is low in a picture with no backdrop is a subtitle."""
        own = self.lettering.plain and not self.is_clock and (backdrop or not self.is_low)
        self.slide_votes += 1 if slide_like and own else -2
        self.steady = True

    def takes_up(self, new: "Line", missed: bool) -> bool:
        """Go on as a line that has just been read, if it is this one.

        `missed` tells whether the picture was read without this line since it ended.
        """
        if new.start - self.end > _BLINK_SECONDS and (missed or new.steady):
            return False
        ours, theirs = self.letters, new.letters
        in_place = geometry.shares_inside([self.place], [new.box]).item() > 0.6
        typed = in_place and theirs.startswith(ours) and not ours[-1:].isdigit()
        if ours != theirs and typed and new.start - self.changed <= _TYPING_SECONDS:
            self.text, self.score, self.box, self.changed = new.text, new.score, new.box, new.start
        elif ours == theirs or self._is_misread(new):
            if self.steady and new.steady and not (in_place or self._has_scrolled(new)):
                return False
            if (new.steady, new.score) > (self.steady, self.score):
                self.text, self.score, self.box = new.text, new.score, new.box
        elif in_place and _without_digits(ours) == _without_digits(theirs):
            brief = self.is_clock or new.start - self.start <= _TICK_SECONDS
            new.ticks = (self.ticks + 1) * brief
            return False
        else:
            return False
        self.lettering, self.end = new.lettering, new.end
        self.steady |= new.steady
        return True

    def _is_misread(self, new: "Line") -> bool:
        """Two sure readings that differ are two texts, though it be by one word."""
        clean = self.steady and self.lettering.plain and new.lettering.plain
        sure = clean and min(self.score, new.score) >= _SURE
        numbers = [re.findall(r"\d", each.letters) for each in (self, new)]
        return (
            not sure and numbers[0] == numbers[1] and ratio(self.letters, new.letters) >= _MISREAD
        )

    def _has_scrolled(self, new: "Line") -> bool:
        """Otherwise it is another slide's, as when a point of the agenda becomes a title."""
        sides = abs(self.place[0] - new.box[0]) + abs(self.place[2] - new.box[2])
        return sides < 0.02


@lru_cache(maxsize=4096)
def _letters(text: str) -> str:
    return "".join(plain_words(text))


def _without_digits(letters: str) -> str:
    return re.sub(r"[\d.]+", "0", letters)
