"""Keeping a version's passages few enough to be stored in one transaction."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace

from reelgraph.scene.passages import Passage
from reelgraph.settings import MAX_PASSAGES

log = logging.getLogger(__name__)


def fewer_spoken(passages: Sequence[Passage]) -> list[Passage]:
    """Neighbours are joined, so that no word is lost."""
    step = max(1, math.ceil(len(passages) / MAX_PASSAGES))
    return [
        replace(own[0], end=max(p.end for p in own), text=" ".join(p.text for p in own))
        for own in (passages[at : at + step] for at in range(0, len(passages), step))
    ]


def fewer_shown(passages: Sequence[Passage], name: str) -> list[Passage]:
    if (excess := len(passages) - MAX_PASSAGES) > 0:
        log.warning("%s has too much text on screen. The %d briefest are left out.", name, excess)
    longest = sorted(range(len(passages)), key=lambda at: passages[at].start - passages[at].end)
    return [passages[at] for at in sorted(longest[:MAX_PASSAGES])]
