"""Which words of a sentence name which entities of the subgraph it was written from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from reelgraph.generation.brief import Brief
from reelgraph.scene.subgraph import Span, Subgraph
from reelgraph.scene.text.words import WORD, singular

_CONTEXT_WORDS = 2


def cite(sentence: str, brief: Brief, subgraph: Subgraph) -> list[Span]:
    """Spans in reading order, none overlapping. "tennis court" is cited before "court" can be."""
    words = list(WORD.finditer(sentence))
    keys = [singular(word[0]) for word in words]
    names = _names(brief, subgraph)
    wordings = {entity.place: _keys(entity.wording) for entity in brief.entities}
    cited: Counter[int] = Counter()
    spans, at = [], 0
    while at < len(words):
        before = {*keys[max(0, at - _CONTEXT_WORDS) : at]}
        # Of namesakes, the one that the words before describe; else they come in the brief's order.
        ranked = [
            (-len(name), cited[place], -len(before & {*wordings.get(place, ())}), order, place)
            for order, (place, own) in enumerate(names.items())
            for name in own
            if name and tuple(keys[at : at + len(name)]) == name
        ]
        if not ranked:
            at += 1
            continue
        length, *_, best = min(ranked)
        cited[best] += 1
        spans.append(
            Span(words[at].start(), words[at - length - 1].end(), subgraph.entities[best].id)
        )
        at -= length
    return spans


def joined(sentences: Iterable[tuple[str, Sequence[Span]]]) -> tuple[str, list[Span]]:
    """Cited sentences as one text."""
    whole, spans = "", []
    for text, own in sentences:
        whole += " " * bool(whole)
        spans += [each.shifted(len(whole)) for each in own]
        whole += text
    return whole, spans


def _names(brief: Brief, subgraph: Subgraph) -> dict[int, set[tuple[str, ...]]]:
    """What each of the brief's entities goes by, and what is told within one: "a man's hand"."""
    names: dict[int, set[tuple[str, ...]]] = defaultdict(set)
    for entity in brief.entities:
        names[entity.place] |= {
            _keys(subgraph.entities[entity.place].name),
            _keys(entity.wording)[-1:],
        }
    told = {entity.place for entity in brief.entities}
    for frame in subgraph.frames:
        for place, mention in zip(frame.entities, frame.graph.mentions, strict=True):
            if place in told or (not mention.wording and told & {*frame.entities}):
                names[place].add(_keys(mention.name))
    return names


def _keys(text: str) -> tuple[str, ...]:
    return tuple(singular(word) for word in WORD.findall(text))
