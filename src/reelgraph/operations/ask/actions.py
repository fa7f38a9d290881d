"""Looking for an action that no caption states, in the frames that search finds for it."""

from reelgraph.generation.answers import progressive, sentence
from reelgraph.operations.ask.frames import is_plausible, retrieved, verdicts
from reelgraph.operations.ask.inquiry import Inquiry
from reelgraph.scene.kinds import group_of
from reelgraph.scene.sightings import Sighting, merged
from reelgraph.scene.sought import is_someone
from reelgraph.scene.text.clauses import Clause
from reelgraph.scene.text.questions import Form

_MOST_FRAMES = 6


def sighted(inquiry: Inquiry, clause: Clause) -> list[Sighting]:
    """The span around the best frame in which the vision model sees it done."""
    text = progressive(clause)
    # The detector often misses a small thing in a hand, but seldom a person or an animal.
    sure = [thing for thing in clause.things if group_of(thing.name) or is_someone(thing)]
    frames, _ = retrieved(inquiry, text, sure)
    if not (frames and is_plausible(inquiry, text)):
        return []
    frames = frames[:_MOST_FRAMES]
    seen = [
        f for f, yes in zip(frames, verdicts(inquiry, frames, f"is {text}"), strict=True) if yes
    ]
    # A model that says yes to most frames has recognised the scene, and not the moment.
    is_vague = 2 * len(seen) > len(frames) and inquiry.reading.form is not Form.WHETHER
    if is_vague or not seen:
        return []
    told = sentence("the vision model sees", text)
    spans = merged(frame.sighting(told) for frame in seen)
    return [each for each in spans if each.start <= seen[0].time <= each.end]
