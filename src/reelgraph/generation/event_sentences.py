"""A sentence for each event, from the facts that its first frame states around it."""

from collections.abc import Sequence
from dataclasses import replace

from reelgraph.generation.brief import Brief, whole_brief
from reelgraph.generation.decoding import decode
from reelgraph.models.roles import TextModel
from reelgraph.scene.graph import Event, Frame, MentionKey, VideoGraph
from reelgraph.scene.subgraph import Node, Sighting


def with_sentences(
    events: Sequence[Event], frames: Sequence[Frame], graph: VideoGraph, decoder: TextModel
) -> tuple[Event, ...]:
    sentences = decode(event_briefs(events, frames, graph), decoder)
    return tuple(replace(e, sentence=text) for e, text in zip(events, sentences, strict=True))


def event_briefs(
    events: Sequence[Event], frames: Sequence[Frame], graph: VideoGraph
) -> list[Brief]:
    owners = {key: at for at, entity in enumerate(graph.entities) for key in entity.mentions}
    nodes = [Node("", entity.name, len(entity.mentions)) for entity in graph.entities]
    briefs = []
    for event in events:
        at = event.frames[0]
        shown = frames[at].graph
        own = tuple(owners[MentionKey(at, place)] for place in range(len(shown.mentions)))
        whole = whole_brief(Sighting(shown, own), nodes)
        ends = {event.subject, event.object}
        main = [fact for fact in whole.facts if {*whole.nodes_of(fact)} == ends][:1]
        briefs.append(whole.around(main[0], lambda fact: not fact.is_action) if main else whole)
    return briefs
