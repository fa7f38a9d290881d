"""Following the text on screen through a video, and reading only what is new.

Twice a second comes a glance, which runs no model: it checks that the known lines are still there,
and finds edges that are new since the last look. A look runs the text reader on the rows that have
them. New edges that stand still and are crisp get a look soon. Others, such as a sign under a
moving camera, wait for one, and wait longer each time that a look finds nothing.
"""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator
from itertools import takewhile

import numpy as np
from PIL.Image import Image

from reelgraph.ingest.screen.finding import Corners, Finder, with_margin
from reelgraph.ingest.screen.lines import Line
from reelgraph.ingest.screen.strokes import Lettering, Mask, Strokes, dense
from reelgraph.ingest.video.file import Draw, Drawing
from reelgraph.models.roles import TextReader
from reelgraph.scene import geometry

_GLANCE_SECONDS, _EARLY = 0.5, 0.06
_GLANCE_SIDE, _READING_SIDE = 960, 1920
_SHORTEST_WAIT, _LONGEST_WAIT = 2, 8
_SETTLING_GLANCES, _WAITING_GLANCES = 3, round(_LONGEST_WAIT / _GLANCE_SECONDS) + 2
"""After so many, an unchanged picture has nothing more to tell: the second if a look is awaited."""
_CLOCK_SECONDS = 60
"""A clock is read this often, and not at every tick."""
_DRAWN = 0.6
"""A picture is drawn, and no photograph, if this share of its dense windows is crisp."""
_MOST_IN_VAIN = 2
"""Someone in dark clothes before a wall is crisp too, but looks at them keep finding no text."""


class _Backoff:
    def __init__(self, shortest: float, longest: float) -> None:
        self._shortest, self._longest, self._wait = shortest, longest, shortest
        self.until = 0.0

    def after_look(self, now: float, fruitful: bool) -> None:
        self._wait = self._shortest if fruitful else min(3 * self._wait, self._longest)
        self.until = now + self._wait - _EARLY


