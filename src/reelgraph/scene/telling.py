"""The part of a frame's graph that sentences are written from, which is the part that has words.

A caption gives its mentions their words. The detector's have none, and are given plain ones only
where no caption is left to go by.
"""

import re
from dataclasses import replace

from reelgraph.scene.graph import CAPTION, Mention, Relation, SceneGraph
from reelgraph.scene.subgraph import Subgraph, SubgraphFrame
from reelgraph.scene.text.phrases import DETERMINERS
from reelgraph.scene.text.words import (
    COLOURS,
    counted,
    indefinite,
    is_action,
    is_plural,
    participle,
    verb_stem,
    without_object,
)

_UNCOUNTED = re.compile(r"(?:some |the |several |a couple of )?((?!.* of )[a-z ]+)")


def is_told(mention: Mention) -> bool:
    """Of the boxes that "two men" became, only the first is."""
    worded = CAPTION in mention.sources and bool(mention.wording or not mention.box)
    return worded and not mention.is_doubted


def believed(graph: SceneGraph) -> SceneGraph:
    """Without what is said of doubted things, and without doubted actions. Positions stay."""
    mentions = graph.mentions

    def stands(subject: int, wording: str) -> bool:
        return not (is_action(wording) and verb_stem(wording) in mentions[subject].doubted)

    lost = [r for r in graph.relations if not stands(r.ends[0], r.wording)]
    # Without "hanging clothes", "on a line" would seem to be said of the woman.
    lost += [o for r in lost if " " not in r.wording for o in _onward(r, graph)]
    relations = (r for r in graph.relations if r not in lost)
    kept = (m if stands(at, m.remark) else replace(m, remark="") for at, m in enumerate(mentions))
    doubted = {at for at, mention in enumerate(mentions) if mention.is_doubted}
    return without_mentions(SceneGraph(tuple(kept), tuple(relations)), doubted)


def without_mentions(graph: SceneGraph, gone: set[int]) -> SceneGraph:
    """They keep their positions, and lose their relations.

    Someone "sitting on" a bench that is gone is still "sitting", or "sitting in" its park.
    """
    mentions = [replace(m, remark="") if at in gone else m for at, m in enumerate(graph.mentions)]
    kept = [r for r in graph.relations if gone.isdisjoint((r.subject, r.object))]
    # In "talking in front of a wall with photos", it is the wall that has them.
    placed = {max(r.ends) for r in graph.relations if " " in r.wording} & gone
    kept = [r for r in kept if not (r.wording == "with" and r.ends[1] - 1 in placed)]
    for r in (r for r in graph.relations if r.wording):
        first, second = r.ends
        busy = mentions[first].remark or any(is_action(o.wording) for o in kept if first in o.ends)
        if first in gone or second not in gone or busy or not (verb := without_object(r.wording)):
            continue
        if where := next((o for o in _onward(r, graph) if o.object not in gone), None):
            kept = [o for o in kept if (o.subject, o.object) != (first, where.object)]
            kept.append(replace(where, subject=first, wording=f"{verb} {where.wording}"))
        else:
            mentions[first] = replace(mentions[first], remark=verb)
    for at, r in enumerate(kept):
        if r.wording in ("putting", "placing") and any(o.object in gone for o in _onward(r, graph)):
            kept[at] = replace(r, wording="putting down")
    return SceneGraph(tuple(mentions), tuple(kept))


def _onward(action: Relation, graph: SceneGraph) -> list[Relation]:
    """Where a caption goes on to say that an action takes place."""
    return [
        r
        for r in graph.relations
        if r.wording in ("in", "on", "at") and r.predicate != "wear" and not r.reversed
        if r.subject in action.ends and r.object > max(action.ends)
    ]


def told_part(subgraph: Subgraph) -> Subgraph:
    sure = [f for f in subgraph.frames if not all(m.is_doubted for m in f.graph.mentions)]
    told = tuple(filter(None, map(_told_frame, sure))) or tuple(map(_worded_frame, sure))
    return replace(subgraph, frames=told, seen=subgraph.frames)


def with_words(frame: SubgraphFrame) -> SubgraphFrame:
    return _told_frame(frame) or _worded_frame(frame)


def _told_frame(frame: SubgraphFrame) -> SubgraphFrame | None:
    kept = [at for at, mention in enumerate(frame.graph.mentions) if is_told(mention)]
    return _keeping(replace(frame, graph=believed(frame.graph)), kept) if kept else None


def _worded_frame(frame: SubgraphFrame) -> SubgraphFrame:
    """Its plainest mention, with those that that is related to."""
    first = next((at for at, m in enumerate(frame.graph.mentions) if not m.is_doubted), 0)
    own = [r for r in believed(frame.graph).relations if r.subject == first]
    relations = tuple(
        replace(r, wording=r.predicate if r.predicate == "on" else participle(r.predicate))
        for r in own
    )
    mentions = tuple(replace(m, wording=plain_wording(m)) for m in frame.graph.mentions)
    worded = replace(frame, graph=SceneGraph(mentions, relations))
    return _keeping(worded, sorted({first, *(r.object for r in own)}))


def motion_frame(frame: SubgraphFrame, subject: int, predicate: str) -> SubgraphFrame:
    """As if its caption had said what a track shows: "a man entering"."""
    mention = frame.graph.mentions[frame.entities.index(subject)]
    moving = replace(mention, wording=plain_wording(mention), remark=participle(predicate))
    return replace(frame, graph=SceneGraph((moving,)), entities=(subject,))


def plain_wording(mention: Mention) -> str:
    """Its name, after its first colour if it has one: "a white car"."""
    colours = [each for each in mention.attributes if each in COLOURS]
    return indefinite(" ".join([*colours[:1], mention.name]))


def _counted(mention: Mention, frame: SubgraphFrame) -> str:
    """With two boxes, "children" are "two children". "A group of" may have more than are boxed."""
    count = frame.names.count(mention.name) if mention.box else 0
    found = _UNCOUNTED.fullmatch(mention.wording)
    if found and is_plural(found[1]) and not DETERMINERS & {*found[1].split()} and 1 < count < 5:
        return counted(found[1], count)
    return mention.wording


def _keeping(frame: SubgraphFrame, kept: list[int]) -> SubgraphFrame:
    """Without boxes and scores, so that frames which say the same are equal."""
    graph = frame.graph.keeping(kept)
    plain = (Mention(m.name, m.attributes, _counted(m, frame), m.remark) for m in graph.mentions)
    entities = tuple(frame.entities[at] for at in kept)
    return replace(frame, graph=replace(graph, mentions=tuple(plain)), entities=entities)
