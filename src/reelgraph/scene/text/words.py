"""The forms of English words, and whether two words are forms of one."""

import re
from functools import lru_cache

from reelgraph.scene.text import lexicon
from reelgraph.scene.text.lexicon import CACHED_WORDS, lemmas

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
    "lie": "lay", "speak": "talk", "gray": "grey", "wooden": "wood",
    "two": "2", "three": "3", "four": "4", "five": "5", "six": "6",
}  # fmt: skip
"""Different words that captions use for one another."""
_ONLY_PLURAL = frozenset(
    """belongings binoculars cattle clothes earmuffs electronics eyeglasses furnishings goggles
    jeans leggings overalls pajamas panties pants pliers police pyjamas scissors shears shorts
    slacks sunglasses surroundings sweatpants tights tongs trousers tweezers""".split()
)
"""The lexicon gives these a singular that nobody says, or does not mark them as plural."""
_SINGULARS = {
    "leaves": "leaf", "does": "does", "graffiti": "graffiti", "veggies": "veggie",
    "onesies": "onesie", "oxen": "ox", "djs": "dj",
}  # fmt: skip
_PLURALS = {one: many for many, one in _SINGULARS.items()}
_VERBS = {"routing": "route"}
"""These three hold the words for which the libraries' first answer is not the everyday one."""
_NEED_MORE = frozenset("be come get go hold lay lean lie look pick point put take turn".split())
_IRREGULAR_COMPOUND = re.compile(r"(\w{3,})(men|children)")


@lru_cache(maxsize=CACHED_WORDS)
def singular(noun: str) -> str:
    """In lower case: "puppy" for "puppies", and "wine glass" for "wine glasses".

    A noun with no singular stays ("scissors"), and so does a word that is no plural.
    """
    before, word = _last_word(noun)
    return before + _singular(word)


def plural(noun: str) -> str:
    """In lower case: "people" for "person", and "hot dogs" for "hot dog". A plural stays."""
    before, word = _last_word(noun)
    if not word.isalpha() or is_plural(word):
        return before + word
    if word.endswith("person"):
        return f"{before}{word.removesuffix('person')}people"
    return before + (_PLURALS.get(word) or lexicon.inflection(word, "NNS"))


def is_plural(noun: str) -> bool:
    """Of a noun, or of a phrase that ends in one."""
    _, word = _last_word(noun)
    return word in _ONLY_PLURAL or singular(word) != word


@lru_cache(maxsize=CACHED_WORDS)
def lemma(verb: str) -> str:
    """A verb in -ing or -s as a predicate spells it: "type" for "typing". Any other word stays."""
    before, word = _last_word(verb)
    if not word.endswith(("ing", "s")):
        return verb
    if "VERB" in lemmas(word):
        return before + _verb(word)
    # The lexicon has some verbs only as nouns ("texts"), and lacks new ones ("vlogging").
    if word.endswith("s"):
        return before + _singular(word)
    return before + lexicon.guess_lemma(word, "VERB") if re.search("[aeiouy]", word[:-3]) else verb


def participle(verb: str) -> str:
    """The form in -ing: "carrying" for "carry", and "sitting on" for "sit on"."""
    return _inflected(verb, "VBG")


def third_person(verb: str) -> str:
    """The form in -s: "carries" for "carry" or "carrying"."""
    return _inflected(verb, "VBZ")


def is_participle(word: str) -> bool:
    """Whether it can be a verb in -ing, as "swinging" can, and "swing" and "ceiling" cannot."""
    return word.endswith("ing") and lemma(word) != word


def is_past_participle(word: str) -> bool:
    """Or a past tense, or an adjective made like one: "held", "parked", "long-haired"."""
    _, word = _last_word(word)
    if word.endswith(("ing", "s")):
        return False
    if "VERB" in (known := lemmas(word)):
        return _verb(word) != word and (word.endswith("ed") or "NOUN" not in known)
    return word.endswith("ed") and "NOUN" not in known


def is_adverb(word: str) -> bool:
    """Whether it is one in -ly, as "slowly" is, and "curly" and "butterfly" are not."""
    if not word.endswith("ly"):
        return False
    if known := lemmas(word):
        return "ADV" in known and "NOUN" not in known
    roots = (word[:-2], f"{word[:-3]}y", word.removesuffix("ally"))
    return any("ADJ" in lemmas(root) or is_past_participle(root) for root in roots)