class ScreenReading:
    """The reader is loaded only when there is something to look at."""

    def __init__(self, reader: Callable[[], TextReader]) -> None:
        self._reader = reader
        self._lines: list[Line] = []
        self._showing: list[Line] = []
        self._gone: dict[Line, bool] = {}
        """Those that may yet come back, each with whether a look has missed it."""
        self._glances: deque[Strokes] = deque(maxlen=_WAITING_GLANCES)
        self._known: Mask = np.zeros(0, bool)
        """The edges that have been looked at."""
        self._only_text: list[float] = []
        """The times of the glances that saw a slide with nothing on it but known lines."""
        self._pending = 0
        """For how many glances in a row there have been new edges."""
        self._in_vain = 0
        """How many looks at seemingly drawn pictures have found nothing since text was read."""
        self._next_glance = 0.0
        self._urgent = _Backoff(_GLANCE_SECONDS, _SHORTEST_WAIT)
        self._patient = _Backoff(_SHORTEST_WAIT, _LONGEST_WAIT)
        self._draw: Draw | None = None
        self._unchanged = 0
        """For how many glances in a row nothing but noise has changed."""
        self._slide_like = self._is_only_text = False

    def glance(self, now: float, drawing: Drawing) -> None:
        """Offer the picture that is on screen `now`."""
        since, draw, unchanged = drawing
        self._unchanged *= unchanged
        if now < self._next_glance - _EARLY:
            return
        self._next_glance, self._draw = now + _GLANCE_SECONDS, draw
        self._unchanged += 1
        if self._unchanged > (_WAITING_GLANCES if self._pending else _SETTLING_GLANCES):
            self._glances.append(self._glances[-1].again(since))
            self._see_again()
        else:
            self._inspect(now, Strokes(since, draw(_GLANCE_SIDE)), draw)
        if self._is_only_text:
            self._only_text.append(now)

    def finish(self, duration: float) -> list[Line]:
        """Every line, in the order in which they were found."""
        if self._draw and len(self._glances) == 1:  # a photograph
            self._glances.append(self._glances[0])
            self._look_if_due(math.inf, self._draw, self._glances[0])
        for line in [*self._showing]:
            self._end(line, duration)
        return self._lines

    def shows_only_text(self, time: float) -> bool:
        """Going by the glances around it, since text that has just come on is not yet read."""
        at = bisect_left(self._only_text, time - _GLANCE_SECONDS / 2)
        return any(seen <= time + 2 * _GLANCE_SECONDS for seen in self._only_text[at : at + 1])

    def _inspect(self, now: float, strokes: Strokes, draw: Draw) -> None:
        if self._known.shape != strokes.strong.shape:
            self._known = np.zeros_like(strokes.strong)
            self._glances.clear()
        self._glances.append(strokes)
        for line in [line for line in self._showing if not self._stays(line, strokes)]:
            self._end(line, strokes.time)
        self._is_only_text = False
        if len(self._glances) > 1:
            before = self._glances[-2]
            self._slide_like = bool(self._showing) and strokes.is_slide_like(before)
            self._see_again()
            self._look_if_due(now, draw, before)
            before.forget()
            places = [line.place for line in self._showing]
            self._is_only_text = self._slide_like and strokes.is_empty_beside(places)

    def _see_again(self) -> None:
        for line in self._showing:
            line.see_again(self._slide_like, self._glances[-1].has_backdrop)

    def _stays(self, line: Line, strokes: Strokes) -> bool:
        if line.is_clock and strokes.time < line.start + _CLOCK_SECONDS:
            return bool(strokes.strong[strokes.pixels(line.place)].any())
        return line.lettering.is_in(strokes)

    def _end(self, line: Line, time: float) -> None:
        """Whatever is left in its place is new again."""
        line.end = max(time, line.start)
        self._showing.remove(line)
        self._gone[line], self._urgent.until = False, 0  # another may have taken its place
        self._known[self._glances[-1].pixels(line.place)] = False

    def _look_if_due(self, now: float, draw: Draw, before: Strokes) -> None:
        strokes = self._glances[-1]
        new = strokes.strong & ~self._known
        windows = dense(new)
        self._pending = (self._pending + 1) * bool(windows.any())
        if not self._pending:
            return
        urgent = dense(new & before.faint) & strokes.crisp
        drawn = bool(strokes.crisp[dense(strokes.strong)].mean() >= _DRAWN)
        drawn &= self._in_vain < _MOST_IN_VAIN or strokes.has_backdrop or bool(self._showing)
        patient = now >= self._patient.until and (self._pending > 1 or before is self._glances[0])
        if not (patient or (urgent.any() and (drawn or now >= self._urgent.until))):
            return
        rows = np.flatnonzero((windows if patient else urgent).any(axis=1)) / len(windows)
        top, bottom = with_margin(float(rows[0]), float(rows[-1]) + 1 / len(windows))
        fruitful = self._look(draw(_READING_SIDE), top, bottom, drawn)
        self._in_vain = 0 if fruitful else self._in_vain + drawn
        # What still moved may have been caught fading in, and is looked at again when it stands.
        looked = strokes.pixels((0, top, 1, bottom))
        self._known[looked] = strokes.faint[looked] & before.faint[looked]
        for line in self._showing:
            self._known[strokes.pixels(line.place)] = True
        if patient:
            self._patient.after_look(now, fruitful)
        if urgent.any() or fruitful:
            self._urgent.after_look(now, fruitful or bool(self._gone))

    def _look(self, picture: Image, top: float, bottom: float, drawn: bool) -> bool:
        """Says whether it read any text."""
        finder = Finder(self._reader(), picture, [line.place for line in self._showing])
        found = finder.find(top, bottom) if drawn else finder.scout(top, bottom)
        lines = [line for line in self._read(finder, found) if line.is_legible]
        for line in lines:
            self._add(line)
            self._unchanged = min(self._unchanged, 1)  # later glances tell if it is a slide's
        recent = self._glances[0].time
        self._gone = {
            line: missed or top <= line.place[1] <= bottom
            for line, missed in self._gone.items()
            if line.end >= recent
        }
        return bool(lines)

    def _read(self, finder: Finder, found: list[Corners]) -> Iterator[Line]:
        """Each line begins at the first of the glances that have held it ever since."""
        strokes, *earlier = reversed(self._glances)
        readings = finder.reader.read(finder.picture, found)
        for corners, (text, score) in zip(found, readings, strict=True):
            lettering = Lettering(strokes, box := finder.box(corners))
            before = [*takewhile(lettering.is_in, earlier)]
            start, text = [strokes, *before][-1].time, " ".join(text.split())
            yield Line(
                text, score, box, lettering, start, strokes.time, bool(before), changed=start
            )

    def _add(self, new: Line) -> None:
        for line in [*self._showing]:
            if geometry.shares_inside([line.place], [new.box]).item() > 0.6:
                self._end(line, new.start)
        nearest = sorted(
            self._gone,
            key=lambda line: (line.letters != new.letters, abs(line.box[1] - new.box[1])),
        )
        if same := next((line for line in nearest if line.takes_up(new, self._gone[line])), None):
            del self._gone[same]
        else:
            self._lines.append(new)
        self._showing.append(same or new)
