"""FACTUAL's notation for scene graphs: `( man , ride , horse ) , ( horse , is , brown )`.

`man:1` is a second man. Some checkpoints mark verbs with `v:` or `pv:`, which is dropped.
"""

import re
from collections import Counter
from dataclasses import dataclass

from reelgraph.scene.graph import Mention, Relation, SceneGraph

_TUPLE = re.compile(r"\(([^()]*)\)")
_INSTANCE = re.compile(r"(?<=[^\d\s]) ?: ?(\d{1,2})$")
_VERB_MARK = re.compile(r"^p?v ?: ?")
_WORD = re.compile(r"\w")
_ATTRIBUTE_PREDICATES = ("is", "has_attribute")


@dataclass(frozen=True)
class Parse:
    """A scene graph, and how many pieces of the text it came from were unreadable."""

    graph: SceneGraph
    malformed: int = 0


def read_factual(text: str) -> Parse:
    """Read every well-formed tuple in a model's output, and count the rest."""
    pieces = _TUPLE.split(text)
    malformed = sum(bool(between.strip(", \t\r\n")) for between in pieces[::2])
    attributes: dict[tuple[str, int], dict[str, None]] = {}
    relations: dict[Relation, None] = {}

    def position(instance: tuple[str, int]) -> int:
        attributes.setdefault(instance, {})
        return list(attributes).index(instance)

    for piece in pieces[1::2]:
        fields = [_VERB_MARK.sub("", " ".join(part.lower().split())) for part in piece.split(",")]
        if not all(_WORD.search(field) for field in fields):
            malformed += 1
            continue
        subject = _instance(fields[0])
        start = position(subject)
        if len(fields) == 2 or (len(fields) == 3 and fields[1] in _ATTRIBUTE_PREDICATES):
            attributes[subject][fields[-1]] = None
        elif len(fields) > 2:
            target = _instance(fields[-1])
            if target == subject:  # "( cat , next to , cat )" speaks of two cats
                target = (subject[0], subject[1] + 1)
            relations[Relation(start, " ".join(fields[1:-1]), position(target))] = None

    mentions = tuple(Mention(name, tuple(found)) for (name, _), found in attributes.items())
    return Parse(SceneGraph(mentions, tuple(relations)), malformed or int(not text.strip()))


def instance_labels(names: list[str]) -> list[str]:
    """Tell equal names apart: `man`, `man:1`, `man:2`."""
    seen: Counter[str] = Counter()
    labels = []
    for name in names:
        labels.append(f"{name}:{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return labels


def _instance(field: str) -> tuple[str, int]:
    match = _INSTANCE.search(field)
    if match and _WORD.search(field[: match.start()]):
        return field[: match.start()], int(match[1])
    return field, 0
