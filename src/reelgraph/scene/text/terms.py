"""A text as the terms that it is found by, so that spellings of one thing meet.

"XR-2000", "xr2000" and "XR 2000" have the same terms. So do "4,500" and "4500", "twelve" and "12",
and "Cafés" and "cafe". Scripts that have no spaces have a term for each character.
"""

import re
import unicodedata
from functools import cache

from reelgraph.scene.text.words import stem

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_TERM = re.compile(rf"\d+(?:\.\d+)*|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+(?:\+\+|#)?")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


def folded(text: str) -> str:
    """Without capitals, accents, invisible characters and extra spaces."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    seen = (each for each in letters if unicodedata.category(each) not in ("Mn", "Mc", "Cf"))
    return " ".join("".join(seen).split())


def plain_words(text: str) -> list[str]:
    return _TERM.findall(_THOUSANDS.sub("", folded(text)))


def terms(text: str) -> list[str]:
    """One for each of its `plain_words`."""
    return [
        _numbers().get(word) or (stem(word) if word.isascii() and word.isalpha() else word)
        for word in plain_words(text)
    ]


@cache
def _numbers() -> dict[str, str]:
    from num2words import num2words

    return {num2words(number): str(number) for number in (*range(20), *range(20, 100, 10))}
