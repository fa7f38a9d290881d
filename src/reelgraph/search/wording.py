"""What a query's wording asks beyond things and relations: an order, and what must be missing."""

import re

from reelgraph.scene.kinds import PLACES
from reelgraph.scene.text.lexicon import lemmas
from reelgraph.scene.text.people import person_named
from reelgraph.scene.text.phrases import DETERMINERS
from reelgraph.scene.text.words import COLOURS, is_action, is_function_word, is_participle, singular

_MOST_STEPS = 4
_THEN = re.compile(
    r"[,;.]? (?:and |but )?(?:then|afterwards?|after that|and later|(?<=, )followed by|before),? "
)
_AFTER = re.compile(r",? after ")
_LEADING = re.compile(r"(after|before) ([^,]+), (.+)")
_PURSUING = re.compile(r"\b(?:run|ran|chas|look|go|went|com|nam)\w*$")
_SUBJECT = re.compile(r"^(?:he|she|they|it) ")

_END = r"(?=$|[,.;]| (?:in|on|at|by|near|under|with|and an?|but|that|while|is|are|around|there)\b)"
_NOBODY = re.compile(
    r"\b(?:with |(?:where )?there is |and )?(?:no ?-?one|nobody|without any(?:one|body))"
    r"(?: else)?(?: (?:around|there|about|in sight|(?:in|on) it|(?:in|on|at)(?= )))?\b"
)
_WITHOUT = re.compile(
    r"\b(?:(?:with |and |but |has |have |there is |there are |(?<!\ba )(?<!the ))no"
    r"|without|but not|not wearing|not holding)"
    rf" (?:any |an? |the )?(\w[\w -]*?){_END}(?: (?:around|there|in sight|(?:in|on) it)\b)?"
)
_NOT_COLOURED = re.compile(
    rf"\b(?:(?:that|which) )?(?:is |are )?(?:not|isn't) ({'|'.join(COLOURS)})\b"
)
_IN_COLOUR = re.compile(rf"(\w+) (?:dressed in|in|wearing) (?:{'|'.join(COLOURS)})\b(?= (\w+)|$|,)")
_EMPTY = re.compile(r"\b(?:empty|deserted) ((?:\w+ )?\w+)")
_ROOMS = frozenset((*PLACES, "room", "hall", "hallway", "square", "sidewalk", "pool", "city"))
_SHOT = re.compile(
    r"(?:an? )?(?:(?:extreme )?close[ -]?ups?(?: shots?)?"
    r"|(?:seen |view )?from (?:above|below|behind)"
    r"|(?:aerial|overhead|drone|wide|(?:low|high)[ -]angle|bird'?s[ -]eye) (?:shot|view|footage)s?)"
)


def is_shot(text: str) -> bool:
    """Whether a lower-case text names only a kind of shot, which no picture fits very well."""
    return bool(_SHOT.fullmatch(text))


def with_clothes(text: str) -> str:
    """So "a woman in black" becomes "a woman in black clothes", which a graph can bear out."""

    def dressed(found: re.Match[str]) -> str:
        is_worn = person_named(found[1]) and not (found[2] and _is_noun_or_and(found[2]))
        return f"{found[0]} clothes" if is_worn else found[0]

    return _IN_COLOUR.sub(dressed, text)


def _is_noun_or_and(word: str) -> bool:
    return word == "and" or not (is_function_word(word) or is_participle(word))


def steps(text: str) -> list[str]:
    """The parts of a lower-case text that happen in turn, earliest first. Mostly there is one."""
    if leading := _LEADING.fullmatch(text):
        word, other, main = leading.groups()
        return _with_subjects([main, other])[:: -1 if word == "after" else 1]
    parts = _THEN.split(text.removeprefix("first "))
    if len(parts) == 1:
        parts = _AFTER.split(text, maxsplit=1)
        pursuit = _PURSUING.search(parts[0]) and not _begins_with_verb(parts[-1])
        return [text] if pursuit or not all(parts) else _with_subjects(parts)[::-1]
    return _with_subjects(parts) if all(parts) and len(parts) <= _MOST_STEPS else [text]


def absences(text: str) -> tuple[str, list[str], list[str]]:
    """A lower-case text less what it rules out, the things ruled out, and the colours."""
    places = {singular(word) for found in _EMPTY.findall(text) for word in (found, *found.split())}
    text, nobody = _NOBODY.subn(" ", text)
    colours = _NOT_COLOURED.findall(text)
    text = _NOT_COLOURED.sub(" ", text)
    listed = (re.split(r" (?:or|and|nor) (?:no |an? )?", each) for each in _WITHOUT.findall(text))
    things = [thing for own in listed for thing in own]
    things += ["people"] * bool(nobody or places & _ROOMS)
    return " ".join(_WITHOUT.sub(" ", text).split()).strip(" ,"), things, colours


def _with_subjects(parts: list[str]) -> list[str]:
    """So "a man sits down" and "drinks" become "a man sits down" and "a man drinks"."""
    words = parts[0].split()
    verb = next((at for at in range(len(words)) if _is_verb(words, at)), None)
    subject = " ".join(words[:verb]) if verb else "a person"
    bare = (_SUBJECT.sub("", part) for part in parts)
    return [
        f"{subject} {rest}" if rest != part or _begins_with_verb(part) else part
        for part, rest in zip(parts, bare, strict=True)
    ]


def _begins_with_verb(text: str) -> bool:
    return bool(text) and _is_verb(text.split(), 0)


def _is_verb(words: list[str], at: int) -> bool:
    """A plural looks like a verb in -s, so the words beside it decide."""
    word, following = words[at], "".join(words[at + 1 : at + 2])
    if word in ("is", "are"):
        return True
    if "VERB" not in lemmas(word) or (at and words[at - 1] in DETERMINERS):
        return False
    if not is_action(word):  # "two men sit"
        return bool(at) and singular(words[at - 1]) != words[at - 1]
    return bool(at) or (following not in ("are", "of") and not following.endswith("ing"))
