"""Round trips over thousands of the lexicon's words, and what it costs to have the lexicon."""

import random
import subprocess
import sys

import inflect
import pytest
from lemminflect import config
from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec

from reelgraph.scene.text.lexicon import article, lemmas
from reelgraph.scene.text.words import (
    is_plural,
    lemma,
    participle,
    plural,
    singular,
    stem,
    third_person,
    verb_stem,
)


@pytest.fixture(scope="module")
def entries():
    return InflectionLUCodec.load(config.inflection_lu_fn)


def sample(entries, tag, part):
    """Of the words that are a form of no other word, as "glasses" and "lay" are."""
    plain = [
        word
        for word, forms in entries.items()
        if tag in forms and word.isalpha() and word.islower() and len(word) > 2
    ]
    chosen = random.Random(0).sample(sorted(plain), 4500)
    return [
        w for w in chosen if part in lemmas(w) and all(own == (w,) for own in lemmas(w).values())
    ]


def is_unambiguous(form, part):
    return len(lemmas(form).get(part, ())) <= 1


def test_verbs_come_back_from_their_forms(entries):
    verbs = sample(entries, "VBG", "VERB")
    forms = [(verb, inflected(verb)) for verb in verbs for inflected in (participle, third_person)]
    forms = [(verb, form) for verb, form in forms if is_unambiguous(form, "VERB")]
    assert len(forms) > 7000
    assert [(verb, form) for verb, form in forms if lemma(form) != verb] == []
    assert [(verb, form) for verb, form in forms if verb_stem(form) != verb_stem(verb)] == []


def test_nouns_come_back_from_their_plurals(entries):
    forms = [(noun, plural(noun)) for noun in sample(entries, "NNS", "NOUN")]
    forms = [(one, many) for one, many in forms if one != many and is_unambiguous(many, "NOUN")]
    assert len(forms) > 3000
    assert [many for _, many in forms if not is_plural(many)] == []
    assert [many for one, many in forms if singular(many) != one] == ["pants"]  # has no singular


def test_no_two_verbs_share_a_stem(entries):
    verbs = {*sample(entries, "VBG", "VERB")} - {"lie", "gray"}  # as good as "lay" and "grey"
    assert len({*map(stem, verbs)}) == len(verbs) > 3000


def test_the_words_that_inflect_is_spared_get_the_article_that_it_would_give(entries):
    engine = inflect.engine()
    words = [w for w in entries if w.isalpha() and w.islower() and {*"aeiouy"} & {*w[1:]}]
    words = [word for word in words if word[0] in "aehiouxy"] + words[::20]
    assert len(words) > 5000
    differing = [f"{article(w)} {w}" for w in words if f"{article(w)} {w}" != engine.a(w)]
    assert differing == ["an usher"]  # where inflect is wrong


def test_no_lexicon_is_loaded_until_a_word_needs_it():
    script = """
import sys
import reelgraph.cli, reelgraph.library
from reelgraph.scene.text.words import singular, with_article
loaded = lambda: print(*sorted({"lemminflect", "simplemma", "inflect"} & {*sys.modules}), ".")
loaded()
singular("puppies"), with_article("a apple"), with_article("an house")
loaded()
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines() == [".", "lemminflect ."]
