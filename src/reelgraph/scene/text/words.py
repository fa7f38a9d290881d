"""Whether two English words are forms of one, closely enough to tie a sentence to its graph."""

import re
from functools import lru_cache

WORD = re.compile(r"[^\W_]+")

COLOURS = frozenset(
    """black white grey gray silver red orange yellow gold green blue purple pink brown beige
    tan""".split()
)

_FUNCTION_WORDS = frozenset(
    """a an the some this that these those there it its his her their he she they them him s
    is are be being has have and or while as with of on in at to by for from into onto up down out
    over next near top front side each other another one who which""".split()
)
_SAME = {
    "men": "man", "women": "woman", "children": "child", "feet": "foot", "teeth": "tooth",
    "mice": "mouse", "geese": "goose", "leaves": "leaf", "knives": "knife", "shelves": "shelf",
    "wolves": "wolf", "lying": "lay", "lie": "lay", "held": "hold", "gray": "grey",
    "wooden": "wood", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6",
}  # fmt: skip
_INFLECTED = re.compile(r"(?=\w{4})(\w*[aeiouy]\w*?)(ing|(?<!e)ed)")
"""Not "swing", "shed" or "feed", whose endings are their own."""
_LOST_ITS_E = re.compile(
    r"(^[^aeiou]*[aeiou][^aeiouwxy]|[^aeiou](at|[aiu][rk]|[ia][dbnpm])"
    r"|[^aeiourlw]l|[cvzu]|[^ng]g|chang|[^s]s)$"
)


@lru_cache(maxsize=50_000)
def singular(word: str) -> str:
    """A key that a noun shares with its plural."""
    return _one_ending(_no_s(_SAME.get(word := word.lower(), word)))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """A key that a word shares with its plural and its -ing and -ed forms."""
    root = _no_s(_SAME.get(word := word.lower(), word))
    if inflected := _INFLECTED.fullmatch(root):
        root = re.sub(r"(?<=^[^aeiou])y$", "ie", inflected[1])
    return re.sub(r"(\w)\1$", r"\1", _one_ending(_SAME.get(root, root)).removesuffix("e"))


def verb_stem(predicate: str) -> str:
    """A key that "sit on" shares with "sitting at"."""
    return stem(predicate.split()[0])


def lemma(verb: str) -> str:
    """A verb in -ing as a predicate spells it. Any other word stays."""
    root = verb.removesuffix("ing")
    if root == verb or not re.search("[aeiouy]", root):
        return verb
    if re.search(r"([^aeiouslfz])\1$", root) and len(root) > 3:
        return root[:-1]
    if re.fullmatch(r"[^aeiou]y", root):
        return f"{root[0]}ie"
    return root + "e" * bool(_LOST_ITS_E.search(root))


def is_action(wording: str) -> bool:
    """Whether it begins with a verb of doing, in -ing or -s. Wearing and having are none."""
    return bool(re.match(r"(?!wear|(has|as|across|during|towards|is)\b)\w+(ing|s)\b", wording))


def is_plural(noun: str) -> bool:
    return bool(re.search(r"(people|men|children|[^su]s)$", noun))


def is_function_word(word: str) -> bool:
    return word in _FUNCTION_WORDS


def unsupported(sentence: str, facts: str) -> list[str]:
    """The sentence's content words that the facts do not hold, or hold fewer times."""
    known = [stem(word) for word in WORD.findall(facts)]
    missing = []
    for word in WORD.findall(sentence.lower()):
        if word in _FUNCTION_WORDS:
            continue
        if stem(word) in known:
            known.remove(stem(word))
        else:
            missing.append(word)
    return missing


def _one_ending(word: str) -> str:
    return re.sub(r"(?<=\w\w)(ie|y)$", "i", re.sub(r"(?<=ss|sh|ch|.x|.o|us)e$", "", word))


def _no_s(word: str) -> str:
    return re.sub(r"(?<=\w[^su])s$", "", word)
