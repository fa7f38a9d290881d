"""Whether a frame has as many of a thing as a query says."""

from collections.abc import Sequence

from reelgraph.scene.graph import Mention
from reelgraph.scene.text.terms import terms
from reelgraph.scene.text.words import is_plural
from reelgraph.search.names import POSSIBLY

_IN_THE_BACKGROUND = 0.5
"""Someone under this share of the tallest one's height may or may not be counted."""
_MANY = 1000


def stated_count(mention: Mention) -> int | None:
    """The number in "two dogs", "3 cars" or "a single boat"."""
    for term in terms(" ".join([*mention.wording.split()[:1], *mention.attributes])):
        if term in ("1", "single", "lone"):
            return 1
        if term.isdecimal() and is_plural(mention.name) and len(term) < 3:
            return int(term)
    return None


def count_fit(count: int, found: Sequence[Mention], fits: Sequence[float]) -> float:
    """1 for that many, 0 if it may be, and -1 if not. `fits` are those of the mentions' names."""
    sure = [mention for mention, fit in zip(found, fits, strict=True) if fit > POSSIBLY]
    maybe = [mention for mention, fit in zip(found, fits, strict=True) if fit >= POSSIBLY]
    if not sure:
        return 0
    tallest = max(map(_height, sure))
    near = [m for m in maybe if not m.box or _height(m) >= _IN_THE_BACKGROUND * tallest]
    least, _ = _between([mention for mention in near if mention in sure])
    _, most = _between(maybe)
    if not least <= count <= most:
        return -1
    return 1 if _between(near) == (count, count) else 0


def _between(mentions: Sequence[Mention]) -> tuple[int, int]:
    """A box holds one. Without a box, only the caption's words say how many there are."""
    counts = [1 if m.box or not is_plural(m.name) else stated_count(m) for m in mentions]
    return sum(count or 2 for count in counts), sum(count or _MANY for count in counts)


def _height(mention: Mention) -> float:
    return mention.box[3] - mention.box[1] if mention.box else 0
