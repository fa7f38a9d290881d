"""How much of what a query wants another graph bears out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import Frame, Mention, Relation, SceneGraph
from reelgraph.scene.text.words import (
    COLOURS,
    WORD,
    ends_with,
    head,
    is_function_word,
    stem,
    verb_stem,
)
from reelgraph.search.counts import count_fit, stated_count
from reelgraph.search.names import POSSIBLY, likeness, name_fit
from reelgraph.search.query import Wanted, content_stems

_MATCHED, _SURELY = 0.5, 0.85
_ANY_PREDICATE = 0.4
"""Two entities related in some other way earn this share of a relation."""
_BOTH_WAYS = ("next to", "near", "nearby", "beside", "with", "by")
_AMOUNTS = frozenset(("group", "single", "lone", "empty", "desert"))
"""Attributes that counts and absences stand for."""


@dataclass(frozen=True)
class Match:
    fits: tuple[float, ...] = ()
    """From 0 to 1, for each of the query's `facts`."""
    mentions: tuple[int, ...] = ()
    relations: tuple[Relation, ...] = ()
    counts: float = 0
    """From -1 to 1, how the frame's numbers of things agree with the query's."""
    unwanted: float = 0
    """From 0 to 1, how surely it has something that the query rules out."""
    contradicted: bool = False
    """Whether the graph has another colour or doer, or lacks someone whom the query names."""


def matched_phrases(graphs: Iterable[SceneGraph]) -> set[str]:
    """Every text that `match` will look up."""
    return {
        text
        for graph in graphs
        for text in (*(m.name for m in graph.mentions), *(r.predicate for r in graph.relations))
    }


def facts(graph: SceneGraph) -> list[str]:
    """A word for each name, attribute and relation of a query."""
    things = [w for m in graph.mentions for w in (stem(head(m.name)), *map(min, _attributes(m)))]
    return things + [verb_stem(relation.predicate) for relation in graph.relations]


def match(wanted: Wanted, graph: SceneGraph, vectors: Mapping[str, Vectors]) -> Match:
    query = wanted.graph
    if not graph.mentions:
        named = any(each.called for each in query.mentions)
        return Match((0,) * len(facts(query)), contradicted=named)
    traits = [_traits(graph, at) for at in range(len(graph.mentions))]
    alike = [[name_fit(q, m, vectors) for m in graph.mentions] for q in query.mentions]
    fits, mentions, counts, contradicted = [], [], [], False
    for at, (sought, row) in enumerate(zip(query.mentions, alike, strict=True)):
        best, own = _best_mention(sought, row, graph.mentions, traits)
        fits += own
        if own[0] >= _MATCHED:
            mentions.append(best)
            contradicted |= at == 0 and _other_colour(wanted, graph.mentions[best])
        contradicted |= bool(sought.called) and not any(row)
        if count := stated_count(sought):
            counts.append(count_fit(count, graph.mentions, row))

    relations: list[Relation] = []
    for asked in query.relations:
        subjects, objects = alike[asked.subject], alike[asked.object]
        found, stating, turned = _best_relations(asked.predicate, subjects, objects, graph, vectors)
        action = verb_stem(asked.predicate)
        acts = max(fit * (action in own) for fit, own in zip(subjects, traits, strict=True))
        fits.append(max(found, _ANY_PREDICATE * acts))
        relations += stating
        contradicted |= turned >= _MATCHED > found
        if query.mentions[asked.subject].called:  # someone else may be the one who does it
            anyone = [1] * len(subjects)
            other, *_ = _best_relations(asked.predicate, anyone, objects, graph, vectors)
            contradicted |= other >= _SURELY and found < _MATCHED
    unwanted = (_presence(each, graph, traits, vectors) for each in wanted.absent)
    return Match(
        tuple(fits),
        tuple(dict.fromkeys(mentions)),
        tuple(dict.fromkeys(relations)),
        min(counts, default=0),
        max(unwanted, default=0),
        contradicted,
    )


