"""Whether a picture could answer an English question, and what the question takes for granted."""

import re

from reelgraph.scene.text.clauses import Thing, things_in
from reelgraph.scene.text.periods import take_period
from reelgraph.scene.text.tidying import IN_THE_VIDEO, tidied

_YES_OR_NO = r"(?:is|are|was|were|does|do|did|has|have)\b"
_OPEN = r"(?:(?:in |on )?(?:what|which)|where|describe|how (?:is|are|does|do))\b"
_UNSEEN = re.compile(
    r"\b(?:named?|names|called|cost|price|worth|born|live[sd]?|married|think\w*|believes?|wants?"
    r"|means?|meaning|year|date|age|purpose|reason|caused?|capital|will|would|should|i|we|my|you"
    r"|before|after|first|last|then|about|happen\w*|sound\w*|music|hear\w*|language)\b"
)
"""No still picture shows these, and a vision model would guess."""
_ASPECTS = frozenset(
    """colour kind type sort shape size weather time day night mood expression setting scene video
    clip picture place location background foreground left right middle centre center top bottom
    camera lighting season floor ground wall sky hair face hand head arm room""".split()
)
"""What is asked about these needs nothing more than a picture, or than their owner."""
_OF_THE_VIEW = re.compile(
    r"\b(?:this|it|someone|anyone|people|shown|seen|visible|appears?|time of day|kind of \w+ is)\b"
    r"|^what (?:\w+ )?(?:is|are)(?: there)?$"
)
_DEED = re.compile(r"what (is|are) (.+ (?!doing|wearing)\w+ing(?: \w{2,4})?)")


def plain_question(question: str) -> str:
    """As it would be asked of one picture: with no time, and no "in the video"."""
    text = re.sub(rf"\b{IN_THE_VIDEO}\b", "", take_period(tidied(question))[0])
    return " ".join(text.split()).strip(" ,")


def is_visible(plain: str) -> bool:
    """An open question must be about something in the picture: "what is yeast" is not."""
    is_open = re.match(_OPEN, plain) and (things_in(plain) or _OF_THE_VIEW.search(plain))
    return bool(is_open or is_yes_or_no(plain)) and not _UNSEEN.search(plain)


def is_yes_or_no(plain: str) -> bool:
    return bool(re.match(_YES_OR_NO, plain))


def premises(plain: str) -> list[Thing]:
    return [thing for thing in things_in(plain) if thing.name not in _ASPECTS]


def deed_check(plain: str) -> str | None:
    """For "what is the man cooking", the question whether he is cooking at all."""
    found = _DEED.fullmatch(plain)
    return f"{found[1]} {found[2]} something" if found else None
