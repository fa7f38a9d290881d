"""What speaks for a frame, signal by signal."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from reelgraph.models.fitted import FORMER_ENCODER, FORMER_IMAGE_ENCODER
from reelgraph.scene.candidates import CandidateFrame
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.text.terms import plain_words
from reelgraph.scene.text.words import head, stem
from reelgraph.search import scores
from reelgraph.search.matching import Match, facts, is_denied, match
from reelgraph.search.query import Query, Wanted, content_stems
from reelgraph.search.scores import Judged, Weights
from reelgraph.search.wording import absences, is_shot

REACH = 2
"""A frame's context is itself and this many frames on each side."""
_FEWEST_WORDS_OF_A_CAPTION = 3
_CLIPS_FITTED, _MOST_CLIPS = 70, 1000
"""Among more clips, one fits by chance more often, so the bar rises. It stops rising before it
would hide good matches."""


def judge(
    query: Query,
    wanted: Wanted,
    frames: Sequence[CandidateFrame],
    vectors: Mapping[str, Vectors],
    rarity: Mapping[str, float],
    clips: float,
) -> list[Judged]:
    """By `wanted`, which is one of the query's parts. `clips` is how many were searched."""
    rarest = max(rarity.values())
    words = {key: rarity.get(key, rarest) for key in content_stems(wanted.text)}
    rarities = [rarity.get(key, rarest) for key in facts(wanted.graph)]
    typed = plain_words(query.typed)
    length = math.log(len(words) or 1)
    size = math.log(min(max(clips, _CLIPS_FITTED), _MOST_CLIPS) / _CLIPS_FITTED)
    setting = {"length": length, "size": size, "size_by_length": size * length}
    setting["shot"] = is_shot(wanted.text)
    all_parsed = wanted.is_all_parsed
    ruled_out = {stem(head(m.name)) for m in wanted.absent if not (m.attributes or m.called)}
    matches = {g: match(wanted, g, vectors) for g in {each.frame.graph for each in frames}}
    places = {candidate.place: candidate for candidate in frames}
    judged = []
    for candidate in frames:
        near = range(candidate.position - REACH, candidate.position + REACH + 1)
        around = [places[place] for at in near if (place := (candidate.version, at)) in places]
        signals = _cosines(candidate, around)
        found, caption = matches[candidate.frame.graph], candidate.frame.caption
        if is_denied(wanted, candidate.frame, vectors):
            found, caption = replace(found, contradicted=True), ""
        if ruled_out and ruled_out & content_stems(absences(caption.lower())[0]):
            found = replace(found, unwanted=1)  # though the detector did not find it
        if query.typed:
            signals |= _graph(found, [matches[each.frame.graph] for each in around], rarities)
            signals |= setting
            signals["whole_graph"] = min(found.fits, default=not wanted.text) * all_parsed
            signals["words"] = _share(words, content_stems(caption))
            if candidate.terms:
                signals["passages"] = _share(words, candidate.terms)
            if len(typed) >= _FEWEST_WORDS_OF_A_CAPTION and plain_words(caption) == typed:
                signals["phrase"] = 1
            if query.only_a_name and not found.contradicted:
                signals["phrase"] = 1
        judged.append(Judged(candidate, found, signals, _weights(query, candidate)))
    return judged


def _cosines(candidate: CandidateFrame, around: Sequence[CandidateFrame]) -> dict[str, float]:
    signals = {"unlike_everyday": -candidate.hubness}
    for kind in ("picture", "meaning"):
        if (own := getattr(candidate, kind)) is not None:
            signals |= {kind: own, f"{kind}_context": fmean(getattr(e, kind) or 0 for e in around)}
    if candidate.things:
        # One vector of a whole sentence lets its most striking thing drown the others. So each
        # thing is also sought by itself, and may be in another frame than the rest.
        leads = [[c - each.hubness for c in each.things] for each in around if each.things]
        signals["things"] = fmean(candidate.things) - candidate.hubness
        signals["things_context"] = fmean(map(max, zip(*leads, strict=True)))
    return signals


def _graph(own: Match, around: Sequence[Match], rarities: Sequence[float]) -> dict[str, float]:
    def share(fits: Sequence[float]) -> float:
        return fmean(fits, rarities) if fits else 0

    return {
        "graph": share(own.fits),
        "graph_context": share([*map(max, zip(*(each.fits for each in around), strict=True))]),
        "counts": own.counts,
        "unwanted": own.unwanted,
        "unwanted_context": fmean(each.unwanted for each in around),
    }


def _share(words: Mapping[str, float], found: frozenset[str] | set[str]) -> float:
    """Rare words count for more."""
    return sum(words[key] for key in words.keys() & found) / (sum(words.values()) or 1)


def _weights(query: Query, candidate: CandidateFrame) -> Weights:
    former = candidate.image_encoder == FORMER_IMAGE_ENCODER
    if not query.typed:
        weights = scores.BY_FORMER_PICTURE if former else scores.BY_PICTURE
        return {**weights, "bias": weights["bias"] + scores.LOOSER * query.loosely}
    if candidate.picture is None:
        return scores.FORMER_TEXT_ONLY if candidate.encoder == FORMER_ENCODER else scores.TEXT_ONLY
    return scores.WITH_FORMER_PICTURES if former else scores.WITH_PICTURES
