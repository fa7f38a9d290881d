"""The parser's training examples: FACTUAL's own, and longer ones spliced from them.

FACTUAL's captions average six words and never number two entities of one name. Frame captions
are twice as long and often show two people, so a parser taught on FACTUAL alone drops clauses
and fuses the two. Splicing captions whose graphs are known teaches both with no new labels.
"""

import csv
import random
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from reelgraph.scene.graph import Mention, Relation, SceneGraph
from reelgraph.scene.text.factual import instance_labels, read_factual
from reelgraph.scene.text.words import WORD, ends_with, is_plural, singular, with_article

_ARTICLE = re.compile(r"^(an?|the) ")
_FINITE = re.compile(r"\b(is|are|has|have|was|were)\b")
_PLACE = re.compile(r"(on|in|at|near|next|by|beside|behind|under|with|inside|outside) ")
_ACTION = re.compile(r"(is |are )?\w+ing\b")
_DETAIL = re.compile(r"(with|\w+ed (with|in|by)) ")
_PEOPLE = ("man", "woman", "person", "boy", "girl", "child", "player")
_LINKS = {
    "next to": "next to",
    "standing next to": "stand next to",
    "sitting next to": "sit next to",
    "is standing behind": "stand behind",
    "looking at": "look at",
    "is talking to": "talk to",
    "talking to": "talk to",
    "is watching": "watch",
    "is walking with": "walk with",
    "is chasing": "chase",
}
_CAMERA_TALK = ("a close up of", "a close-up of", "an image showing", "a view of", "a shot of")


@dataclass(frozen=True)
class Example:
    caption: str
    graph: SceneGraph

    def offset(self, phrase: str) -> int:
        """Where the caption says a phrase, give or take its ending; last if it never does."""
        match = re.search(rf"\b{re.escape(phrase[: max(3, len(phrase) - 2)])}", self.caption)
        return match.start() if match else len(self.caption)