def is_denied(wanted: Wanted, frame: Frame, vectors: Mapping[str, Vectors]) -> bool:
    """Whether a user has said that the frame does not show something that is wanted."""

    def shows(sought: Mention, names: Iterable[str]) -> bool:
        return any(name_fit(sought, Mention(name), vectors) >= _SURELY for name in names)

    left = [mention.name for mention in frame.graph.mentions]
    return any(shows(q, frame.denied) and not shows(q, left) for q in wanted.graph.mentions)


def _best_mention(
    sought: Mention, names: Sequence[float], found: Sequence[Mention], traits: Sequence[set[str]]
) -> tuple[int, list[float]]:
    """One mention must bear out the name and all the attributes: no "red" from its neighbour."""
    asked, name = _attributes(sought), sought.name
    # A query of one word, such as "dancing" or "red", is parsed as a thing.
    said_of_things = name.endswith("ing") or name in COLOURS
    options = []
    for fit, mention, own in zip(names, found, traits, strict=True):
        fit = max(fit, said_of_things and stem(name) in own) * _sureness(mention)
        options.append([fit, *(fit * len(words & own) / len(words) for words in asked)])
    best = max(range(len(options)), key=lambda at: sum(options[at]))
    return best, options[best]


def _best_relations(
    predicate: str,
    subjects: Sequence[float],
    objects: Sequence[float],
    graph: SceneGraph,
    vectors: Mapping[str, Vectors],
) -> tuple[float, list[Relation], float]:
    """The best fit, the relations that state it, and the best fit the other way round."""
    fits, turned = {}, 0.0
    for r in graph.relations:
        verb = _predicates(predicate, r.predicate, vectors)
        forward = subjects[r.subject] * objects[r.object]
        backward = subjects[r.object] * objects[r.subject]
        if ends_with(r.predicate, *_BOTH_WAYS):
            forward = max(forward, backward)
        fits[r] = forward * (_ANY_PREDICATE + (1 - _ANY_PREDICATE) * verb)
        turned = max(turned, backward * verb)
    best = max(fits.values(), default=0)
    return best, [r for r, fit in fits.items() if fit == best >= _MATCHED], turned


def _presence(
    sought: Mention, graph: SceneGraph, traits: Sequence[set[str]], vectors: Mapping[str, Vectors]
) -> float:
    names = (name_fit(sought, mention, vectors) for mention in graph.mentions)
    # Someone of unknown sex is as likely as not a man, where no man is wanted.
    likely = [_MATCHED if fit == POSSIBLY else fit * (fit > POSSIBLY) for fit in names]
    _, fits = _best_mention(sought, likely, graph.mentions, traits)
    return min(fits)


def _sureness(mention: Mention) -> float:
    if mention.wording.startswith("no "):  # the caption says "a street with no people"
        return 0
    return 1 if mention.score is None else mention.score


def _attributes(mention: Mention) -> list[set[str]]:
    stems = (content_stems(each) - _AMOUNTS for each in mention.attributes if not each.isdecimal())
    return [*filter(None, stems)]


def _predicates(wanted: str, found: str, vectors: Mapping[str, Vectors]) -> float:
    verbs = {verb_stem(predicate) for predicate in (wanted, found)}
    # "on" is borne out by "sit on", and "jump into" by "jump in".
    same = len(verbs) == 1 or ends_with(found, wanted)
    same |= wanted in ("with", "have") or verbs == {"in", "wear"}
    return 1 if same else likeness(wanted, found, vectors)


def _traits(graph: SceneGraph, at: int) -> set[str]:
    """What a query may give as an attribute: "dancing" for one who does "dance on" a stage."""
    mention = graph.mentions[at]
    verbs = [r.predicate.split()[0] for r in graph.relations if r.subject == at]
    words = WORD.findall(" ".join([mention.name, *mention.attributes]))
    return {*map(stem, words), *(stem(verb) for verb in verbs if not is_function_word(verb))}


def _other_colour(wanted: Wanted, found: Mention) -> bool:
    asked, has = (
        {stem(word) for a in m.attributes for word in WORD.findall(a) if word in COLOURS}
        for m in (wanted.graph.mentions[0], found)
    )
    return bool((asked and has and not asked & has) or has & {*map(stem, wanted.other_than)})
