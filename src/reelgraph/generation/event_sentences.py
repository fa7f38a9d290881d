"""A sentence for each event, from the facts that its first frame states around it."""

from collections.abc import Sequence
from dataclasses import replace

from reelgraph.generation.brief import Brief, Fact, whole_brief
from reelgraph.generation.capitals import capitals, with_capitals
from reelgraph.generation.decoding import decode
from reelgraph.models.roles import TextModel
from reelgraph.scene.graph import Event, Frame, MentionKey, VideoGraph
from reelgraph.scene.subgraph import SubgraphEntity, SubgraphFrame
from reelgraph.scene.telling import with_words


def with_sentences(
    events: Sequence[Event], frames: Sequence[Frame], graph: VideoGraph, decoder: TextModel
) -> tuple[Event, ...]:
    """An event that a track shows has its sentence already."""
    stated = [event for event in events if not event.sentence]
    names = capitals(frame.caption for frame in frames)
    written = decode(event_briefs(stated, frames, graph), decoder)
    sentences = (with_capitals(sentence, names) for sentence in written)
    return tuple(replace(event, sentence=event.sentence or next(sentences)) for event in events)


def event_briefs(
    events: Sequence[Event], frames: Sequence[Frame], graph: VideoGraph
) -> list[Brief]:
    owners = {key: at for at, entity in enumerate(graph.entities) for key in entity.mentions}
    entities = [SubgraphEntity("", entity.name, len(entity.mentions)) for entity in graph.entities]
    briefs = []
    for event in events:
        at = event.frames[0]
        shown = frames[at].graph
        own = tuple(owners[MentionKey(at, place)] for place in range(len(shown.mentions)))
        brief = whole_brief(with_words(SubgraphFrame(shown, own)), entities)
        if main := main_fact(brief, event.subject, event.object):
            brief = brief.around(main, lambda fact: not fact.is_action)
        elif not brief.facts and frames[at].detections is not None:
            # Without its clock, "a woman hanging a clock on a wall" leaves a wall to no purpose.
            seen = {event.subject, *(e for e, m in zip(own, shown.mentions, strict=True) if m.box)}
            if kept := [n for n, each in enumerate(brief.entities) if each.place in seen]:
                brief = brief.keeping((), *kept)
        briefs.append(brief)
    return briefs


def main_fact(brief: Brief, subject: int, target: int | None) -> Fact | None:
    """The fact that states an event between the entities at these places."""
    between = [fact for fact in brief.facts if {*brief.places_of(fact)} == {subject, target}]
    return max(between, key=lambda fact: fact.is_action, default=None)
