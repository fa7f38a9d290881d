"""Captions by the product's own functions, with one part left out or swapped."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.workbench import Workbench
from reelgraph.generation.brief import Brief, whole_brief
from reelgraph.generation.decoding import decode
from reelgraph.generation.sentence import candidates, choose, plan
from reelgraph.graphstore import captions, reads
from reelgraph.ingest.captions.parser import parse_captions
from reelgraph.models.roles import TextModel
from reelgraph.results import Version
from reelgraph.scene.consolidation import consolidate
from reelgraph.scene.embedding import phrases
from reelgraph.scene.subgraph import Subgraph, SubgraphFrame
from training.graph_attention import GraphDecoder
from training.subgraphs import top_subgraph


def round_trip(
    bench: Workbench, texts: Sequence[str], decoder: TextModel | None = None
) -> list[str]:
    graphs = [parse.graph for parse in parse_captions(texts, bench.models.parser)]
    briefs = [whole_brief(SubgraphFrame(g, tuple(range(len(g.mentions))))) for g in graphs]
    return decode(briefs, decoder or bench.models.decoder)


def decode_ahead(bench: Workbench, ids: Sequence[str]) -> None:
    """In full batches, so that `caption` finds the decoder's answers remembered."""
    subgraphs = _subgraphs(bench, _versions(bench, ids), bench.settings.top_k)
    decode([brief for subgraph in subgraphs for brief in plan(subgraph)], bench.models.decoder)


def without_each_part(bench: Workbench, ids: Sequence[str], pixels: bool) -> dict[str, list[str]]:
    versions, k = _versions(bench, ids), bench.settings.top_k
    usual = _subgraphs(bench, versions, k)
    unmerged = []
    for subgraph in (whole := _subgraphs(bench, versions, None)):
        graphs = [frame.graph for frame in subgraph.frames]  # what is told, with no tracks
        apart = consolidate(graphs, bench.models.encoder.encode(phrases(graphs)), threshold=1)
        unmerged.append(top_subgraph(graphs, apart, k))
    # These leave the pixel check out too, so on clips they compare with "No pixel check".
    return ({"No pixel check": _written(bench, usual)} if pixels else {}) | {
        "No merge": _written(bench, unmerged),
        "No top k": _written(bench, whole),
        "Merged brief alone": _written(bench, usual, lambda briefs: briefs[-1:]),
        "No merged brief": _written(bench, usual, lambda briefs: briefs[:-1] or briefs),
    }


def with_graph_attention(
    bench: Workbench, ids: Sequence[str], agreed: Sequence[str], adapter: str
) -> dict[str, list[str]]:
    decoder = GraphDecoder(adapter, bench.settings)
    weights = Path(adapter, "adapter_model.safetensors").read_bytes()
    bench.remember(decoder, hashlib.sha256(weights).hexdigest()[:8])
    subgraphs = _subgraphs(bench, _versions(bench, ids), bench.settings.top_k)
    return {
        "Graph attention": _written(bench, subgraphs, decoder=decoder),
        "Graph attention, merged brief alone": _written(
            bench, subgraphs, lambda briefs: briefs[-1:], decoder
        ),
        "Graph attention, consensus decoded": round_trip(bench, agreed, decoder),
    }


def _versions(bench: Workbench, ids: Sequence[str]) -> list[Version]:
    return [next(v for v in reads.versions(bench.database, video) if v.current) for video in ids]


def _subgraphs(bench: Workbench, versions: Sequence[Version], k: int | None) -> list[Subgraph]:
    return [captions.top_subgraph(bench.database, version.id, k) for version in versions]


def _written(
    bench: Workbench,
    subgraphs: Sequence[Subgraph],
    among: Callable[[list[Brief]], list[Brief]] = list,
    decoder: TextModel | None = None,
) -> list[str]:
    decoder = decoder or bench.models.decoder
    plans = [among(plan(subgraph)) for subgraph in subgraphs]
    decode([brief for briefs in plans for brief in briefs], decoder)
    return [
        choose(candidates(subgraph, briefs, decoder), None).text
        for subgraph, briefs in zip(subgraphs, plans, strict=True)
    ]
