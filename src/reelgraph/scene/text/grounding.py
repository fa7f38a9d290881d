"""A parse, held against the sentence that it came from.

The parser learnt from short captions, so it leaves things out of long ones, and its notation
drops number, tense and word order. This puts back each noun phrase that it missed, and records
how the sentence worded each mention and relation, so that the decoder can say them again.
"""

from dataclasses import replace
from difflib import SequenceMatcher

from reelgraph.scene.graph import Mention, Relation, SceneGraph
from reelgraph.scene.text.phrases import (
    AUXILIARIES,
    JOINERS,
    PLACEHOLDERS,
    PRONOUNS,
    Phrase,
    split_phrases,
)
from reelgraph.scene.text.words import (
    WORD,
    ends_with,
    is_action,
    is_function_word,
    is_participle,
    lemma,
    singular,
    stem,
    verb_stem,
)

_RESPELT = 0.75
"""How alike two spellings of one name are at least: "blond" and "blonde"."""
_LONGEST_NAME = 4
_GRAMMAR = AUXILIARIES | JOINERS | {"there"}
_LISTING = (["and"], ["or"], [","], [",", "and"])
_OTHERS = frozenset(("other", "others", "another"))
_PLACING = (["in"], ["on"], ["at"], ["wearing"])


def ground(sentence: str, parsed: SceneGraph) -> SceneGraph:
    """Mentions come in the order of the sentence, which is lower case."""
    things = [at for at, m in enumerate(parsed.mentions) if {*m.name.split()} - PLACEHOLDERS]
    parsed = parsed.keeping(things)
    *phrases, trailing = split_phrases(sentence, parsed)
    if not phrases:
        return parsed
    said = {stem(word) for word in WORD.findall(sentence)}
    bound = _bind(phrases, parsed.mentions, said)
    # The parser sometimes doubles a mention, which only "each other" and the like can mean.
    named = {parsed.mentions[at].name for at in bound if at >= 0}
    spare = PRONOUNS if _OTHERS & {*WORD.findall(sentence)} else PRONOUNS | named
    rest = [at for at, m in enumerate(parsed.mentions) if at not in bound and m.name not in spare]
    known = {stem(word) for word in WORD.findall(" ".join(_texts(parsed)))}
    mentions = [
        _worded(phrase, None if at < 0 else parsed.mentions[at], known)
        for phrase, at in zip(phrases, bound, strict=True)
    ] + [parsed.mentions[at] for at in rest]
    places = {at: place for place, at in enumerate(bound + rest)}
    relations = [
        Relation(places[r.subject], r.predicate, places[r.object])
        for r in parsed.relations
        if r.subject in places and r.object in places
    ]
    _link(phrases, trailing, relations)
    if remark := _wording(trailing.link):
        at = _remarked_on(trailing.link, phrases, mentions[: len(phrases)])
        acts = [w for w in remark.split() if is_participle(w) and stem(w) not in known]
        attributes = tuple(dict.fromkeys([*mentions[at].attributes, *acts]))
        mentions[at] = replace(mentions[at], attributes=attributes, remark=remark)
    distinct = {(r.subject, r.predicate, r.object): r for r in reversed(relations)}
    return SceneGraph(tuple(mentions), tuple(reversed(distinct.values())))


def _texts(graph: SceneGraph) -> list[str]:
    said = [text for mention in graph.mentions for text in (mention.name, *mention.attributes)]
    return said + [relation.predicate for relation in graph.relations]


def _bind(phrases: list[Phrase], mentions: tuple[Mention, ...], said: set[str]) -> list[int]:
    """For each phrase, the parser's mention that it names, or -1. Better fits choose first."""
    fits = [
        (-fit, at, own)
        for at, phrase in enumerate(phrases)
        for own, mention in enumerate(mentions)
        # A name that the sentence lacks is the parser's own word for a phrase that is left over.
        if (fit := _fit(phrase.content, mention)) or stem(mention.name.split()[-1]) not in said
    ]
    bound = [-1] * len(phrases)
    for _, at, own in sorted(fits):
        if bound[at] < 0 and own not in bound:
            bound[at] = own
    return bound


def _fit(words: list[str], mention: Mention) -> float:
    name = _squeezed(mention.name)
    endings = [_squeezed(" ".join(words[at:])) for at in range(len(words))][-_LONGEST_NAME:]
    described = sum(attribute in words for attribute in mention.attributes)
    if name in endings:
        # Of "person" and "people", the one in the sentence's own number.
        return 3 + described / 10 + ends_with(mention.name, words[-1]) / 20
    likeness = max(SequenceMatcher(None, name, ending).ratio() for ending in endings)
    if likeness >= _RESPELT and name not in map(_squeezed, words[:-1]):
        return 2
    return float(name in _runs(WORD.findall(" ".join(words))))


def _squeezed(name: str) -> str:
    """The same for "cell phones" and "cellphone"."""
    return "".join(map(singular, WORD.findall(name)))


def _runs(words: list[str]) -> dict[str, range]:
    """Each few words in a row, squeezed, with their places."""
    return {
        _squeezed(" ".join(words[start:end])): range(start, end)
        for start in range(len(words))
        for end in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1)
    }