def read_examples(path: Path) -> list[Example]:
    """One of FACTUAL's CSV files, each graph's mentions in the order the caption says them."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [
        _in_spoken_order(Example(_tidy(row["caption"]), read_factual(row["scene_graph"]).graph))
        for row in rows
    ]


def target_text(graph: SceneGraph) -> str:
    """FACTUAL's notation, mention by mention, spaced to take few of T5's tokens."""
    labels = instance_labels([mention.name for mention in graph.mentions])
    linked = {end for r in graph.relations for end in (r.subject, r.object)}
    tuples = []
    for at, mention in enumerate(graph.mentions):
        tuples += [
            (labels[r.subject], r.predicate, labels[r.object])
            for r in sorted(graph.relations, key=lambda r: min(r.subject, r.object))
            if max(r.subject, r.object) == at
        ]
        tuples += [(labels[at], "is", attribute) for attribute in mention.attributes]
        if at not in linked and not mention.attributes:
            tuples.append((labels[at],))  # type: ignore[arg-type]
    return ", ".join(f"( {', '.join(fields)})" for fields in tuples)


class Splicer:
    """Makes long examples out of short ones."""

    def __init__(self, examples: list[Example], seed: int) -> None:
        self._random = random.Random(seed)
        self._examples = [e for e in examples if _says_everything(e)]
        self._people = [
            e
            for e in self._examples
            if _subject(e) in _PEOPLE
            and not _FINITE.search(e.caption)
            and re.match(rf"(\w+ ){{0,2}}{_subject(e)} (in|with|wearing) ", e.caption)
        ]
        self._by_subject: dict[str, list[Example]] = defaultdict(list)
        for example in self._examples:
            bare = _ARTICLE.sub("", example.caption)
            if bare.startswith(f"{_subject(example)} "):
                rest = bare[len(_subject(example)) + 1 :]
                self._by_subject[_subject(example)].append(replace(example, caption=rest))

    def splice(self) -> Example:
        choice = self._random.random()
        if choice < 0.14:
            return self._two_people()
        first = self._random.choice(self._examples)
        if choice < 0.24:
            word = self._random.choice([" and ", " while ", ", and ", ". "])
            second = self._random.choice(self._examples)
            return _joined(first, word, second) if _disjoint(first, second) else self.splice()
        longer = self._extended(first)
        if longer is first:
            return self.splice()
        if choice < 0.45:
            longer = self._extended(longer)
        caption = _indefinite(longer.caption)
        if choice > 0.95:
            caption = f"{self._random.choice(_CAMERA_TALK)} {caption}"
        return replace(longer, caption=caption)

    def _extended(self, first: Example) -> Example:
        """Say one more thing about the subject, or about the last entity named."""
        last = len(first.graph.mentions) - 1
        at = last if self._random.random() < 0.3 else 0
        name = first.graph.mentions[at].name
        if not self._by_subject[name] or (at and not ends_with(first.caption, name)):
            return first
        rest = self._random.choice(self._by_subject[name])
        if not _disjoint(first, rest, but=name):
            return first
        if at:
            fits = _DETAIL.match(rest.caption)
            return _joined(first, " ", rest, shared=at) if fits else first
        if _ACTION.match(rest.caption) and re.search(r"\b(is|are|has|\w+ing)\b", first.caption):
            rest = replace(rest, caption=re.sub("^(is|are) ", "", rest.caption))
            return _joined(first, self._random.choice([" and ", " while ", ", "]), rest, shared=0)
        if _ACTION.match(rest.caption) or _PLACE.match(rest.caption):
            return _joined(first, " ", rest, shared=0)
        return first

    def _two_people(self) -> Example:
        first = self._random.choice(self._people)
        alike = [e for e in self._people if _subject(e) == _subject(first)]
        second = self._random.choice(alike if self._random.random() < 0.65 else self._people)
        first, second = (
            Example(_subject(e), SceneGraph((Mention(_subject(e)),)))
            if self._random.random() < 0.25
            else e
            for e in (first, second)
        )
        first = replace(first, caption=_indefinite(first.caption))
        caption = _indefinite(second.caption)
        if _subject(first) == _subject(second) and self._random.random() < 0.5:
            caption = _ARTICLE.sub("another ", caption)
        second = replace(second, caption=caption)
        if self._random.random() < 0.3:
            return _joined(first, " and ", second)
        words, predicate = self._random.choice(list(_LINKS.items()))
        both = _joined(first, f" {words} ", second)
        link = Relation(0, predicate, len(first.graph.mentions))
        return replace(both, graph=replace(both.graph, relations=(*both.graph.relations, link)))


def _joined(first: Example, word: str, second: Example, shared: int | None = None) -> Example:
    """One caption after the other. The second's subject is the first's mention `shared`."""
    mentions, places = list(first.graph.mentions), []
    for at, mention in enumerate(second.graph.mentions):
        if at == 0 and shared is not None:
            attributes = tuple(dict.fromkeys(mentions[shared].attributes + mention.attributes))
            mentions[shared] = Mention(mention.name, attributes)
            places.append(shared)
        else:
            places.append(len(mentions))
            mentions.append(mention)
    moved = [
        Relation(places[r.subject], r.predicate, places[r.object]) for r in second.graph.relations
    ]
    graph = SceneGraph(tuple(mentions), (*first.graph.relations, *moved))
    return Example(first.caption + word + second.caption, graph)


def _in_spoken_order(example: Example) -> Example:
    mentions = example.graph.mentions
    order = sorted(range(len(mentions)), key=lambda at: example.offset(mentions[at].name))
    graph = SceneGraph(
        tuple(
            Mention(mentions[at].name, tuple(sorted(mentions[at].attributes, key=example.offset)))
            for at in order
        ),
        tuple(
            Relation(order.index(r.subject), r.predicate, order.index(r.object))
            for r in example.graph.relations
        ),
    )
    return replace(example, graph=graph)


def _tidy(caption: str) -> str:
    return re.sub(r" (,|'s\b)", r"\1", " ".join(caption.lower().split())).rstrip(" .")


def _indefinite(caption: str) -> str:
    bare = _ARTICLE.sub("", caption)
    counted = re.match(r"(two|three|some|many|this|there|one)\b", bare)
    return caption if counted or is_plural(bare.split()[0]) else with_article(f"a {bare}")


def _subject(example: Example) -> str:
    return example.graph.mentions[0].name


def _says_everything(example: Example) -> bool:
    names = [mention.name for mention in example.graph.mentions]
    said = _in_singular(example.caption)
    return bool(names) and all(_in_singular(name) in said for name in names)


def _in_singular(text: str) -> str:
    """With a space on each side, so that " man " is not found in " woman "."""
    return f" {' '.join(map(singular, WORD.findall(text)))} "


def _disjoint(first: Example, second: Example, but: str = "") -> bool:
    names = {mention.name for mention in first.graph.mentions} - {but}
    return not any(mention.name in names for mention in second.graph.mentions)
