"""Following the text on screen through a video, and reading only what is new.

Twice a second comes a glance, which runs no model: it checks that the known lines are still there,
and finds edges that are new since the last look. A look runs the text reader on the rows that have
them. New edges that stand still and are crisp get a look at once. Others, such as a sign under a
moving camera, wait for one, and wait longer each time that a look finds nothing.
"""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from reelgraph.ingest.screen.lines import Line
from reelgraph.ingest.screen.strokes import Lettering, Mask, Strokes, dense
from reelgraph.ingest.video.file import Draw
from reelgraph.models.roles import TextReader
from reelgraph.scene import geometry
from reelgraph.scene.boxes import Box

_GLANCE_SECONDS, _EARLY = 0.5, 0.06
_GLANCE_SIDE, _READING_SIDE = 960, 1920
_SCOUTING_PIXELS = 480 * 270
"""In a photograph, text is first looked for in so few."""
_TRIED_LINES, _PROMISING = 3, 0.7
_SHORTEST_WAIT, _LONGEST_WAIT = 2, 8
_MARGIN = 0.06
"""Of the picture's height, above and below the new edges."""
_CLOCK_SECONDS = 60
"""A clock is read this often, and not at every tick."""
_DRAWN = 0.6
"""A picture is drawn, and no photograph, if this share of its dense windows is crisp."""

_Corners = NDArray[np.float32]


class _Backoff:
    def __init__(self, shortest: float) -> None:
        self._shortest = self._wait = shortest
        self.until = 0.0

    def after_look(self, now: float, fruitful: bool) -> None:
        self._wait = self._shortest if fruitful else min(3 * self._wait, _LONGEST_WAIT)
        self.until = now + self._wait - _EARLY