def _worded(phrase: Phrase, mention: Mention | None, known: set[str]) -> Mention:
    """The phrase's mention, with every word of the phrase that the parse lacks."""
    content = phrase.content
    name, attributes = (mention.name, mention.attributes) if mention else (content[-1], ())
    if mention and (fit := _fit(content, mention)) < 2 and stem(content[-1]) not in known:
        # The parser dropped the head, as of "wrestling match", or put another word for it.
        name = f"{name} {content[-1]}" if fit else content[-1]
    # By runs of words, since the parse may hold "cell" within "cellphone".
    parsed = {run for text in (name, *attributes) for run in _runs(WORD.findall(text))}
    held = {content[at] for run, places in _runs(content).items() if run in parsed for at in places}
    lost = [
        word
        for word in content[:-1]
        if word not in held and not (mention and {*map(stem, WORD.findall(word))} <= known)
    ]
    wording = " ".join(phrase.words).replace(" ,", ",")
    return Mention(name, tuple(dict.fromkeys([*attributes, *lost])), wording)


def _link(phrases: list[Phrase], trailing: Phrase, relations: list[Relation]) -> None:
    """Word the relation that ties each phrase to an earlier one, adding it if there is none."""
    subject, wording, anchor = 0, "", 0
    outer = wording, anchor
    for at, phrase in enumerate(phrases[1:], 1):
        own = _wording(phrase.link)
        related = {r.subject + r.object - at for r in relations if max(r.subject, r.object) == at}
        if not own:
            last = at + 1 == len(phrases)
            opens_clause = bool(AUXILIARIES & {*(trailing if last else phrases[at + 1]).link[:1]})
            # In "a man in a suit and tie is talking", the verb is the first clause's own.
            opens_clause &= not last or any(map(_has_verb, phrases))
            if (
                not wording
                or phrase.link not in _LISTING
                or (opens_clause and (last or anchor not in related))
            ):
                subject = subject if phrase.link == ["and"] and not wording else at
                continue  # another subject: "a man and a woman", "while a dog"
            if wording == "of" and outer[0] and phrase.words[0] in ("a", "an"):
                wording, anchor = outer  # "holding a glass of wine and a bottle"
        else:  # otherwise "and tie" is worded as "in a suit" was
            outer, wording = (wording, anchor), own
            acts = phrase.link[0] in _GRAMMAR or is_participle(own.split()[0].rstrip(","))
            likeliest = subject if acts else at - 1
            anchor = likeliest if likeliest in related or not related else max(related)
        shared = anchor <= 1 < at and phrases[1].link == ["and"]  # "a man and a woman eat"
        for mate in (0, 1) if shared else (anchor,):
            _word(relations, mate, at, wording)


def _word(relations: list[Relation], first: int, second: int, wording: str) -> None:
    words = wording.replace(",", "").removeprefix("being ").split() or [wording]
    start = next((at for at, word in enumerate(words) if is_participle(word)), 0)
    rest = [word for word in words[start + 1 :] if word not in PLACEHOLDERS]
    predicate = " ".join([lemma(words[start]), *rest])
    for at, relation in enumerate(relations):
        if {relation.subject, relation.object} == {first, second}:
            verb = relation.predicate.split()[0]
            # For a verb that it never saw, the parser writes one that begins alike.
            misread = verb[0] == predicate[0] and verb_stem(verb) not in map(verb_stem, words)
            if misread and is_participle(words[start]) and relation.subject == first:
                relation = replace(relation, predicate=predicate)
            relations[at] = replace(relation, wording=wording, reversed=relation.subject == second)
            return
    relations.append(Relation(first, predicate, second, wording=wording))


def _wording(link: list[str]) -> str:
    """Less the "that is" or ", while" before it, which depend on the sentence around it."""
    start = next((at for at, word in enumerate(link) if word not in _GRAMMAR), len(link))
    words = link[start:]
    while words and words[-1] in _GRAMMAR:
        words.pop()
    return " ".join(words).replace(" ,", ",")


def _has_verb(phrase: Phrase) -> bool:
    """Whether a finite verb leads to it: "is on", "walks down"."""
    finite = any(word.endswith("s") and is_action(word) for word in phrase.link[:1])
    return finite or not AUXILIARIES.isdisjoint(phrase.link)


def _remarked_on(link: list[str], phrases: list[Phrase], mentions: list[Mention]) -> int:
    # A second "is" has a subject of its own: "a girl is walking, and a man is watching her".
    verbs = [at for at, phrase in enumerate(phrases) if _has_verb(phrase)]
    if verbs and link[0] in AUXILIARIES:
        for at in reversed(range(verbs[-1], len(phrases))):
            if JOINERS & {*phrases[at].link[-1:]}:
                return at
    said = {stem(word) for word in link if not is_function_word(word)}
    for at, mention in enumerate(mentions):
        if said & {stem(attribute) for attribute in mention.attributes}:
            return at
    if link[0] in _GRAMMAR - {"that", "which"}:
        return 0
    at = len(mentions) - 1
    while at and is_participle(link[0]) and phrases[at].link in _PLACING:
        at -= 1  # "a man in a suit standing"
    return at
