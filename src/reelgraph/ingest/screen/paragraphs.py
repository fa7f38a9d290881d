"""Lines as passages. Those that wrap, and that come and go together, are one."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from reelgraph.ingest.screen.lines import Line
from reelgraph.scene.passages import SCREEN, Passage
from reelgraph.scene.text.words import is_function_word

_TOGETHER_SECONDS = 0.6
_MOST_LINES = 8
_BULLETS = "•·●○◦▪■□‣►▶➢➤✓"


def screen_passages(lines: Iterable[Line]) -> list[Passage]:
    """In order of start, and what appears together from top to bottom."""
    passages = []
    for together in appearing_together(lines, _TOGETHER_SECONDS):
        own: list[list[Line]] = []
        for line in sorted(together, key=lambda line: (round(50 * line.box[1]), line.box[0])):
            if above := next((each for each in reversed(own) if _wraps(each, line)), None):
                above.append(line)
            else:
                own.append([line])
        passages += [_passage(paragraph, together[0].start) for paragraph in own]
    return passages


def appearing_together(lines: Iterable[Line], seconds: float) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.start):
        if not groups or line.start - groups[-1][0].start > seconds:
            groups.append([])
        groups[-1].append(line)
    return groups


def _wraps(paragraph: Sequence[Line], line: Line) -> bool:
    last = paragraph[-1]
    (left, top, right, bottom), height = last.box, line.box[3] - line.box[1]
    alike = 0.7 < height / max(bottom - top, 1e-6) < 1.45
    below = -height / 2 < line.box[1] - bottom < 0.6 * height
    aligned = min(abs(left - line.box[0]), abs(left + right - line.box[0] - line.box[2]) / 2) < 0.04
    together = abs(last.end - line.end) <= _TOGETHER_SECONDS and len(paragraph) < _MOST_LINES
    ending = last.text.rpartition(" ")[2]
    goes_on = line.text[0].islower() or ending[-1] in ",-&" or is_function_word(ending)
    # The lines of a title or a caption touch. Those of a list do not.
    touches = line.box[1] - bottom < 0.05 * height and line.text[0].isalpha() and height > 0.08
    return alike and below and aligned and together and (goes_on or touches)


def _passage(lines: Sequence[Line], start: float) -> Passage:
    lefts, tops, rights, bottoms = zip(*(line.box for line in lines), strict=True)
    return Passage(
        SCREEN,
        start,
        max(line.end for line in lines),
        " ".join(line.text for line in lines).lstrip(f"{_BULLETS} "),
        confidence=round(fmean(line.score for line in lines), 3),
        box=(min(lefts), min(tops), max(rights), max(bottoms)),
    )
