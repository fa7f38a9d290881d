"""The part of a frame's graph that sentences are written from, which is the part that has words.

A caption gives its mentions their words. The detector's have none, and are given plain ones only
where no caption is left to go by.
"""

from dataclasses import replace

from reelgraph.scene.graph import CAPTION, Mention, SceneGraph
from reelgraph.scene.subgraph import Subgraph, SubgraphFrame
from reelgraph.scene.text.words import COLOURS, is_plural, participle, with_article


def is_told(mention: Mention) -> bool:
    """Of the boxes that "two men" became, only the first is."""
    return CAPTION in mention.sources and bool(mention.wording or not mention.box)


def told_part(subgraph: Subgraph) -> Subgraph:
    told = tuple(filter(None, map(_told_frame, subgraph.frames)))
    return replace(subgraph, frames=told or tuple(map(_worded_frame, subgraph.frames)))


def with_words(frame: SubgraphFrame) -> SubgraphFrame:
    return _told_frame(frame) or _worded_frame(frame)


def _told_frame(frame: SubgraphFrame) -> SubgraphFrame | None:
    kept = [at for at, mention in enumerate(frame.graph.mentions) if is_told(mention)]
    return _keeping(frame, kept) if kept else None


def _worded_frame(frame: SubgraphFrame) -> SubgraphFrame:
    """Its plainest mention, with those that that is related to."""
    own = [r for r in frame.graph.relations if r.subject == 0]
    relations = tuple(
        replace(r, wording=r.predicate if r.predicate == "on" else participle(r.predicate))
        for r in own
    )
    mentions = tuple(replace(m, wording=plain_wording(m)) for m in frame.graph.mentions)
    worded = replace(frame, graph=SceneGraph(mentions, relations))
    return _keeping(worded, sorted({0, *(r.object for r in own)}))


def motion_frame(frame: SubgraphFrame, subject: int, predicate: str) -> SubgraphFrame:
    """As if its caption had said what a track shows: "a man entering"."""
    mention = frame.graph.mentions[frame.entities.index(subject)]
    moving = replace(mention, wording=plain_wording(mention), remark=participle(predicate))
    return replace(frame, graph=SceneGraph((moving,)), entities=(subject,))


def plain_wording(mention: Mention) -> str:
    """Its name, after its first colour if it has one: "a white car"."""
    words = " ".join([*[a for a in mention.attributes if a in COLOURS][:1], mention.name])
    return words if is_plural(mention.name) else with_article(f"a {words}")


def _keeping(frame: SubgraphFrame, kept: list[int]) -> SubgraphFrame:
    """Without boxes and scores, so that frames which say the same are equal."""
    mentions = [frame.graph.mentions[at] for at in kept]
    relations = [
        replace(r, subject=kept.index(r.subject), object=kept.index(r.object))
        for r in frame.graph.relations
        if r.subject in kept and r.object in kept
    ]
    plain = tuple(Mention(m.name, m.attributes, m.wording, m.remark) for m in mentions)
    entities = tuple(frame.entities[at] for at in kept)
    return replace(frame, graph=SceneGraph(plain, tuple(relations)), entities=entities)
