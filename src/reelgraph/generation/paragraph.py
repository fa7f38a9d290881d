"""Several sentences from a video's whole graph: one for each thing that happens in it."""

import re
from collections import defaultdict
from dataclasses import replace

from reelgraph.generation.brief import Brief, Fact, whole_brief
from reelgraph.generation.citations import cite
from reelgraph.generation.decoding import decode
from reelgraph.models.roles import TextModel
from reelgraph.scene.subgraph import Span, Subgraph
from reelgraph.scene.words import stem

MOST_SENTENCES = 8

_Key = tuple[int, str, int | None]


def write_paragraph(subgraph: Subgraph, decoder: TextModel) -> tuple[str, list[Span]]:
    briefs = plan_paragraph(subgraph)
    text, spans = "", []
    for brief, sentence in zip(briefs, decode(briefs, decoder), strict=True):
        text += " " * bool(text)
        spans += [
            Span(len(text) + span.start, len(text) + span.end, span.entity)
            for span in cite(sentence, brief, subgraph)
        ]
        text += sentence
    return text, spans


def plan_paragraph(subgraph: Subgraph) -> list[Brief]:
    """What most frames tell of, in order of first appearance, with nothing said twice."""
    topics: dict[_Key, list[Brief]] = defaultdict(list)
    for sighting in subgraph.sightings:
        brief = whole_brief(sighting, subgraph.nodes)
        main = _main_fact(brief)
        topics[_key(brief, main) if main else (brief.things[0].node, "", None)].append(brief)
    kept = sorted(topics, key=lambda topic: -len(topics[topic]))[:MOST_SENTENCES]

    briefs: list[Brief] = []
    stated: set[_Key] = set()
    named: set[int] = set()
    for topic in filter(kept.__contains__, topics):
        if topic in stated or (not topic[1] and topic[0] in named):
            continue
        brief = _untold(max(topics[topic], key=lambda each: len(each.facts)), stated)
        stated |= {_key(brief, fact) for fact in brief.facts}
        things = tuple(
            replace(thing, wording=_definite(thing.wording, subgraph.nodes[thing.node].name))
            if thing.node in named
            else thing
            for thing in brief.things
        )
        named |= {thing.node for thing in things}
        briefs.append(replace(brief, things=things))
    return briefs


def _main_fact(brief: Brief) -> Fact | None:
    return next((fact for fact in brief.facts if fact.is_action), next(iter(brief.facts), None))


def _key(brief: Brief, fact: Fact) -> _Key:
    """The same for "wearing" and "in" a hat, and for "sitting on" and "sits on" a chair."""
    first, second = brief.nodes_of(fact)
    return (
        first,
        stem(fact.wording.split()[0]) if fact.is_action or second is None else "is",
        second,
    )


def _untold(brief: Brief, stated: set[_Key]) -> Brief:
    main = _main_fact(brief)
    return brief.around(main, lambda fact: _key(brief, fact) not in stated) if main else brief


def _definite(wording: str, name: str) -> str:
    """For one who was introduced, "the man". "His hat" needs no change."""
    if re.match(r"(his|her|their|its) |some\w+$", wording):
        return wording
    return f"the {name if wording.endswith(name) else wording.split()[-1]}"
