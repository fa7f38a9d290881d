"""The runs of passages that may be quoted as an answer, and the choice among them."""

import re
from collections.abc import Callable, Iterator, Sequence

from reelgraph.results import Support
from reelgraph.scene.passages import SCREEN

Excerpt = tuple[Support, ...]

SURE = -2.0
"""The least score, in the ranker's log-odds, of an excerpt that answers a question."""
UNRELATED = -3.0
"""Under this, it is not about the same thing in other words either."""
_WORTH_MORE = 1.5
"""By how much a second sentence must raise the score to be quoted too."""
_MOST_CUES = 4
_FINISHED = re.compile(r"[.!?…。！？][\"'”»)\s]*$")  # noqa: RUF001


def excerpts(hit: Support, around: Sequence[Support]) -> Iterator[Excerpt]:
    """Its sentence, which cues may have cut up, alone and with the one before or after it.

    `around` has the hit among its neighbours of the same source, in order.
    """
    sentences: list[Excerpt] = []
    for each in around:
        last = sentences[-1] if sentences and each.source != SCREEN else ()
        if 0 < len(last) < _MOST_CUES and not _FINISHED.search(last[-1].text):
            sentences[-1] += (each,)
        else:
            sentences.append((each,))
    for at in (at for at, own in enumerate(sentences) if hit in own):
        yield sentences[at]
        if at:
            yield sentences[at - 1] + sentences[at]
        if at + 1 < len(sentences):
            yield sentences[at] + sentences[at + 1]


def ranked(
    candidates: Sequence[Excerpt], score: Callable[[list[str]], list[float]]
) -> list[tuple[float, Excerpt]]:
    """Best first. One that holds another must be clearly better than it."""
    scores = score([*map(text_of, candidates)])
    longer = [any({*other} < {*own} for other in candidates) for own in candidates]
    adjusted = (own - _WORTH_MORE * more for own, more in zip(scores, longer, strict=True))
    return sorted(zip(adjusted, candidates, strict=True), key=lambda each: -each[0])


def text_of(excerpt: Sequence[Support]) -> str:
    """Paragraphs on screen often have no full stops to part them."""
    parts = [" ".join(each.text.split()) for each in excerpt]
    return (" / " if excerpt[0].source == SCREEN else " ").join(parts)


def quoted(excerpt: Sequence[Support]) -> str:
    return f"“{text_of(excerpt)}”"
