"""From captions to scene graphs, by a model that writes FACTUAL's notation."""

import logging
import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from reelgraph.models.roles import TextModel
from reelgraph.results import Progress, silent
from reelgraph.scene.graph import Mention, Relation, SceneGraph
from reelgraph.scene.text.factual import Parse, instance_labels, read_factual
from reelgraph.scene.text.grounding import ground
from reelgraph.scene.text.phrases import without_camera_talk, without_quotations

log = logging.getLogger(__name__)

PARSED_CHARACTERS = 2000
_PIECE_CHARACTERS = 200
_MAX_TOKENS = 128
"""Ends a parse that goes round in circles. One limit for all keeps a parse free of its batch."""
_BATCH_SIZE = 64
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f]+")
"""Letters that are not Latin. T5 can neither read nor write them."""


def parser_input(caption: str) -> str:
    """The prompt that FACTUAL's published checkpoints expect, and ours with them."""
    return "Generate Scene Graph: " + _plain(caption)


def parse_captions(
    captions: Sequence[str], model: TextModel, progress: Progress = silent
) -> list[Parse]:
    """A graph for each caption. Within a caption, sentences that share a name share a mention."""
    if long := sum(len(caption) > PARSED_CHARACTERS for caption in captions):
        log.warning("%d caption(s) are parsed only up to character %d.", long, PARSED_CHARACTERS)
    pieces = [_pieces(caption) for caption in captions]
    outputs = parser_outputs([piece for own in pieces for piece in own], model, progress)
    parses = {piece: read_factual(output) for piece, output in outputs.items()}
    graphs = {piece: ground(piece, parse.graph) for piece, parse in parses.items()}
    return [
        Parse(_joined([graphs[piece] for piece in own]), sum(parses[p].malformed for p in own))
        for own in pieces
    ]


def parse_ahead(captions: Sequence[str], model: TextModel, progress: Progress) -> None:
    """Have the model, which remembers its answers, do several videos' captions in full batches."""
    parser_outputs([piece for caption in captions for piece in _pieces(caption)], model, progress)


def is_foreign(caption: str) -> bool:
    """Whether it is wholly in a script that the parser cannot read."""
    return bool(_OTHER_SCRIPT.search(caption)) and not _pieces(caption)


def parser_outputs(
    sentences: Sequence[str], model: TextModel, progress: Progress = silent
) -> dict[str, str]:
    """What the model writes for each sentence."""
    # Each distinct sentence once, and like lengths together, since a batch pads to its longest.
    distinct = sorted(set(sentences), key=lambda sentence: (len(sentence), sentence))
    outputs: dict[str, str] = {}
    for start in range(0, len(distinct), _BATCH_SIZE):
        progress("Parsing captions", start, len(distinct))
        batch = distinct[start : start + _BATCH_SIZE]
        answers = model.generate([parser_input(sentence) for sentence in batch], _MAX_TOKENS)
        outputs |= {sentence: best for sentence, (best,) in zip(batch, answers, strict=True)}
    progress("Parsing captions", len(distinct), len(distinct))
    return outputs


def _plain(sentence: str) -> str:
    return " ".join(sentence.lower().split()).rstrip(" .")


def _pieces(caption: str) -> list[str]:
    """Sentences, long ones cut between words: the model drops what runs past a sentence or so."""
    sentences = re.split(r"(?<=[.!?;])\s+", _OTHER_SCRIPT.sub(" ", caption[:PARSED_CHARACTERS]))
    return [
        piece
        for sentence in (without_quotations(without_camera_talk(_plain(s))) for s in sentences)
        for piece in textwrap.wrap(sentence, _PIECE_CHARACTERS)
        if re.search("[a-z]", piece)
    ]


def _joined(graphs: Sequence[SceneGraph]) -> SceneGraph:
    """One caption's sentences as one graph. A mention keeps the wording that introduced it."""
    mentions: dict[str, Mention] = {}
    relations: dict[tuple[int, str, int], Relation] = {}
    for graph in graphs:
        labels = instance_labels([mention.name for mention in graph.mentions])
        for label, mention in zip(labels, graph.mentions, strict=True):
            first = mentions.get(label, mention)
            mentions[label] = Mention(
                mention.name,
                tuple(dict.fromkeys(first.attributes + mention.attributes)),
                first.wording or mention.wording,
                first.remark or mention.remark,
            )
        places = [list(mentions).index(label) for label in labels]
        for r in graph.relations:
            moved = replace(r, subject=places[r.subject], object=places[r.object])
            relations.setdefault((moved.subject, r.predicate, moved.object), moved)
    return SceneGraph(tuple(mentions.values()), tuple(relations.values()))