@lru_cache(maxsize=CACHED_WORDS)
def stem(word: str) -> str:
    """A key that a word shares with its plural and its tenses.

    A form of two words counts as the noun's: "leaves" goes with "leaf", and "saw" not with "see".
    """
    before, word = _last_word(word)
    root = _singular(word)
    if root not in _ONLY_PLURAL:
        root = lemma(root)
    if is_past_participle(root):
        root = _verb(root) if "VERB" in lemmas(root) else lexicon.guess_lemma(root, "VERB")
    return before + _SAME.get(root, root)


def verb_stem(predicate: str) -> str:
    """A key that "sit on" shares with "sitting at", and "leave" with "leaves"."""
    return stem(lemma(predicate.split()[0]))


def is_action(wording: str) -> bool:
    """Whether it begins with a verb of doing, in -ing or -s. "Wearing" and "has" are none."""
    first = re.match(r"[\w-]*", wording.lower())
    word = first[0] if first else ""
    return lemma(word) not in (word, "wear", "include") and word not in ("has", "is", "was")


def with_article(wording: str) -> str:
    """With its "a" or "an" as the word after it now needs. One that has neither stays."""
    found = re.fullmatch(r"an? (.+)", wording, re.DOTALL)
    return f"{lexicon.article(found[1].lower())} {found[1]}" if found else wording


def indefinite(name: str) -> str:
    """As it is said of a thing not yet known: "an apple", but "apples"."""
    return name if is_plural(name) else with_article(f"a {name}")


def counted(name: str, count: int) -> str:
    """As "a chair", "three chairs" or, past what a detector counts well, "several chairs"."""
    numbers = {2: "two", 3: "three", 4: "four"}
    return f"{numbers.get(count, 'several')} {plural(name)}" if count > 1 else indefinite(name)


def without_object(wording: str) -> str:
    """What is left of "dancing in" without its room: "dancing". Of "holding", nothing is."""
    verb, *rest = wording.split()
    whole = rest and is_action(verb) and all(map(is_function_word, rest))
    return verb if whole and lemma(verb) not in _NEED_MORE else ""


def head(name: str) -> str:
    """Its last word, in the singular."""
    return singular(name).split()[-1]


def ends_with(text: str, *endings: str) -> bool:
    """By whole words: "a woman" does not end with "man"."""
    return f" {text}".endswith(tuple(f" {ending}" for ending in endings))


def is_function_word(word: str) -> bool:
    return word in _FUNCTION_WORDS


def unsupported(sentence: str, facts: str) -> list[str]:
    """The sentence's content words that the facts do not hold, or hold fewer times."""
    known = [{stem(word), verb_stem(word)} for word in WORD.findall(facts)]
    missing = []
    for word in WORD.findall(sentence.lower()):
        if word in _FUNCTION_WORDS:
            continue
        own = {stem(word), verb_stem(word)}
        if same := next((keys for keys in known if keys & own), None):
            known.remove(same)
        else:
            missing.append(word)
    return missing


def _last_word(text: str) -> tuple[str, str]:
    """What comes before it, and the word, which is the part that inflects: "t-", "shirts"."""
    text = text.lower()
    at = len(text)
    while at and text[at - 1].isalnum():
        at -= 1
    return text[:at], text[at:]


def _singular(word: str) -> str:
    if word in _ONLY_PLURAL or word in _FUNCTION_WORDS or word in _SINGULARS:
        return _SINGULARS.get(word, word)
    if word.endswith("people"):  # which the lexicon has as in "the peoples of Asia"
        return f"{word.removesuffix('people')}person"
    known = lemmas(word)
    if nouns := known.get("NOUN"):
        # Its other answers for such a word are Latin, or respellings: "datum" for "data".
        return word if word in nouns and not word.endswith("s") else nouns[0]
    if compound := not known and _IRREGULAR_COMPOUND.fullmatch(word):
        return compound[1] + {"men": "man", "children": "child"}[compound[2]]
    if not word.endswith("s") or word.endswith("ss") or len(word) < 3 or "AUX" in known:
        return word
    if "VERB" in known:  # a noun that it has only as a verb
        return _verb(word)
    return word if known else lexicon.guess_lemma(word, "NOUN")


def _verb(word: str) -> str:
    """For a form of a verb that the lexicon has. "Feed" is its own verb before it is "fee"'s."""
    verbs = lemmas(word)["VERB"]
    return _VERBS.get(word, word if word in verbs else verbs[0])


def _inflected(verb: str, form: lexicon.Form) -> str:
    first, space, rest = verb.partition(" ")
    before, word = _last_word(lemma(first))
    return before + lexicon.inflection(word, form) + space + rest if word.isalpha() else verb
