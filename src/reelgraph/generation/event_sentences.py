"""A sentence for each event, from the facts that its first frame states around it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from reelgraph.generation.brief import Brief, Fact, linearise, whole_brief
from reelgraph.generation.capitals import capitals, with_capitals
from reelgraph.generation.citations import cite
from reelgraph.generation.decoding import decode
from reelgraph.generation.proper_names import with_proper_names
from reelgraph.models.roles import TextModel
from reelgraph.scene.graph import CAPTION, Event, Frame, MentionKey, VideoGraph, owners_of
from reelgraph.scene.subgraph import Subgraph, SubgraphEntity, SubgraphFrame
from reelgraph.scene.telling import with_words


def with_sentences(
    events: Sequence[Event],
    frames: Sequence[Frame],
    graph: VideoGraph,
    decoder: Callable[[], TextModel],
    known: Mapping[str, str] | None = None,
) -> tuple[Event, ...]:
    """An event that a track shows has its sentence already. See `known_sentences` for `known`."""
    stated = [event for event in events if not event.sentence]
    briefs, written = event_briefs(stated, frames, graph), {**(known or {})}
    new = [brief for brief in briefs if linearise(brief) not in written]
    written |= zip(map(linearise, new), decode(new, decoder()) if new else (), strict=True)
    spellings, entities = capitals(frame.caption for frame in frames), _entities(graph)
    owners = owners_of(graph.entities)
    names = {entity.id: entity.called for entity in entities if entity.called}

    def sentence(event: Event, brief: Brief) -> str:
        text = with_capitals(written[linearise(brief)], spellings)
        if not any(entities[each.place].called for each in brief.entities):
            return text
        shown = Subgraph(entities, (_shown(event.frames[0], frames, owners),))
        return with_proper_names(text, cite(text, brief, shown), names)[0]

    sentences = map(sentence, stated, briefs)
    return tuple(replace(event, sentence=event.sentence or next(sentences)) for event in events)


def known_sentences(
    events: Sequence[Event], frames: Sequence[Frame], graph: VideoGraph
) -> dict[str, str]:
    """What the decoder wrote for stored events, by what it read. Proper names hide its words."""
    stated = [event for event in events if CAPTION in event.sources]
    return {
        linearise(brief): event.sentence
        for event, brief in zip(stated, event_briefs(stated, frames, graph), strict=True)
        if not any(graph.entities[each.place].noun for each in brief.entities)
    }


def event_briefs(
    events: Sequence[Event], frames: Sequence[Frame], graph: VideoGraph
) -> list[Brief]:
    owners, entities, briefs = owners_of(graph.entities), _entities(graph), []
    for event in events:
        shown = _shown(at := event.frames[0], frames, owners)
        brief = whole_brief(with_words(shown), entities)
        if main := main_fact(brief, event.subject, event.object):
            brief = brief.around(main, lambda fact: not fact.is_action)
        elif not brief.facts and frames[at].detections is not None:
            # Without its clock, "a woman hanging a clock on a wall" leaves a wall to no purpose.
            own = zip(shown.entities, shown.graph.mentions, strict=True)
            seen = {event.subject, *(entity for entity, mention in own if mention.box)}
            if kept := [n for n, each in enumerate(brief.entities) if each.place in seen]:
                brief = brief.keeping((), *kept)
        briefs.append(brief)
    return briefs


def main_fact(brief: Brief, subject: int, target: int | None) -> Fact | None:
    """The fact that states an event between the entities at these places."""
    between = [fact for fact in brief.facts if {*brief.places_of(fact)} == {subject, target}]
    return max(between, key=lambda fact: fact.is_action, default=None)


def _entities(graph: VideoGraph) -> tuple[SubgraphEntity, ...]:
    return tuple(
        SubgraphEntity(str(at), e.common_name, len(e.mentions), called=e.noun and e.name)
        for at, e in enumerate(graph.entities)
    )


def _shown(at: int, frames: Sequence[Frame], owners: Mapping[MentionKey, int]) -> SubgraphFrame:
    graph = frames[at].graph
    return SubgraphFrame(
        graph, tuple(owners[MentionKey(at, n)] for n in range(len(graph.mentions)))
    )