class ScreenReading:
    """The reader is loaded only when there is something to look at."""

    def __init__(self, reader: Callable[[], TextReader]) -> None:
        self._reader = reader
        self._lines: list[Line] = []
        self._showing: list[Line] = []
        self._gone: dict[Line, bool] = {}
        """Those that may yet come back, each with whether a look has missed it."""
        self._glances: deque[Strokes] = deque(maxlen=round(_LONGEST_WAIT / _GLANCE_SECONDS) + 2)
        self._known: Mask = np.zeros(0, bool)
        """The edges that have been looked at."""
        self._only_text: list[float] = []
        self._pending = 0
        """For how many glances in a row there have been new edges."""
        self._next_glance = 0.0
        self._urgent, self._patient = _Backoff(_GLANCE_SECONDS), _Backoff(_SHORTEST_WAIT)
        self._draw: Draw | None = None

    def glance(self, now: float, since: float, draw: Draw) -> None:
        """Offer the picture that is on screen `now`, and has been `since` some time."""
        if now < self._next_glance - _EARLY:
            return
        self._next_glance, self._draw = now + _GLANCE_SECONDS, draw
        strokes = Strokes(since, draw(_GLANCE_SIDE))
        if self._known.shape != strokes.strong.shape:
            self._known = np.zeros_like(strokes.strong)
            self._glances.clear()
        self._glances.append(strokes)
        for line in [line for line in self._showing if not self._stays(line, strokes)]:
            self._end(line, since)
        if len(self._glances) > 1:
            before = self._glances[-2]
            slide_like = bool(self._showing) and strokes.is_slide_like(before)
            for line in self._showing:
                line.see_again(slide_like, strokes.has_backdrop)
            self._look_if_due(now, draw, before)
            before.forget()
            if slide_like and strokes.is_empty_beside(line.place for line in self._showing):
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

    def _stays(self, line: Line, strokes: Strokes) -> bool:
        if line.is_clock and strokes.time < line.start + _CLOCK_SECONDS:
            return bool(strokes.strong[strokes.pixels(line.place)].any())
        return line.lettering.is_in(strokes)

    def _end(self, line: Line, time: float) -> None:
        """Whatever is left in its place is new again."""
        line.end = max(time, line.start)
        self._showing.remove(line)
        self._gone[line] = False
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
        patient = now >= self._patient.until and (self._pending > 1 or before is self._glances[0])
        if not (patient or (urgent.any() and (drawn or now >= self._urgent.until))):
            return
        rows = np.flatnonzero((windows if patient else urgent).any(axis=1)) / len(windows)
        top, bottom = max(0, rows[0] - _MARGIN), min(1, rows[-1] + 1 / len(windows) + _MARGIN)
        fruitful = self._look(draw(_READING_SIDE), float(top), float(bottom), drawn)
        # What still moved may have been caught fading in, and is looked at again when it stands.
        looked = strokes.pixels((0, top, 1, bottom))
        self._known[looked] = strokes.faint[looked] & before.faint[looked]
        for line in self._showing:
            self._known[strokes.pixels(line.place)] = True
        if patient:
            self._patient.after_look(now, fruitful)
        if urgent.any() or fruitful:
            self._urgent.after_look(now, fruitful or bool(self._showing or self._gone))

    def _look(self, picture: Image, top: float, bottom: float, drawn: bool) -> bool:
        """Says whether it read any text."""
        rows = (top, bottom) if drawn else self._scout(picture, top, bottom)
        found = self._find(picture, *rows, math.inf) if rows else []
        lines = [line for line in self._read(picture, found) if line.is_legible]
        for line in lines:
            self._add(line)
        recent = self._glances[0].time
        self._gone = {
            line: missed or top <= line.place[1] <= bottom
            for line, missed in self._gone.items()
            if line.end >= recent
        }
        return bool(lines)

    def _scout(self, picture: Image, top: float, bottom: float) -> tuple[float, float] | None:
        """The rows of a photograph in which a cheap look finds new text, if it finds any."""
        if picture.width * picture.height * (bottom - top) <= _SCOUTING_PIXELS:
            return top, bottom
        found = self._find(picture, top, bottom, _SCOUTING_PIXELS)
        widest = sorted(found, key=lambda corners: -np.ptp(corners[:, 0]))[:_TRIED_LINES]
        tried = (self._reader().read(picture, [corners])[0] for corners in widest)
        if not any(len(text) > 2 and score >= _PROMISING for text, score in tried):
            return None
        boxes = [_box(corners, picture) for corners in found]
        return max(0, min(b[1] for b in boxes) - _MARGIN), min(
            1, max(b[3] for b in boxes) + _MARGIN
        )

    def _find(self, picture: Image, top: float, bottom: float, pixels: float) -> list[_Corners]:
        """The new lines in these rows, or in more rows if one is cut by their edge."""
        first, last = int(top * picture.height), math.ceil(bottom * picture.height)
        band = picture.crop((0, first, picture.width, last))
        scale = min(1, math.sqrt(pixels / (band.width * band.height)))
        width, height = (max(32, 32 * round(side * scale / 32)) for side in band.size)
        found = [
            np.asarray(
                corners * (band.width / width, band.height / height) + (0, first), np.float32
            )
            for corners in self._reader().find(band.resize((width, height), reducing_gap=2))
        ]
        found = [own for own in found if _is_wide(own) and not self._is_showing(_box(own, picture))]
        heights = [y for corners in found for y in corners[:, 1]]
        wider = (
            max(0, top - 2 * _MARGIN) if any(y < first + 1 for y in heights) else top,
            min(1, bottom + 2 * _MARGIN) if any(y > last - 2 / scale for y in heights) else bottom,
        )
        return found if wider == (top, bottom) else self._find(picture, *wider, pixels)

    def _is_showing(self, box: Box) -> bool:
        """Whether it lies within a known line, give or take a third of its height."""
        slack = (box[3] - box[1]) / 3
        return any(
            max(left - box[0], top - box[1], box[2] - right, box[3] - bottom) <= slack
            for left, top, right, bottom in (line.place for line in self._showing)
        )

    def _read(self, picture: Image, found: list[_Corners]) -> Iterator[Line]:
        strokes, *earlier = reversed(self._glances)
        for corners, (text, score) in zip(found, self._reader().read(picture, found), strict=True):
            lettering = Lettering(strokes, box := _box(corners, picture))
            before = [*takewhile(lettering.is_in, earlier)]
            start = [strokes, *before][-1].time
            yield Line(
                " ".join(text.split()),
                score,
                box,
                lettering,
                start,
                strokes.time,
                bool(before),
                changed=start,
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


def _is_wide(corners: _Corners) -> bool:
    """A lone letter is seldom one, and is never stored."""
    top_left, top_right, _, bottom_left = corners
    return bool(np.hypot(*(top_right - top_left)) > np.hypot(*(bottom_left - top_left)))


def _box(corners: _Corners, picture: Image) -> Box:
    shares = (corners / picture.size).clip(0, 1).astype(float).round(4)
    (left, top), (right, bottom) = shares.min(axis=0).tolist(), shares.max(axis=0).tolist()
    return left, top, right, bottom
