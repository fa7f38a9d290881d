"""How much of a query's scene graph another graph bears out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import Mention, Relation, SceneGraph
from reelgraph.scene.text.traits import VAGUE, are_unlike, general_name, sex_of
from reelgraph.scene.text.words import (
    COLOURS,
    WORD,
    ends_with,
    is_function_word,
    singular,
    stem,
    verb_stem,
)

_UNRELATED = 0.45
"""Phrase vectors give about this cosine to words with nothing in common."""
_MATCHED = 0.5
_ANY_PERSON, _ANOTHER_PERSON = 0.9, 0.6
_SAID_OF_ADULTS = frozenset(("boy", "girl"))
"""Who searches for "a girl singing" may well mean a woman, though the two never merge."""
_ANY_PREDICATE = 0.4
"""Two entities related in some other way earn this share of a relation."""
_BOTH_WAYS = ("next to", "near", "nearby", "beside", "with", "by")


@dataclass(frozen=True)
class Match:
    share: float = 0
    """From 0 to 1, the mean over the query's names, attributes and relations."""
    mentions: tuple[int, ...] = ()
    relations: tuple[Relation, ...] = ()
    contradicted: bool = False
    """Whether the graph gives the query's subject another colour, or its action turned round."""


def matched_phrases(graphs: Iterable[SceneGraph]) -> set[str]:
    """Every text that `match` will look up."""
    return {
        text
        for graph in graphs
        for text in (*(m.name for m in graph.mentions), *(r.predicate for r in graph.relations))
    }


def match(query: SceneGraph, graph: SceneGraph, vectors: Mapping[str, Vectors]) -> Match:
    if not (query.mentions and graph.mentions):
        return Match()
    alike = [[_names(q, m, vectors) for m in graph.mentions] for q in query.mentions]
    traits = [_traits(graph, at) for at in range(len(graph.mentions))]
    terms, mentions, relations, contradicted = [], [], [], False
    for at, (wanted, row) in enumerate(zip(query.mentions, alike, strict=True)):
        # One mention must bear out the name and all the attributes: no "red" from its neighbour.
        asked = [{*map(stem, WORD.findall(a))} for a in wanted.attributes]
        options = [
            [fit, *(fit * len(words & own) / len(words) for words in asked if words)]
            for fit, own in zip(row, traits, strict=True)
        ]
        best = max(range(len(options)), key=lambda m: sum(options[m]))
        terms += options[best]
        if row[best] >= _MATCHED:
            mentions.append(best)
            contradicted |= at == 0 and _other_colour(wanted, graph.mentions[best])

    for asked_for in query.relations:
        subjects, objects = alike[asked_for.subject], alike[asked_for.object]
        fits, turned = {}, 0.0
        for r in graph.relations:
            verb = _predicates(asked_for.predicate, r.predicate, vectors)
            forward = subjects[r.subject] * objects[r.object]
            backward = subjects[r.object] * objects[r.subject]
            if ends_with(r.predicate, *_BOTH_WAYS):
                forward = max(forward, backward)
            fits[r] = forward * (_ANY_PREDICATE + (1 - _ANY_PREDICATE) * verb)
            turned = max(turned, backward * verb)
        action = verb_stem(asked_for.predicate)
        acts = max(fit * (action in own) for fit, own in zip(subjects, traits, strict=True))
        found = max(fits.values(), default=0)
        terms.append(max(found, _ANY_PREDICATE * acts))
        relations += [r for r, fit in fits.items() if fit == found >= _MATCHED]
        contradicted |= turned >= _MATCHED > found
    return Match(
        sum(terms) / len(terms),
        tuple(dict.fromkeys(mentions)),
        tuple(dict.fromkeys(relations)),
        contradicted,
    )


def _names(wanted: Mention, found: Mention, vectors: Mapping[str, Vectors]) -> float:
    ours, theirs = ([*map(singular, m.name.split())] for m in (wanted, found))
    if ours == theirs[-len(ours) :]:  # a "tennis court" is a "court"
        return 1
    if general_name(wanted.name) and general_name(found.name):
        sexes = {sex_of(wanted.name), sex_of(found.name)} - {None}
        loosely = len(sexes) == 1 and _SAID_OF_ADULTS & {ours[-1], theirs[-1]}
        if are_unlike(wanted, found) and not loosely:
            return 0
        # The detector finds a "person" in most videos, which must not all bear out "a bride".
        vague = wanted.name in VAGUE or (found.name in VAGUE and found.kind is None)
        return _ANY_PERSON if vague else _ANOTHER_PERSON
    return _likeness(wanted.name, found.name, vectors)


def _predicates(wanted: str, found: str, vectors: Mapping[str, Vectors]) -> float:
    verbs = {verb_stem(predicate) for predicate in (wanted, found)}
    # "on" is borne out by "sit on", and "jump into" by "jump in".
    same = len(verbs) == 1 or ends_with(found, wanted)
    return 1 if same else _likeness(wanted, found, vectors)


def _likeness(one: str, other: str, vectors: Mapping[str, Vectors]) -> float:
    return max(0.0, (float(vectors[one] @ vectors[other]) - _UNRELATED) / (1 - _UNRELATED))


def _traits(graph: SceneGraph, at: int) -> set[str]:
    """What a query may give as an attribute: "dancing" for one who does "dance on" a stage."""
    mention = graph.mentions[at]
    verbs = [r.predicate.split()[0] for r in graph.relations if r.subject == at]
    words = WORD.findall(" ".join([mention.name, *mention.attributes]))
    return {*map(stem, words), *(stem(verb) for verb in verbs if not is_function_word(verb))}


def _other_colour(wanted: Mention, found: Mention) -> bool:
    asked, has = (
        {stem(word) for a in m.attributes for word in WORD.findall(a) if word in COLOURS}
        for m in (wanted, found)
    )
    return bool(asked and has and not asked & has)
