"""The narrator's training examples, from descriptions of still images.

Visual Genome's paragraphs show when people write "he", "she", "they" or "it": the pronoun is put
back to its noun, and the target is the sentence as written. Stills have no order of events, so
those examples are assembled by rule from the clauses of MS-COCO's captions.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reelgraph.generation.narration import Line, is_faithful
from reelgraph.scene.text.traits import general_name, sex_of
from reelgraph.scene.text.words import WORD, is_function_word, is_plural, lemma, third_person

Pair = tuple[str, str]

_WRITTEN_SHARE = 0.15
_CLAUSES_PER_VERB = 40
_CAPTION = re.compile(
    r"(?P<subject>(?:an?|two|three|some) (?:\w+ )??(?P<noun>\w+)"
    r"(?: (?:in|with) an? (?:\w+ )??\w+)??) (?:(?:is|are) )?(?P<verb>\w+ing)(?P<rest>(?: \w+){0,7})"
)
_NO_PLAIN_CLAUSE = re.compile(r"ing\b|\b(and|while|is|are|that|as|it|his|her|its|their)\b")
_OBJECT = re.compile(
    r"(?: (?:at|with|into|to))? (?:an?|some|two) (?:\w+ )??(\w+)(?= (?:in|on|at)\b|$)"
)


@dataclass(frozen=True)
class _Doing:
    subject: str
    noun: str
    verb: str
    rest: str


def narrator_pairs(captions: Sequence[str], paragraphs: Sequence[str], count: int) -> list[Pair]:
    chance = random.Random(0)
    written = [*_written(paragraphs)]
    chance.shuffle(written)
    pairs = written[: round(count * _WRITTEN_SHARE)]
    doings = _doings(captions, paragraphs, chance)
    people = [each for each in doings if general_name(each.noun)]
    objects = [each for each in doings if _OBJECT.match(each.rest)]
    while len(pairs) < count:
        who = chance.choice(people if chance.random() < 0.8 else doings)
        line, target = _assembled(who, *chance.sample(doings, 2), chance.sample(objects, 2), chance)
        if (line.opening or "[" in str(line)) and is_faithful(target, line):
            pairs.append((str(line), target))
    return pairs


def _written(paragraphs: Sequence[str]) -> Iterator[Pair]:
    for paragraph in paragraphs:
        noun = ""
        for sentence in re.split(r"\.\s*", paragraph.lower()):
            if found := re.match(r"(?:an?|the|two) (?:\w+ )?(\w+) (?:is|are) ", sentence):
                noun = found[1]
            elif noun and (found := re.fullmatch(r"(\w+)( (?:is|are)(?: \w+){1,10})", sentence)):
                if found[1] == _pronoun(noun) and not is_function_word(noun):
                    yield f"[the {noun}]{found[2]}", f"{sentence}."
            else:
                noun = ""


def _doings(
    captions: Sequence[str], paragraphs: Sequence[str], chance: random.Random
) -> list[_Doing]:
    """Of the verbs whose plain form is in the texts, with no verb far more often than others."""
    uses = Counter(word for text in (*captions, *paragraphs) for word in WORD.findall(text.lower()))
    by_verb = defaultdict(list)
    for caption in captions:
        found = _CAPTION.fullmatch(caption.lower().strip(" ."))
        if not found or _NO_PLAIN_CLAUSE.search(found["subject"] + found["rest"]):
            continue
        verb, noun = found["verb"], found["noun"]
        attested = lemma(verb) != verb and uses[lemma(verb)] and uses[third_person(verb)]
        if attested and uses[noun] > 20 and not is_function_word(noun):
            by_verb[verb].append(_Doing(**found.groupdict()))
    return [
        doing
        for own in by_verb.values()
        for doing in chance.sample(own, min(len(own), _CLAUSES_PER_VERB))
    ]


def _assembled(
    who: _Doing, one: _Doing, other: _Doing, objects: Sequence[_Doing], chance: random.Random
) -> tuple[Line, str]:
    """A sentence that opens a story, or only adds to one, is in the progressive tense."""
    opening = chance.choice(["", "", "then", "then", "then", "meanwhile", "finally"])
    joint = chance.choice(["", "", "and", "and", "while"])
    known, plain_input = chance.random() < 0.55, chance.random() < 0.1
    subject = who.subject
    if chance.random() < 0.2:
        subject = chance.choice([re.sub("^an? ", "another ", subject), f"the {who.noun}"])
    said = _pronoun(who.noun) if known else subject
    many, said_many = is_plural(who.noun), is_plural(who.noun) or said == "they"

    given_rest = said_rest = other.rest
    if joint and chance.random() < 0.3 and (found := _OBJECT.match(objects[0].rest)):
        one, other = objects
        lead = re.match(r"( (at|with|into|to)\b)?", other.rest)[0]
        given_rest, said_rest = f"{lead} [the {found[1]}]", f"{lead} {_pronoun(found[1], 1)}"

    def clause(verb: str, plural: bool, plain: bool) -> str:
        if plain:
            return lemma(verb) if plural else third_person(verb)
        return f"{'are' if plural else 'is'} {verb}"

    plain = plain_input or opening in ("then", "finally") or joint == "and"
    marked = f"[the {who.noun}]"
    first = f"{marked if known else subject} {clause(one.verb, many, plain_input)}{one.rest}"
    second = f"{marked} {clause(other.verb, many, plain_input)}{given_rest}" if joint else ""
    start = {"": "", "then": "then "}.get(opening, f"{opening}, ")
    target = f"{start}{said} {clause(one.verb, said_many, plain)}{one.rest}"
    if joint:
        verb = other.verb if joint == "while" else clause(other.verb, said_many, plain=True)
        target += f" {joint} {verb}{said_rest}"
    return Line(opening, first, joint, second), f"{target}."


def _pronoun(noun: str, case: int = 0) -> str:
    """As a subject, or with a `case` of 1 as an object."""
    if is_plural(noun) or (general_name(noun) and not sex_of(noun)):
        return ("they", "them")[case]
    forms = {"male": ("he", "him"), "female": ("she", "her"), None: ("it", "it")}
    return forms[sex_of(noun)][case]
