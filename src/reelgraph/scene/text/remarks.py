"""English questions about the very words of a video: when, whether and how often they come."""

import re
from typing import Literal, NamedTuple

from reelgraph.scene.passages import SCREEN, SOURCES, SPOKEN
from reelgraph.scene.text.periods import take_period
from reelgraph.scene.text.tidying import tidied

Asks = Literal["when", "whether", "times", "videos", "what", "all"]


class Remark(NamedTuple):
    asks: Asks
    """`what` is said about the topic, or `all` that is said."""
    topic: str
    sources: tuple[str, ...]


_SAYS = (
    r"(?:says?|mentions?|discuss(?:es)?|explains?|(?:talks?|speaks?|talking|speaking) about"
    r"|brings? up|covers?|refers? to|use the (?:word|phrase|term))"
)
_SAID = (
    r"(?:said|mentioned|discussed|explained|talked about|spoken(?: about)?|brought up|covered"
    r"|written|come up)"
)
_AUX = r"(?:is|are|was|were|does|do|did)"
_WHO = r"(?:(?:the|this|any) )?[\w'-]+(?: \w+)?"
_ENDING = re.compile(
    r"(?: (?:in|during) (?:the|this|my|any) (?:video|clip|talk|lecture|library)s?| at all| anywhere"
    r"| here| on (?:the |a )?(?:screen|slides?))+$|\b(?:ever|first) (?=mention|sa|disc|talk)"
)
_QUOTED = re.compile(r"^(?:the )?(?:word|phrase|term|name|topic of) |^anything about |^the ")
_OPENINGS: dict[Asks, str] = {
    "when": rf"(?:when|where(?!.* say\b)|at (?:what|which) (?:time|point)) {_AUX}",
    "times": rf"how (?:many times|often) {_AUX}",
    "videos": rf"(?:in )?(?:which|what) (?:videos?|clips?|talks?) {_AUX}",
    "whether": _AUX,
}
_WORDINGS: list[tuple[Asks, str]] = [
    *(
        (asks, rf"{opening} (?:{_WHO} {_SAYS} (.+)|(.+) {_SAID})")
        for asks, opening in _OPENINGS.items()
    ),
    ("whether", r"is there (?:any|a) mention of (.+)"),
    ("videos", rf"(?:which|what) (?:videos?|clips?|talks?) {_SAYS} (.+)"),
    ("what", rf"what {_AUX} (?:{_WHO} say|said|written) (?:about|on|of|regarding) (.+)"),
    ("all", rf"what {_AUX} (?:{_WHO} (?:say|saying|read)|(?:being )?{_SAID})"),
    ("all", rf"what (?:text|words) (?:{_AUX}|appears?)(?: shown| written| displayed| there)?"),
    ("all", rf"what {_AUX} (?:shown )?on the (?:first )?slide"),
]
_ON_SCREEN = re.compile(r"\b(?:written|slides?|screen|text|sign|title|label|read)\b")
_ALOUD = re.compile(
    r"\b(?:says?|said|saying|mention\w*|discuss\w*|explain\w*|according to|narrat\w+|spoken"
    r"|(?:talk|speak)\w* about|described as)\b"
)
_ATTRIBUTION = re.compile(
    rf"\baccording to {_WHO}(?:, |\W*$)|\b{_AUX} {_WHO} say (?:that )?(?=\w+ \w)(?!about)"
    r"|\b(?:described as|said to be) ",
    re.IGNORECASE,
)


def read_remark(question: str) -> Remark | None:
    whole = " ".join(take_period(tidied(question))[0].split()).strip(", ")
    text = _ENDING.sub("", whole)
    for asks, pattern in _WORDINGS:
        if found := re.fullmatch(pattern, text):
            topic = "".join(filter(None, found.groups()))
            rest = whole.replace(topic, "") if topic else whole
            aloud = SPOKEN if asks in ("all", "times") else SOURCES
            sources = (SCREEN,) if _ON_SCREEN.search(rest) else aloud
            return Remark(asks, _QUOTED.sub("", topic).strip("'"), sources)
    return None


def without_attribution(question: str) -> str:
    """A passage does not say who says it, so "according to the speaker" only distracts."""
    return _ATTRIBUTION.sub("", question)


def is_about_words(question: str) -> bool:
    """Whether only what is said can answer it, and no picture."""
    return bool(_ALOUD.search(tidied(question)))
