"""A brief: the few facts of a subgraph that the decoder is asked to put in one sentence."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from reelgraph.scene.graph import Mention
from reelgraph.scene.subgraph import SubgraphEntity, SubgraphFrame
from reelgraph.scene.text.traits import VAGUE
from reelgraph.scene.text.words import (
    WORD,
    ends_with,
    head,
    indefinite,
    is_action,
    is_plural,
    with_article,
)

MOST_FACTS = 5
_OWNED = re.compile(r"(his|her|their|its) ")
_GUESSING = re.compile(r"\b(possibly|probably|perhaps|likely)\b")
_SPEAKING = re.compile(r"^speak(?=ing\b|s\b)")
"""A captioner has two words for it, which would split the frames' vote."""
_KNOWN_TO_ALL = frozenset(
    """air background bottom camera center centre countryside dark distance earth floor food
    foreground grass ground horizon ice internet left middle moon news ocean phone rain right sand
    sea shore sky snow sun top universe water wild wind world""".split()
)
"""These take "the" even when they are first spoken of."""


@dataclass(frozen=True)
class BriefEntity:
    place: int
    """Among the subgraph's entities."""
    wording: str


@dataclass(frozen=True)
class Fact:
    """Words that lead from one of a brief's entities to another, or to none: "smiling"."""

    first: int
    wording: str
    second: int | None = None
    level: int = 0
    """Where the decoder is to choose among facts, the share of frames that state it: 1 to 3."""

    @property
    def is_action(self) -> bool:
        return is_action(self.wording)


@dataclass(frozen=True)
class Brief:
    entities: tuple[BriefEntity, ...]
    facts: tuple[Fact, ...]

    @property
    def subject(self) -> BriefEntity:
        return self.entities[self.facts[0].first if self.facts else 0]

    @property
    def is_merged(self) -> bool:
        """Whether the decoder is to choose among its facts."""
        return any(fact.level for fact in self.facts)

    @property
    def size(self) -> int:
        """Its facts. One that two subjects share counts once."""
        return len({(fact.wording, fact.second) for fact in self.facts})

    def words(self) -> list[str]:
        texts = [entity.wording for entity in self.entities]
        texts += [wording for wording, _ in {(f.wording, f.second): 0 for f in self.facts}]
        return WORD.findall(" ".join(texts))

    def places_of(self, fact: Fact) -> tuple[int, int | None]:
        second = None if fact.second is None else self.entities[fact.second].place
        return self.entities[fact.first].place, second

    def around(self, main: Fact, wanted: Callable[[Fact], bool]) -> "Brief":
        """One fact, with the wanted ones that hang from it."""
        reached, facts = {main.first}, []
        for fact in self.facts:
            shares = (fact.wording, fact.second) == (main.wording, main.second)
            if shares or (fact.first in reached and wanted(fact)):
                facts.append(fact)
                reached |= {fact.first, fact.first if fact.second is None else fact.second}
        others = [fact for fact in facts if fact != main][MOST_FACTS - 1 :]
        return self.keeping(tuple(fact for fact in facts if fact not in others))

    def keeping(self, facts: tuple[Fact, ...], *also: int) -> "Brief":
        """With only these facts, their entities and those named."""
        ends = {end for fact in facts for end in (fact.first, fact.second) if end is not None}
        kept = sorted(ends | {*also})
        return Brief(
            tuple(self.entities[at] for at in kept),
            tuple(
                Fact(
                    kept.index(f.first),
                    f.wording,
                    None if f.second is None else kept.index(f.second),
                    f.level,
                )
                for f in facts
            ),
        )


def whole_brief(frame: SubgraphFrame, entities: Sequence[SubgraphEntity] = ()) -> Brief:
    """All that one frame states, in the order that it did, under the entities' names if given."""
    mentions = frame.graph.mentions
    facts = [Fact(r.ends[0], r.wording, r.ends[1]) for r in frame.graph.relations if r.wording]
    facts.sort(key=lambda fact: (fact.second, fact.first))
    facts += [Fact(at, mention.remark) for at, mention in enumerate(mentions) if mention.remark]
    guesses = [fact for fact in facts if _GUESSING.search(fact.wording)]
    # What follows a guess is part of it: "possibly for a picnic or a party".
    end = min((f.second for f in guesses if f.second), default=len(mentions))
    before = (Fact(f.first, _GUESSING.split(f.wording)[0].strip(", ")) for f in guesses)
    facts = [f for f in facts if f not in guesses] + [f for f in before if f.is_action]
    facts = [f for f in facts if max(f.first, f.second or 0) < end]
    facts = [replace(fact, wording=_SPEAKING.sub("talk", fact.wording)) for fact in facts]
    told = tuple(
        BriefEntity(place, _wording(mention, entities[place].name if entities else mention.name))
        for place, mention in zip(frame.entities, mentions, strict=True)
    )
    # A mention with no wording of its own is told within another's: "a snow covered hill".
    # "Her hand" is worth telling only for what it holds.
    worded = [
        at for at, m in enumerate(mentions[:end]) if m.wording and not _OWNED.match(m.wording)
    ]
    return Brief(told, ()).keeping(tuple(facts), *(worded or [0]))


def linearise(brief: Brief) -> str:
    """The text that the decoder reads: `a man | riding | a horse; horse | on | a beach`.

    A fact's level comes before it, where it has one. Shares rather than counts, so that a video
    of fifty frames reads like the five captions of a training image.
    """
    told: set[int] = set()

    def tell(at: int) -> str:
        wording = brief.entities[at].wording
        if at in told:
            return wording.split()[-1]
        told.add(at)
        return wording

    linked = {end for fact in brief.facts for end in (fact.first, fact.second)}
    alone = [at for at in range(len(brief.entities)) if at not in linked]
    parts = []
    for at, fact in enumerate(brief.facts):
        while alone and alone[0] < fact.first:
            parts.append(tell(alone.pop(0)))
        earlier = (f for f in brief.facts[:at] if f.first == fact.first and f.is_action)
        again = (
            fact.is_action and not fact.level and any(f.wording != fact.wording for f in earlier)
        )
        wording = "and " * again + fact.wording
        part = f"{fact.level}: " * bool(fact.level) + f"{tell(fact.first)} | {wording}"
        parts.append(part if fact.second is None else f"{part} | {tell(fact.second)}")
    return "; ".join(parts + [tell(at) for at in alone])


def definite(wording: str, name: str) -> str:
    """For one who was introduced, "the man". "His hat" needs no change."""
    if _OWNED.match(wording) or re.fullmatch(r"some\w+", wording):
        return wording
    return f"the {name if ends_with(wording, name) else wording.split()[-1]}"


def _wording(mention: Mention, name: str) -> str:
    """A "sofa" that was merged into "couch" is told as one. No name gets vaguer or miscounted."""
    wording = mention.wording or " ".join((*mention.attributes, mention.name))
    if wording.startswith("the ") and head(wording) not in _KNOWN_TO_ALL:
        rest = wording.removeprefix("the ")
        wording = rest if any(map(is_plural, rest.split(" of ")[0].split())) else indefinite(rest)
    renamed = name not in {mention.name, *VAGUE} and is_plural(name) == is_plural(mention.name)
    if renamed and wording.endswith(f" {mention.name}") and not ends_with(wording, name):
        return with_article(wording.removesuffix(mention.name) + name)
    return wording
