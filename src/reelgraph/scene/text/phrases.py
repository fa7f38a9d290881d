"""A sentence as its noun phrases and the words that link them.

Function words mark most of the boundaries. Where they do not, as in "a man riding waves" and
"a large cutting board", the parser's names and predicates tell nouns from verbs.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from reelgraph.scene.graph import SceneGraph
from reelgraph.scene.text.words import (
    COLOURS,
    WORD,
    is_adverb,
    is_participle,
    is_past_participle,
    is_plural,
    singular,
    verb_stem,
)

_CAMERA_TALK = re.compile(
    r"^(?:(?:there is|this is|it is|it's|in) )?(?:(?:an?|the|this) )?"
    r"(?:(?:black and white|blurry|blurred|aerial|overhead|side|wide|extreme|close[- ]?up) )*"
    r"(?:close[- ]?up|image|picture|photo|photograph|view|shot|screen ?shot|frame|video|scene)"
    r"(?: (?:of|shows|showing|depicts|depicting|features|featuring|captures|displays)|,) (?=\w)"
)
_QUOTATION = re.compile(
    r"(?<=\w),? (?:(?:that|which) (?:reads|says)|(?:reading|saying)(?= [\"“])"
    r"|(?:with|and) the (?:words?|letters|(?:text|title)(?= [\"“']))\b)"
    r"(?: [\"“][^\"”]*[\"”](?: (?:written )?on it)?|.*)"
)
"""Without quotation marks, the words are taken to run to the end of the sentence."""
_PLACES = (
    "front|top|middle|side|back|edge|end|bottom|center|centre|left|right|corner|midst|process|rear"
)
_AMOUNTS = """group couple bunch pair lot lots piece pieces body set variety herd flock crowd number
series slice slices pile stack row collection assortment type kind sort bit""".split()
_TOKEN = re.compile(
    rf"\b(?:in|on|at|to|from|down|along|by|near) (?:the )?(?:left |right )?(?:{_PLACES}) of\b"
    rf"|\b(?:{'|'.join(_AMOUNTS)}) of\b"
    r"|\b(?:each other|one another|side by side|upside down|back and forth|close to|full of)\b"
    r"|\b(?:on top|in front|off[- ]screen)\b|[^\W_]+(?:-[^\W_]+)*(?:'s\b)?|[,;:]"
)
DETERMINERS = frozenset(
    """a an the his her their its my your our some several another this these those many few each
    both other multiple various no any all one two three four five six seven eight nine
    ten""".split()
)
AUXILIARIES = frozenset("is are was were".split())
JOINERS = frozenset("and while that who which as but or then , ; :".split())
PRONOUNS = frozenset("it them him he she they you i we itself himself herself themselves".split())
PLACEHOLDERS = frozenset("something anything everything things stuff".split())
"""They name nothing, so they stay in the words around them: "putting something on"."""
_LINK_WORDS = (
    AUXILIARIES
    | JOINERS
    | PRONOUNS
    | PLACEHOLDERS
    | frozenset(
        """be being been has have had can will not there it's
        of on in at to by for from with without into onto up down out
        off over under underneath beneath below above behind beside besides between among near next
        around across along alongside through throughout against inside outside toward towards past
        during before after about like within atop upon away together alone outdoors indoors
        forward nearby where when what how also just still likely possibly probably perhaps
        appears seems says off-screen""".split()
    )
)
_MOSTLY_NOUNS = frozenset(
    "clothing evening wedding icing frosting topping railing lighting seasoning".split()
)
"""The lexicon has each as a noun and as a verb in -ing, and does not say which is usual."""


@dataclass
class Phrase:
    link: list[str] = field(default_factory=list)
    """What comes between the phrase before and this one. A fixed expression is one item."""
    words: list[str] = field(default_factory=list)

    @property
    def content(self) -> list[str]:
        """The words but for "a", "two", "group of" and the like."""
        return [word for word in self.words if not _introduces(word) and word not in JOINERS]


def without_camera_talk(sentence: str) -> str:
    """A lower-case sentence less its "a close-up of" or "the image shows"."""
    while talk := _CAMERA_TALK.match(sentence):
        sentence = sentence[talk.end() :]
    return sentence


def without_quotations(sentence: str) -> str:
    """A lower-case sentence less the words that it reads out from the picture."""
    return _QUOTATION.sub("", sentence).rstrip(" ,")


def split_phrases(sentence: str, graph: SceneGraph) -> list[Phrase]:
    """Of a lower-case sentence and its parse. The last has no words, only a link that may trail."""
    hints = _Hints(graph)
    tokens = _TOKEN.findall(sentence.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
    found = [Phrase()]
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        last = found[-1]
        if _introduces(token):
            if last.content and (not token.endswith(" of") or hints.is_head(last.words[-1])):
                found.append(Phrase())
            found[-1].words.append(token)
        elif _continues(last, token, following, hints):
            last.words.append(token)
        else:
            _close(found, hints)
            found[-1].link.append(token)
    _close(found, hints)
    return found


class _Hints:
    def __init__(self, graph: SceneGraph) -> None:
        names = [words for m in graph.mentions if (words := WORD.findall(m.name))]
        self.pairs = {pair for mention in graph.mentions for pair in pairwise(mention.name.split())}
        self.nouns = {word for name in names for word in name}
        self.verbs = {verb_stem(relation.predicate) for relation in graph.relations}
        self.attributes = {w for m in graph.mentions for a in m.attributes for w in a.split()}
        self._heads = {singular(name[-1]) for name in names}

    def is_head(self, word: str) -> bool:
        return singular(word) in self._heads


def _close(found: list[Phrase], hints: _Hints) -> None:
    """End the open phrase. One with no noun, as in "is red", is part of the next link."""
    last = found[-1]
    describes = last.words == last.content and not any(map(hints.is_head, last.words))
    stated = bool(last.link) and last.link[-1] in AUXILIARIES | {"being", "be"}
    if last.content and not (describes and stated and len(found) > 1):
        found.append(Phrase())
    else:
        last.link += last.words
        last.words = []


def _introduces(token: str) -> bool:
    amount = token.endswith(" of") and token.removesuffix(" of") in _AMOUNTS
    return amount or token in DETERMINERS or token.isdecimal()


def _is_open(token: str) -> bool:
    return bool(token) and " " not in token and token not in _LINK_WORDS and not _introduces(token)


def _continues(phrase: Phrase, token: str, following: str, hints: _Hints) -> bool:
    """Whether a token is part of the noun phrase, or begins it."""
    before = phrase.content[-1] if phrase.content else ""
    if token in ("and", ","):  # "a black and white dog"
        describes = before in COLOURS or (before in hints.attributes and not hints.is_head(before))
        return describes and _is_open(following) and not is_participle(following)
    if not _is_open(token):
        return False
    if (phrase.words and not before) or before.endswith("'s") or token.endswith("'s"):
        return True
    if singular(token) in _MOSTLY_NOUNS:
        return True
    if token in hints.nouns:
        # Only the second is a noun in "a man is cutting bread on a cutting board".
        named = hints.is_head(token) or (token, following) in hints.pairs
        return not is_participle(token) or (named and not _introduces(following))
    if is_adverb(token):
        return _is_open(following) and not is_participle(following) and token in hints.attributes
    if is_past_participle(token):
        return _is_open(following) and not (phrase.link and phrase.link[-1] in AUXILIARIES)
    if is_participle(token):
        modifies = _is_open(following) and verb_stem(token) not in hints.verbs
        return modifies and bool(before) and not hints.is_head(before)
    if before:
        # After "a" and a noun, a word in -s is no plural: "a man waves".
        finite = phrase.words[0] in ("a", "an") and token.endswith("s") and is_plural(token)
        acts = verb_stem(token) in hints.verbs or _introduces(following)
        return not (acts or (finite and hints.is_head(before)))
    after = phrase.link[-1] if phrase.link else ""
    awaited = after in JOINERS | {"to", "he", "she", "they", "it", "can", "will"}
    return not (awaited and (verb_stem(token) in hints.verbs or _introduces(following)))
