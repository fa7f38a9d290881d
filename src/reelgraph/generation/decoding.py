"""Briefs into sentences, by the graph-to-text decoder."""

from collections.abc import Sequence

from reelgraph.errors import ModelError
from reelgraph.generation.brief import Brief, linearise
from reelgraph.generation.fragments import with_verb
from reelgraph.models.roles import TextModel
from reelgraph.scene.text.words import WORD, unsupported

_BEAMS = 5  # the paper's
_MAX_TOKENS = 48
_BATCH_SIZE = 32


def decode(briefs: Sequence[Brief], decoder: TextModel) -> list[str]:
    """For each brief, the likeliest sentence among those that depart least from it."""
    distinct = sorted({linearise(b): b for b in briefs}.items(), key=lambda item: len(item[0]))
    sentences: dict[str, str] = {}
    for start in range(0, len(distinct), _BATCH_SIZE):
        texts, batch = zip(*distinct[start : start + _BATCH_SIZE], strict=True)
        sentences.update(zip(texts, _decode_batch(texts, batch, decoder), strict=True))
    return [with_verb(sentences[linearise(brief)], brief) for brief in briefs]


def _decode_batch(texts: Sequence[str], briefs: Sequence[Brief], decoder: TextModel) -> list[str]:
    """Greedy decoding mostly keeps to the brief, so beams are spent only where it does not."""
    sentences = [best for (best,) in decoder.generate(texts, _MAX_TOKENS)]
    if again := [at for at, brief in enumerate(briefs) if any(departure(sentences[at], brief))]:
        searched = decoder.generate([texts[at] for at in again], _MAX_TOKENS, _BEAMS)
        for at, beams in zip(again, searched, strict=True):
            sentences[at] = min(beams, key=lambda beam: departure(beam, briefs[at]))
            if not briefs[at].facts and departure(sentences[at], briefs[at])[0]:
                # Given only "cars", it may go on and on: "cars, cars, cars".
                sentences[at] = " and ".join(each.wording for each in briefs[at].entities)
    if not all(map(WORD.search, sentences)):
        raise ModelError("The decoder wrote nothing. Check that it is a graph-to-text model.")
    tidy = (" ".join(sentence.split()) for sentence in sentences)
    return [text[0].upper() + text[1:] + "." * text[-1].isalnum() for text in tidy]


def departure(sentence: str, brief: Brief) -> tuple[int, int]:
    """How many words the sentence adds to the brief, and how many it should tell and does not."""
    facts = " ".join(brief.words())
    lost = [] if brief.is_merged else unsupported(facts, sentence)
    return len(unsupported(sentence, facts)), len(lost)
