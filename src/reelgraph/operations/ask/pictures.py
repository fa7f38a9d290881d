"""Answers from the vision model, which answers anything. So it is asked only of what is there."""

import re

from reelgraph.generation.answers import named, sentence
from reelgraph.ingest.captions.views import frames_together
from reelgraph.operations.ask.frames import Shown, answers, is_plausible, retrieved, verdicts
from reelgraph.operations.ask.inquiry import Inquiry
from reelgraph.results import Answer
from reelgraph.scene.text.clauses import Thing
from reelgraph.scene.text.questions import Form
from reelgraph.scene.text.sights import (
    deed_check,
    is_visible,
    is_yes_or_no,
    plain_question,
    premises,
)
from reelgraph.scene.text.words import indefinite

_MOST_FRAMES = 2
_UNSURE = re.compile(
    r"\b(?:unknown|unclear|unanswerable|cannot|can't|unable|not (?:possible|visible|clear|shown)"
    r"|there (?:is|are) no|does not (?:show|contain|provide)|nothing|none)\b",
    re.IGNORECASE,
)


def from_pictures(inquiry: Inquiry) -> Answer | None:
    if not is_visible(question := plain_question(inquiry.question)):
        return None
    frames, unknown = retrieved(inquiry, question, premises(question))
    frames = frames[:_MOST_FRAMES]
    for thing in unknown:
        frames = _showing(inquiry, frames, thing)
    if check := deed_check(question):
        frames = [f for f, yes in zip(frames, verdicts(inquiry, frames, check), strict=True) if yes]
    if not frames:
        return None
    if is_yes_or_no(question):
        return _yes_or_no(inquiry, frames, question)
    frames = sorted(frames[: frames_together(inquiry.settings)], key=lambda frame: frame.time)
    prompt = f"{question[0].upper()}{question[1:]}? Answer briefly."
    (text,) = answers(inquiry, [(frames, prompt)])
    if not text.strip(". ") or _UNSURE.search(text):
        return None
    return inquiry.reply(sentence(text), [f.sighting(sentence(text)) for f in frames], None)


def _showing(inquiry: Inquiry, frames: list[Shown], thing: Thing) -> list[Shown]:
    """Search and the vision model must both find a thing that the graph lacks."""
    name = indefinite(named(thing))
    if not (frames and is_plausible(inquiry, name)):
        return []
    found = verdicts(inquiry, frames, f"is there {name} in this picture")
    return [frame for frame, yes in zip(frames, found, strict=True) if yes]


def _yes_or_no(inquiry: Inquiry, frames: list[Shown], question: str) -> Answer | None:
    """A few frames can show how a thing is, but not that there is no such thing anywhere."""
    is_sought = not premises(question) and inquiry.reading.form is Form.WHETHER
    if is_sought and not is_plausible(inquiry, " ".join(inquiry.reading.wordings)):
        return None
    found = {*verdicts(inquiry, frames, question)}
    if found != {True} and (is_sought or found != {False}):
        return None
    text = "Yes." if True in found else "No, not in the frames that fit the question best."
    return inquiry.reply(text, [frame.sighting(text) for frame in frames], None)
