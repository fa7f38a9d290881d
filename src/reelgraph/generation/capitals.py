"""Names get their capitals back. The graph and the decoder know only lower case."""

import re
from collections import defaultdict
from collections.abc import Iterable

from reelgraph.scene.text.lexicon import lemmas
from reelgraph.scene.text.words import WORD, is_function_word

_WITHIN_A_SENTENCE = re.compile(rf"(?<=[\w,] ){WORD.pattern}")


def capitals(captions: Iterable[str]) -> dict[str, str]:
    """The names that these frame captions always spell alike, by their lower case: "NASA"."""
    spellings = defaultdict(set)
    for caption in captions:
        for word in _WITHIN_A_SENTENCE.findall(caption):
            spellings[word.lower()].add(word)
    return {
        lower: word
        for lower, (word, *others) in spellings.items()
        if not others and word != lower and len(word) == len(lower)
        if not is_function_word(lower) and (lower == "tv" or not lemmas(lower))
    }


def with_capitals(text: str, names: dict[str, str]) -> str:
    """It keeps its length, so its citations still hold."""
    return WORD.sub(lambda word: names.get(word[0], word[0]), text)
