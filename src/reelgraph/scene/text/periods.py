"""The time that a question is about: "at 1:05", "in the first ten seconds", "at the end"."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple


class Instant(NamedTuple):
    """So many seconds after a share of a video's duration. The seconds may be negative."""

    seconds: float = 0
    share: float = 0

    def within(self, duration: float) -> float:
        return self.share * duration + self.seconds


class Period(NamedTuple):
    start: Instant
    end: Instant
    words: str
    """As an answer says it."""
    vague: bool = False

    def widened(self) -> "Period":
        """One counts "at the start" in one picture, but what is said or done there takes longer."""
        if not self.vague:
            return self
        start, end = (self.start.share - _VAGUE_SHARE, self.end.share + _VAGUE_SHARE)
        return Period(Instant(0, round(max(start, 0), 2)), Instant(0, min(end, 1)), self.words)


_VAGUE_SHARE = 0.15
_START, _MIDDLE, _END = Instant(), Instant(share=0.5), Instant(share=1)
_NUMBER = r"\d{1,6}(?:\.\d{1,6})?"
_UNIT = r"(?:h|hrs?|hours?|mins?|minutes?|m|s|secs?|seconds?)"
_LENGTH = rf"{_NUMBER}[ -]?{_UNIT}(?:(?: and | ?){_NUMBER} ?{_UNIT}){{0,2}}"
_TIME = (
    rf"(?:\d{{1,3}}(?::\d\d){{1,2}}(?:\.\d{{1,6}})?(?: {_UNIT})?|{_LENGTH}"
    rf"|(?:second|minute) {_NUMBER}|(?:half )?an? (?:second|minute|hour))"
)
_WHOLE = r"(?: of (?:the|this) (?:video|clip|recording|film|talk))?"
_DURING = r"(?:(?:in|during|within|over|for) )?the "
_SECONDS = {"h": 3600, "m": 60, "s": 1}


def take_period(text: str) -> tuple[str, Period | None]:
    """Of lower-case text with its numbers in digits. Gives the rest of the text too."""
    for pattern, period in _WORDINGS:
        if found := re.search(rf"(?<![\w:.]){pattern}{_WHOLE}(?![\w:])", text):
            return f"{text[: found.start()]} {text[found.end() :]}", period(*found.groups())
    return text, None


def in_seconds(time: float) -> str:
    return f"{time:.1f}".removesuffix(".0") + " s"


def _seconds(text: str) -> float:
    if ":" in text:
        parts = reversed(text.split()[0].split(":"))
        return math.fsum(float(part) * 60**at for at, part in enumerate(parts))
    text = re.sub(r"\ban? ", "1 ", re.sub("half an? ", "0.5 ", text))
    text = re.sub(rf"^(second|minute) ({_NUMBER})", r"\2 \1", text)
    lengths = re.findall(rf"({_NUMBER})[ -]?([hms]?)", text)
    return math.fsum(float(number) * _SECONDS[unit or "s"] for number, unit in lengths)


def _between(first: str, last: str) -> Period:
    if re.fullmatch(_NUMBER, first) and (unit := re.search(r"\d[ -]?([hms])", last)):
        first += unit[1]
    start, end = sorted(map(_seconds, (first, last)))
    words = f"between {in_seconds(start)} and {in_seconds(end)}"
    return Period(Instant(start), Instant(end), words)


def _edge(side: str, length: str) -> Period:
    if length == "half":
        ends = (_START, _MIDDLE) if side in ("first", "opening") else (_MIDDLE, _END)
        return Period(*ends, f"in the {side} half")
    seconds = _seconds(length if length[0].isdigit() else f"1 {length}")
    words = f"in the {side} {in_seconds(seconds)}"
    if side in ("first", "opening"):
        return Period(_START, Instant(seconds), words)
    return Period(Instant(-seconds, 1), _END, words)


def _beyond(side: str, time: str) -> Period:
    instant, words = Instant(_seconds(time)), in_seconds(_seconds(time))
    if side in ("after", "since", "from"):
        return Period(instant, _END, f"after {words}")
    return Period(_START, instant, f"before {words}")


def _at(time: str) -> Period:
    instant = Instant(_seconds(time))
    return Period(instant, instant, f"at {in_seconds(instant.seconds)}")


def _vaguely(instant: Instant, words: str) -> Callable[[], Period]:
    return lambda: Period(instant, instant, words, vague=True)


_NEAR = r"(?:right )?(?:at|in|near|towards?) the (?:very )?"
_WORDINGS: list[tuple[str, Callable[..., Period]]] = [
    (rf"(?:between|from) ({_TIME}|{_NUMBER}) ?(?:and|to|until|-) ?({_TIME})", _between),
    (rf"{_DURING}(first|opening|last|final) ({_LENGTH}|second|minute|hour|half)", _edge),
    (rf"{_DURING}(second) (half)", _edge),
    (rf"(after|since|from|before|until|up to|by) (?:the )?({_TIME})(?: mark| on)?", _beyond),
    (
        rf"(?:at|around|near|in(?= second| minute)) (?:about |around |the |time |t ?= ?)?({_TIME})"
        r"(?: mark| point| in$| in(?=,)| into(?: the \w+)?)?",
        _at,
    ),
    (rf"({_TIME}) (?:in$|in(?=,)|into(?: the \w+)?)", _at),
    (rf"at (?:time |t ?= ?)?({_NUMBER})$", _at),
    (
        rf"(?:{_NEAR}(?:start|beginning|outset)(?! of (?!the video|the clip|this))|initially"
        r"|in the first frame|when the (?:video|clip) (?:starts|begins))",
        _vaguely(_START, "at the start"),
    ),
    (
        rf"(?:{_NEAR}end(?! of (?!the video|the clip|this))|in the (?:last|final) frame"
        r"|when the (?:video|clip) ends)",
        _vaguely(_END, "at the end"),
    ),
    (
        r"(?:half ?way(?: through| in)?(?: the \w+)?|in the middle(?= of the (?:video|clip)))",
        _vaguely(_MIDDLE, "halfway through"),
    ),
]
