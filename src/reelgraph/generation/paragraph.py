"""A video's events as a story: the decoder words each one, and the narrator links them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from reelgraph.generation.brief import Brief, BriefEntity, Fact, definite, whole_brief
from reelgraph.generation.citations import cite
from reelgraph.generation.decoding import decode
from reelgraph.generation.details import with_clothes
from reelgraph.generation.event_sentences import main_fact
from reelgraph.generation.narration import Line, narrate, subject_pronoun
from reelgraph.generation.planning import COMPLETING
from reelgraph.generation.story import main_events, who
from reelgraph.models.roles import TextModel
from reelgraph.scene.subgraph import Span, Subgraph, SubgraphEntity, SubgraphEvent
from reelgraph.scene.text.words import WORD, ends_with, is_plural, verb_stem

_JOINED_WORDS = 20
"""Two clauses make one sentence if they have no more words than this."""
_VERB = r"(?:(?:is|are) \w+|\w+s\b)"
_PARTICLES = ("up", "down", "on", "off", "out", "away")

_Key = tuple[int, str, int | None]


class Story(NamedTuple):
    text: str
    """A blank line ends a chapter."""
    spans: list[Span]
    chapters: list[int]
    """Those that it tells."""


@dataclass(frozen=True)
class _Clause:
    event: SubgraphEvent
    brief: Brief
    text: str = ""

    @property
    def subject(self) -> BriefEntity:
        return self.brief.subject

    @property
    def marked(self) -> str | None:
        """With its subject in brackets, if that is a known one which the verb follows at once."""
        wording, several = self.subject.wording, len({f.first for f in self.acts}) > 1
        fits = re.match(f"{re.escape(wording)} {_VERB}", self.text) and wording.startswith("the ")
        return f"[{wording}]{self.text.removeprefix(wording)}" if fits and not several else None

    @property
    def acts(self) -> list[Fact]:
        return [fact for fact in self.brief.facts if fact.is_action]


def write_paragraph(
    events: Sequence[SubgraphEvent],
    entities: Sequence[SubgraphEntity],
    decoder: TextModel,
    narrator: TextModel,
) -> Story:
    clauses = [*_planned([each for own in main_events(events, entities) for each in own], entities)]
    texts = [text.rstrip(".") for text in decode([each.brief for each in clauses], decoder)]
    clauses = [replace(c, text=t[0].lower() + t[1:]) for c, t in zip(clauses, texts, strict=True)]
    lines = [*_lines(clauses)]
    text, spans = "", []
    chapters: list[int] = []
    for (line, own), sentence in zip(
        lines, narrate([line for line, _ in lines], narrator), strict=True
    ):
        if chapters[-1:] != [own[0].event.chapter]:
            chapters.append(own[0].event.chapter)
            text += "\n\n" * bool(text)
        else:
            text += " "
        spans += [span.shifted(len(text)) for span in _citations(sentence, line, own, entities)]
        text += sentence
    return Story(text, spans, chapters)


def _planned(
    events: Sequence[SubgraphEvent], entities: Sequence[SubgraphEntity]
) -> Iterator[_Clause]:
    """Each event with the facts around it that are not yet told, and its entities as now known."""
    stated: set[_Key] = set()
    named: set[int] = set()
    subjects: dict[str, set[int]] = defaultdict(set)
    rivals, last = _rivals(events, entities), None
    for event in events:
        briefs = [whole_brief(frame, entities) for frame in dict.fromkeys(event.frames)]
        brief = _untold(max(briefs, key=lambda each: len(each.facts)), event, stated, entities)
        keys = {_key(brief, fact) for fact in brief.facts}
        idle = brief.subject.place in named and not any(fact.is_action for fact in brief.facts)
        if idle or (keys <= stated and {entity.place for entity in brief.entities} <= named):
            continue
        reworded = []
        for entity in brief.entities:
            name = entities[entity.place].name
            if entity.place in named:
                entity = replace(entity, wording=definite(entity.wording, name))
            elif entity.place == event.subject and subjects[name] - {who(entity.place, entities)}:
                another = re.sub("^an? (?!.* of )", "another ", entity.wording)
                entity = replace(entity, wording=another)
            reworded.append(entity)
        stated |= keys
        # "A group of people" introduces none of them.
        named |= {
            e.place for e in reworded if is_plural(e.wording) <= is_plural(entities[e.place].name)
        }
        subjects[entities[event.subject].name].add(who(event.subject, entities))
        brief = replace(brief, entities=tuple(reworded))
        if event.subject in rivals and event.subject != last:
            brief = _told_apart(brief, event.subject, entities, named)
            named |= {entity.place for entity in brief.entities[len(reworded) :]}
        last = event.subject
        yield _Clause(event, brief)


def _rivals(events: Sequence[SubgraphEvent], entities: Sequence[SubgraphEntity]) -> set[int]:
    """The subjects that share their name with someone else."""
    subjects = {(e.subject, entities[e.subject].name, who(e.subject, entities)) for e in events}
    return {at for at, name, own in subjects if any(n == name and o != own for _, n, o in subjects)}


def _told_apart(
    brief: Brief, subject: int, entities: Sequence[SubgraphEntity], named: set[int]
) -> Brief:
    """First "a man in a red shirt", and later "the man in the red shirt"."""
    dressed = with_clothes(brief, subject, entities)
    *others, clothes = dressed.entities
    if dressed != brief and clothes.place in named:
        clothes = replace(clothes, wording=re.sub(r"^(an? )?", "the ", clothes.wording))
    return replace(dressed, entities=(*others, clothes))


def _lines(clauses: Sequence[_Clause]) -> Iterator[tuple[Line, Sequence[_Clause]]]:
    """A subject that goes on from the clause before may become a pronoun, or share a sentence."""
    at, opening = 0, ""
    while at < len(clauses):
        clause = clauses[at]
        before = clauses[at - 1] if _follows(clauses, at) else None
        second = _joinable(clause, clauses[at + 1]) if _follows(clauses, at + 1) else None
        taken = 2 if second else 1
        same = before and before.subject.place == clause.subject.place
        if not (before and clause.acts):
            opening = ""
        elif _during(before, clause) and not same:
            opening = "meanwhile"
        elif opening:
            opening = "" if _follows(clauses, at + taken) else "finally"
        else:
            opening = "then"
        line = Line(opening, (same and clause.marked) or clause.text)
        if second:
            joint = "while" if _during(clause, clauses[at + 1]) else "and"
            line = replace(line, joint=joint, second=second)
        yield line, clauses[at : at + taken]
        at += taken


def _follows(clauses: Sequence[_Clause], at: int) -> bool:
    return 0 < at < len(clauses) and clauses[at].event.chapter == clauses[at - 1].event.chapter


def _during(one: _Clause, other: _Clause) -> bool:
    return other.event.end <= one.event.end


def _joinable(one: _Clause, other: _Clause) -> str | None:
    """The other clause as the second half of a sentence, if it can be."""
    second = other.marked
    single = all(len(each.acts) == 1 and " and " not in each.text for each in (one, other))
    short = len(WORD.findall(f"{one.text} {other.text}")) <= _JOINED_WORDS
    if not (second and single and short and one.subject.place == other.subject.place):
        return None
    (first,), (act,) = one.acts, other.acts
    if one.brief.places_of(first) == other.brief.places_of(act) and act.second is not None:
        wording = other.brief.entities[act.second].wording
        if wording.startswith("the ") and not ends_with(act.wording, *_PARTICLES):
            return re.sub(rf" ({re.escape(wording)})(?![\w'-])", r" [\1]", second, count=1)
    return second


def _citations(
    sentence: str, line: Line, clauses: Sequence[_Clause], entities: Sequence[SubgraphEntity]
) -> list[Span]:
    told = tuple(entity for clause in clauses for entity in clause.brief.entities)
    frames = tuple(each for clause in clauses for each in clause.event.frames)
    spans = cite(sentence, Brief(told, ()), Subgraph(tuple(entities), frames))
    if pronoun := subject_pronoun(sentence, line):
        spans.insert(0, Span(*pronoun, entities[clauses[0].subject.place].id))
    return spans


def _key(brief: Brief, fact: Fact) -> _Key:
    """The same for "wearing" and "in" a hat, and for "sitting on" and "sits on" a chair."""
    first, second = brief.places_of(fact)
    verb = verb_stem(fact.wording) if fact.is_action or second is None else "is"
    return first, verb, second


def _untold(
    brief: Brief, event: SubgraphEvent, stated: set[_Key], entities: Sequence[SubgraphEntity]
) -> Brief:
    def wanted(fact: Fact) -> bool:
        sure = all(entities[at].is_sure() for at in brief.places_of(fact) if at is not None)
        needed = sure or COMPLETING.match(fact.wording)
        return bool(needed) and not fact.is_action and _key(brief, fact) not in stated

    main = main_fact(brief, event.subject, event.object)
    return brief.around(main, wanted) if main else brief
