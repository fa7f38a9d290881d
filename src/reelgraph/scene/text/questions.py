"""What an English question asks for, and of what."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from reelgraph.scene.text.clauses import Clause, read_clause
from reelgraph.scene.text.periods import Period, take_period
from reelgraph.scene.text.tidying import tidied, without_filler


class Form(Enum):
    COUNT = auto()
    MOST_AT_ONCE = auto()
    TIMES = auto()
    WHETHER = auto()
    VIDEOS = auto()
    WHEN = auto()
    BUSIEST = auto()
    WHEN_EMPTY = auto()
    HOW_LONG_EMPTY = auto()
    FULLEST_VIDEO = auto()
    HOW_LONG = auto()
    WHO = auto()
    IS_BEFORE = auto()
    WHICH_FIRST = auto()
    WHICH_LAST = auto()
    WHAT_AFTER = auto()
    WHAT_BEFORE = auto()
    HAPPENING = auto()
    THINGS = auto()
    COLOUR = auto()
    LENGTH = auto()
    ABOUT = auto()
    OTHER = auto()


Test = Callable[[int], bool]


@dataclass(frozen=True)
class Reading:
    form: Form
    clauses: tuple[Clause, ...] = ()
    wordings: tuple[str, ...] = ()
    """The question's own words for each clause."""
    period: Period | None = None
    test: Test | None = None
    """Which counts make the answer "yes"."""
    place: int | None = None
    """0 if the first time is asked for, and -1 if the last."""
    either: bool = False
    """Whether "or" joins the clauses, and not "and"."""


