"""Where sentences end, in a text that comes in pieces such as timed words or cues."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate


def sentences(pieces: Sequence[str], language: str | None) -> Iterator[tuple[str, range]]:
    """Each sentence of the pieces end to end, with the places of the pieces that it lies in."""
    from sentencex import get_sentence_boundaries

    ends = [*accumulate(map(len, pieces))]
    for found in get_sentence_boundaries(language or "en", "".join(pieces)):
        if text := found["text"].strip():
            start = found["start_index"] + found["text"].index(text)
            yield (
                text,
                range(bisect_right(ends, start), bisect_right(ends, start + len(text) - 1) + 1),
            )
