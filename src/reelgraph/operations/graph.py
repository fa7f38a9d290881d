"""A version's graphs, as someone who draws or checks them needs them."""

from reelgraph import results
from reelgraph.graphstore import captions, reads
from reelgraph.graphstore.database import Database
from reelgraph.scene.graph import Frame

_MOST_K = 12


def graph(
    database: Database, contents: results.Contents, version: str, top_k: int | None
) -> results.Graph:
    kept = {entity.id for entity in contents.entities}
    if top_k is not None:
        kept = captions.top_ids(database, version, top_k)
    frames = zip(contents.frames, reads.frames(database, version), strict=True)
    return results.Graph(
        video=contents.video,
        version=contents.version,
        entities=[entity for entity in contents.entities if entity.id in kept],
        relations=[r for r in contents.relations if {r.subject, r.object} <= kept],
        frames=[_frame_graph(shown.id, frame) for shown, frame in frames],
    )


def top_ks(database: Database, version: results.Version) -> list[int]:
    found: dict[frozenset[str], int] = {}
    for k in range(1, min(_MOST_K, version.entities) + 1):
        kept = frozenset(captions.top_ids(database, version.id, k))
        if len(kept) == version.entities:
            break
        found.setdefault(kept, k)
    return [*found.values()]


def _frame_graph(own_id: str, frame: Frame) -> results.FrameGraph:
    names = [mention.name for mention in frame.graph.mentions]
    triples = [(names[r.subject], r.predicate, names[r.object]) for r in frame.graph.relations]
    triples += [(m.name, "is", a) for m in frame.graph.mentions for a in m.attributes]
    return results.FrameGraph(
        id=own_id,
        time=frame.time,
        mentions=names,
        relations=[results.Triple(subject=s, predicate=p, object=o) for s, p, o in triples],
    )