_AUX = r"(?P<opener>is|are|was|were|does|do|did|has|have|can|could|will)"
_WHEN = r"(?:when|(?:at |around )?(?:what|which) (?:times?|points?|moments?|seconds?|timestamps?))"
_NUMBER_OF = (
    r"(?:how many|(?:what (?:is|was) )?(?:the )?(?:number|count) of|count(?: up)?(?: all)?)"
)
_VIDEO = r"(?:the |this )?(?:video|clip|recording|film|talk|footage|lecture)"
_HAPPENS = r"(?:happens|happened|is happening|was happening|is going on|goes on|comes)"
_EMPTY = r"(?:it|the \w+) (?:empty|deserted)|nobody(?: in the (?:room|street))?"
_WHICH = r"(?:which|what|who)(?: \w+){0,2}"
_HOW_LONG = r"(?:for )?how (?:long|much time|many (?:seconds|minutes))"
_AT_ONCE = re.compile(
    r"\b(?:at (?:once|the same time|(?:any )?(?:1|a|given) (?:time|moment))|simultaneously"
    r"|(?:at (?:the )?(?:most|peak|busiest))|(?:maximum|max|largest|highest|greatest|peak|biggest)"
    r"(?= number| count))\b"
)
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "more than": operator.gt, "over": operator.gt, "at least": operator.ge,
    "fewer than": operator.lt, "less than": operator.lt, "under": operator.lt,
    "at most": operator.le, "exactly": operator.eq, "only": operator.eq, "just": operator.eq,
}  # fmt: skip
_QUANTITY = re.compile(rf"(?:({'|'.join(_COMPARISONS)}) )?(\d{{1,9}}) ")
_PLACE = re.compile(
    r"\b(?:for the (first|last) time|the (first|last) time(?: that)?|(?<!the )(first|last))\b"
)
_WORDINGS = [
    (Form.LENGTH, rf"how long (?:is|does) {_VIDEO}(?: last| run)?"),
    (Form.LENGTH, rf"what is the (?:length|duration)(?: of {_VIDEO})?"),
    (Form.ABOUT, rf"what is (?:{_VIDEO}|it|this) about|(?:summari[sz]e|describe) {_VIDEO}"),
    (Form.ABOUT, rf"what is the (?:main )?(?:topic|subject)(?: of {_VIDEO})?"),
    (Form.BUSIEST, rf"{_WHEN} (?:is|was) (?:it|the \w+) (?:the )?(?:most crowded|busiest|fullest)"),
    (Form.BUSIEST, r"(?:when|what) (?:is|was) the (?:busiest|most crowded) \w+"),
    (Form.BUSIEST, rf"{_WHEN} (?:are|were) (?:the )?most (?P<a>.+)"),
    (Form.WHEN_EMPTY, rf"{_WHEN} (?:is|was) (?:{_EMPTY})"),
    (Form.HOW_LONG_EMPTY, rf"{_HOW_LONG} (?:is|was) (?:{_EMPTY})"),
    (Form.FULLEST_VIDEO, r"(?:which|what) (?:video|clip) (?:has|shows) (?:the )?most (?P<a>.+)"),
    (Form.VIDEOS, r"(?:in )?(?:which|what|how many) (?:of (?:my|the) )?(?:videos?|clips?)"
        rf"(?: (?:(?:do|does) )?(?:shows?|ha(?:s|ve)|contains?|features?|includes?|with)| {_AUX})?"
        r"(?: (?P<a>.+))?"),
    (Form.TIMES, rf"how (?:many times|often) {_AUX} (?P<a>.+)"),
    (Form.HOW_LONG, rf"{_HOW_LONG} {_AUX} (?:it take (?:for )?)?(?P<a>.+?)(?: for| last)?"),
    (Form.COUNT, rf"{_NUMBER_OF} (?:of )?(?P<a>.+)"),
    (Form.MOST_AT_ONCE, r"(?:what (?:is|was) )?the most (?P<a>.+)"),
    (Form.WHAT_AFTER, rf"what {_HAPPENS}(?: next| right| just)? (?:after|once) (?P<a>.+)"),
    (Form.WHAT_BEFORE, rf"what {_HAPPENS}(?: right| just)? before (?P<a>.+)"),
    (Form.WHAT_AFTER, r"what (?:does|do|did) (?P<b>.+) do(?: right| just)? after (?P<a>.+)"),
    (Form.WHAT_BEFORE, r"what (?:does|do|did) (?P<b>.+) do(?: right| just)? before (?P<a>.+)"),
    (Form.WHICH_FIRST, rf"{_WHICH} (?:first|earlier),? (?P<a>.+) or (?P<b>.+)"),
    (Form.WHICH_LAST, rf"{_WHICH} (?:last|later),? (?P<a>.+) or (?P<b>.+)"),
    (Form.WHICH_FIRST, rf"{_AUX} (?P<a>.+) or (?P<b>.+?)(?: appear| come| arrive| enter)? first"),
    (Form.WHICH_FIRST, rf"{_AUX} (?P<a>.+) before or after (?P<b>.+)"),
    (Form.HAPPENING, rf"what {_HAPPENS}(?P<place> first| last)?"),
    (Form.HAPPENING, r"what (?:is|are|was|were|does|do|did) (?P<a>.+) do(?:ing)?(?P<place> \w+)?"),
    (Form.COLOUR, r"(?:what|which) colou?rs? (?:is|are|was|were) (?P<a>.+)"),
    (Form.COLOUR, r"what (?:is|are|was) the colou?rs? of (?P<a>.+)"),
    (Form.THINGS, r"(?:what|which) (?:objects|things|items)(?: are| were| appear)?"),
    (Form.THINGS, r"(?:what|which) (?:kinds? of )?(?P<a>\w+) (?:is|are|was|were|appears?)"),
    (Form.WHEN, rf"{_WHEN} (?:{_AUX} )?(?P<a>.+)"),
    (Form.WHO, r"who (?:is|was) the (?P<place>first|last)(?: person| 1)?(?: to (?P<a>.+))?"),
    (Form.WHO, r"who (?P<a>.+)|who"),
    (Form.IS_BEFORE, rf"{_AUX} (?P<a>.+) (?:before|earlier than) (?P<b>.+)"),
    (Form.IS_BEFORE, rf"{_AUX} (?P<b>.+) (?:after|later than) (?P<a>.+)"),
    (Form.WHETHER, rf"(?:does|do|did) {_VIDEO} (?:show|have|contain|feature|include) (?P<a>.+)"),
    (Form.WHETHER, rf"{_AUX} (?P<a>.+)|(?P<b>any.+)"),
]  # fmt: skip


