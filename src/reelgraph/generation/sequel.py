"""What a caption adds to its first sentence, where k asks for more entities than that tells."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reelgraph.generation.agreement import Agreement
from reelgraph.generation.brief import Brief, BriefEntity, definite
from reelgraph.generation.details import with_clothes, with_colours
from reelgraph.scene.kinds import PERSON
from reelgraph.scene.subgraph import Subgraph
from reelgraph.scene.text.traits import general_name
from reelgraph.scene.text.words import counted, head, is_function_word, stem, verb_stem

_SURE_UNNAMED, _MOST_LISTED = 0.9, 4
_UNLISTED = (PERSON, "tie")
"""They belong in a sentence with a verb, or on someone."""


def fullest(brief: Brief, briefs: Sequence[Brief], subgraph: Subgraph) -> Brief:
    """Of the briefs that say all that this one does, the longest whose other entities are sure."""
    own = _stated(brief)
    wider = (
        other
        for other in briefs
        if own and own <= _stated(other) and _are_sure(_new(other, [brief], subgraph), subgraph)
    )
    return max([brief, *wider], key=lambda each: len(each.words()))


def further_briefs(
    first: Brief, briefs: Sequence[Brief], subgraph: Subgraph, agreement: Agreement, most: int
) -> list[Brief]:
    """Each brings in a sure entity that is not yet named. The frames agree most on the first."""
    told = [first]
    while len(told) <= most and (briefs := [b for b in briefs if _adds(b, told, subgraph)]):
        said = {stem(word) for brief in told for word in brief.words()}
        told.append(max(briefs, key=lambda brief: _worth(brief, said, agreement)))
    return told[1:]


def as_known(brief: Brief, before: Sequence[Brief], subgraph: Subgraph) -> Brief:
    """With "the" for what the sentences before have named, and with details for the rest."""
    known = {entity.place for earlier in before for entity in earlier.entities}

    def worded() -> Iterator[BriefEntity]:
        for each in with_colours(brief, subgraph.entities).entities:
            name = subgraph.entities[each.place].name
            wording = definite(each.wording, name) if each.place in known else each.wording
            yield replace(each, wording=wording)

    reworded = replace(brief, entities=tuple(worded()))
    subject = brief.subject.place
    return reworded if subject in known else with_clothes(reworded, subject, subgraph.entities)


def unnamed_things(told: Sequence[Brief], subgraph: Subgraph) -> list[BriefEntity]:
    """What only the detector found, counted in the frame that has most: "three chairs"."""
    said = {head(word) for brief in told for word in brief.words()}
    places = {entity.place for brief in told for entity in brief.entities}
    shown = [
        (place, mention.kind, frame.kinds.count(mention.kind))
        for frame in subgraph.seen
        for place, mention in zip(frame.entities, frame.graph.mentions, strict=True)
        if mention.kind and mention.box
    ]
    skipped = {kind for place, kind, _ in shown if place in places or head(kind) in said}
    counts: Counter[str] = Counter()
    firsts: dict[str, int] = {}
    for place, kind, count in sorted(shown):
        entity = subgraph.entities[place]
        again = entity.support > 1 or len(subgraph.seen) == 1
        if again and entity.name == kind and (entity.confidence or 0) >= _SURE_UNNAMED:
            firsts.setdefault(kind, place)
            counts[kind] = max(counts[kind], count)
    kinds = [kind for kind in firsts if kind not in {*skipped, *_UNLISTED}][:_MOST_LISTED]
    return [BriefEntity(firsts[kind], counted(kind, counts[kind])) for kind in kinds]


def _adds(brief: Brief, told: Sequence[Brief], subgraph: Subgraph) -> bool:
    """Someone known must do something new, since another place for one action may be a mistake."""
    new = _new(brief, told, subgraph)
    verbs = _verbs(brief)
    fresh = verbs and not any(verbs & _verbs(earlier) for earlier in told)
    alone = not verbs and brief.subject.place in new and brief.facts
    return bool(new and (fresh or alone)) and _are_sure(new, subgraph)


def _new(brief: Brief, told: Sequence[Brief], subgraph: Subgraph) -> list[int]:
    """A "person" is nobody new once a man has been named."""
    names = [subgraph.entities[each.place].name for earlier in told for each in earlier.entities]
    named = {*map(head, names), *(head(word) for earlier in told for word in earlier.words())}
    named |= {PERSON} if any(map(general_name, names)) else set()
    return [e.place for e in brief.entities if head(subgraph.entities[e.place].name) not in named]


def _are_sure(places: Sequence[int], subgraph: Subgraph) -> bool:
    return all(subgraph.entities[place].is_sure() for place in places)


def _worth(brief: Brief, said: set[str], agreement: Agreement) -> float:
    """By its new words, and by their share of it, so that little is said twice."""
    content = [word for word in brief.words() if not is_function_word(word)]
    new = [word for word in content if stem(word) not in said]
    return agreement(new) * len(new) / (len(content) or 1)


def _stated(brief: Brief) -> set[tuple[object, ...]]:
    return {(fact.wording, *brief.places_of(fact)) for fact in brief.facts}


def _verbs(brief: Brief) -> set[str]:
    return {verb_stem(fact.wording) for fact in brief.facts if fact.is_action}
