"""The frames that the vision model is shown for a question, and what it says of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from reelgraph.graphstore import questions
from reelgraph.graphstore.questions import Scope
from reelgraph.models.answers import Question
from reelgraph.operations.ask.finding import find
from reelgraph.operations.ask.inquiry import Inquiry
from reelgraph.scene.sightings import Sighting
from reelgraph.scene.sought import kinds_needed
from reelgraph.scene.text.clauses import Clause, Thing

_MOMENTS = 10


@dataclass(frozen=True)
class Shown:
    video: str
    name: str
    duration: float
    time: float
    start: float
    end: float
    file: Path

    def sighting(self, text: str) -> Sighting:
        """Of no entity, since the graph does not hold what the vision model now sees."""
        where = self.video, self.name, self.duration
        return Sighting(*where, "", "", None, self.start, self.end, text, source="picture")


def retrieved(
    inquiry: Inquiry, text: str, things: Sequence[Thing]
) -> tuple[list[Shown], list[Thing]]:
    """One video's frames that show the things, best first, and the things that the graph lacks.

    There are no frames if it lacks a thing that the detector would have found.
    """
    aside = replace(inquiry, look=None)  # whose queries the reply does not show
    seen = {thing: find(aside, Clause(thing)).sightings for thing in things}
    unknown = [thing for thing, own in seen.items() if not own]
    if any(_is_detectable(inquiry, thing) for thing in unknown):
        return [], unknown
    known = [own for own in seen.values() if own]
    # Of the whole library, some frame fits anything a little.
    moments = inquiry.search(text, ["picture"], _MOMENTS, 0 if inquiry.video or known else None)
    ranks: dict[tuple[str, float], int] = {}
    for moment in moments:
        for frame in moment.evidence.frames:
            ranks.setdefault((moment.video, frame.time), len(ranks))
    videos = [inquiry.video, *(m.video for m in moments), *(s.video for o in known for s in o[:1])]
    for video in dict.fromkeys(filter(None, videos)):
        if frames := [f for f in _frames(inquiry, video) if all(_shows(f, own) for own in known)]:
            return sorted(frames, key=lambda f: ranks.get((video, f.time), len(ranks))), unknown
    return [], unknown


def is_plausible(inquiry: Inquiry, text: str) -> bool:
    """Whether search nearly finds it. The vision model has the last word, so the bar is low."""
    return bool(inquiry.search(text, ["picture"], 1, inquiry.settings.min_score / 2))


def answers(inquiry: Inquiry, asked: Sequence[tuple[Sequence[Shown], str]]) -> list[str]:
    """The vision model's, to each prompt about its frames."""
    pictures = {frame: _picture(frame.file) for frames, _ in asked for frame in frames}
    return inquiry.models.captioner.caption(
        [Question([pictures[f] for f in frames], text, for_caption=False) for frames, text in asked]
    )


def verdicts(inquiry: Inquiry, frames: Sequence[Shown], question: str) -> list[bool | None]:
    """For each frame, yes, no or neither."""
    prompt = f"{question[0].upper()}{question[1:]}? Answer yes or no."
    words = (
        re.match(r"\W*(\w*)", each) for each in answers(inquiry, [([f], prompt) for f in frames])
    )
    return [{"yes": True, "no": False}.get(word[1].lower() if word else "") for word in words]


def _is_detectable(inquiry: Inquiry, thing: Thing) -> bool:
    looks = questions.looks(inquiry.database, Scope(inquiry.video), ())
    detected = any(look["detected"] for look in looks)
    return detected and bool(kinds_needed(thing, inquiry.models.detector.kinds))


def _frames(inquiry: Inquiry, video: str) -> list[Shown]:
    folder = inquiry.thumbnails.folder(video)
    rows = questions.pictured_frames(inquiry.database, Scope(video, inquiry.wider_scope.period))
    frames = (Shown(**row | {"file": folder / row["file"]}) for row in rows)
    return [frame for frame in frames if frame.file.exists()]


def _shows(frame: Shown, sightings: Sequence[Sighting]) -> bool:
    return any(s.video == frame.video and s.start <= frame.time <= s.end for s in sightings)


def _picture(file: Path) -> Image.Image:
    with Image.open(file) as picture:
        return picture.convert("RGB")