def read_question(question: str) -> Reading:
    """Its form is `OTHER` unless every word of it is understood."""
    text, period = take_period(tidied(question))
    text, at_once = _AT_ONCE.subn("", without_filler(text))
    text = " ".join(text.split()).strip(" ,")
    return next(_readings(text, period, bool(at_once)), Reading(Form.OTHER, period=period))


def _readings(text: str, period: Period | None, at_once: bool) -> Iterator[Reading]:
    for form, pattern in _WORDINGS:
        if not (found := re.fullmatch(pattern, text)):
            continue
        parts = found.groupdict()
        wordings = [parts[key] for key in "ab" if parts.get(key)]
        reading = Reading(form, period=period, place=_place(parts.get("place") or ""))
        opener = parts.get("opener") or ("many" if form is Form.COUNT else "")
        if form is Form.COUNT and at_once:
            reading = replace(reading, form=Form.MOST_AT_ONCE)
        elif form is Form.MOST_AT_ONCE and not at_once:
            continue
        elif form is Form.WHETHER:
            reading, wordings = _quantified(reading, wordings[0], at_once)
        elif form in (Form.WHEN, Form.WHO):
            wording = "".join(wordings)
            if placed := _PLACE.search(wording):
                reading = replace(reading, place=_place(placed[0]))
            wordings = [("who " if form is Form.WHO else "") + _PLACE.sub("", wording)]
        elif form is Form.HAPPENING and parts.get("place") and reading.place is None:
            continue
        if reading.form in (Form.COUNT, Form.WHETHER) and len(wordings) == 1:
            reading = replace(reading, either=" or " in wordings[0])
            wordings = _listed(wordings[0], opener)
        if None not in (clauses := _clauses(wordings, opener, [*parts], form)):
            yield replace(reading, clauses=(*filter(None, clauses),), wordings=(*wordings,))
        elif form not in (Form.WHICH_FIRST, Form.IS_BEFORE):
            return


def _clauses(wordings: list[str], opener: str, keys: list[str], form: Form) -> list[Clause | None]:
    """Only the clause that comes first in the question follows its opener."""
    first = int(len(wordings) > 1 and "b" in keys and keys.index("b") < keys.index("a"))
    clauses = [
        read_clause(text, opener if at == first or form is Form.COUNT else "")
        for at, text in enumerate(wordings)
    ]
    if form is Form.COLOUR:  # "the man's shirt" is what the man wears
        owner, _, garment = wordings[0].partition("'s ")
        clauses = [read_clause(f"{owner} wearing {garment}") if garment else clauses[0]]
    return clauses


def _quantified(reading: Reading, text: str, at_once: bool) -> tuple[Reading, list[str]]:
    """Take "more than 3" or "no" from the front of what a question of yes or no asks for."""
    if re.fullmatch(_EMPTY, text):
        return replace(reading, test=lambda count: count == 0), ["people"]
    if text.startswith("no "):
        return replace(reading, test=lambda count: count == 0), [text[3:]]
    if not (found := _QUANTITY.match(text := re.sub("^(several|multiple) ", "over 1 ", text))):
        return reading, [text]
    compare = _COMPARISONS[found[1] or ("at least" if at_once else "exactly")]
    number = int(found[2])
    form = Form.MOST_AT_ONCE if at_once else reading.form
    reading = replace(reading, form=form, test=lambda count: compare(count, number))
    return reading, [text[found.end() :]]


def _listed(text: str, opener: str) -> list[str]:
    """The parts of "cats and dogs", if each is only a thing."""
    parts = re.split(r",? (?:and|or) (?:how many )?|, ", text)
    clauses = [read_clause(part, opener) for part in parts]
    bare = all(clause and clause.is_bare for clause in clauses)
    return parts if bare and not (" and " in text and " or " in text) else [text]


def _place(words: str) -> int | None:
    return 0 if "first" in words else -1 if "last" in words else None
