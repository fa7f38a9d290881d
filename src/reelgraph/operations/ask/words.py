"""Answers from what is said and shown. They quote it, and add nothing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from reelgraph.generation.answers import amount, listed, sentence
from reelgraph.generation.excerpts import SURE, UNRELATED, Excerpt, excerpts, quoted, ranked
from reelgraph.graphstore import passages, questions
from reelgraph.graphstore.questions import Scope
from reelgraph.operations.ask.inquiry import Inquiry
from reelgraph.results import Answer, Support
from reelgraph.scene.passages import SCREEN, SOURCES, SPEECH
from reelgraph.scene.text.periods import Instant, Period, in_seconds
from reelgraph.scene.text.remarks import Remark, without_attribution
from reelgraph.scene.text.terms import terms

_CANDIDATES, _MOST_MENTIONS, _MOST_QUOTED = 8, 200, 3
_NEARBY_SECONDS = 15


def best_excerpts(inquiry: Inquiry) -> list[tuple[float, Excerpt]]:
    """Of the passages that search finds, with the ranker's scores, best first."""
    question = without_attribution(inquiry.question)
    hits = _found(inquiry, question, SOURCES, _CANDIDATES)
    candidates = [*dict.fromkeys(e for hit in hits for e in excerpts(hit, _around(inquiry, hit)))]
    if not candidates:
        return []
    return ranked(candidates, partial(inquiry.models.ranker.scores, question))


def from_passages(inquiry: Inquiry) -> Answer | None:
    for score, excerpt in best_excerpts(inquiry)[:1]:
        if score >= SURE:
            return inquiry.reply(quoted(excerpt), excerpt, None)
    return None


def of_remark(inquiry: Inquiry, remark: Remark) -> Answer | None:
    if remark.asks == "all":
        return _read_out(inquiry, remark)
    hits = _found(inquiry, remark.topic, remark.sources, _MOST_MENTIONS)
    found, best = [each for each in hits if _mentions(each, remark.topic)], SURE
    if hits and not found and remark.asks != "times":
        scores = inquiry.models.ranker.scores(remark.topic, [h.text for h in hits[:_CANDIDATES]])
        found = [hit for hit, score in zip(hits, scores, strict=False) if score >= SURE]
        best = max(scores)
    if not found:
        is_denied = remark.asks == "whether" and best < UNRELATED
        return _denied(inquiry, remark) if is_denied else None
    found.sort(key=lambda each: (each.name, each.video, each.start))
    times = listed(
        f"at {in_seconds(each.start)}" + f" in {each.name}" * (not inquiry.video) for each in found
    )
    count = sum(_mentions(each, remark.topic) for each in found)
    at_least = "at least" * (len(found) >= _MOST_MENTIONS)
    names = {each.video: each.name for each in found}
    # Where it is said in other words, the reader must see which.
    when = sentence(times) if count else f"{sentence(times)} {quoted(found[:1])}"
    text = {
        "when": when,
        "whether": f"Yes. {when}",
        "times": sentence(at_least, f"{amount(count, 'time')}: {times}"),
        "videos": sentence(at_least, f"{amount(len(names), 'video')}: {listed(names.values())}"),
        "what": " ".join(quoted([each]) for each in found[:_MOST_QUOTED]),
    }[remark.asks]
    return inquiry.reply(text, found, None)


def _read_out(inquiry: Inquiry, remark: Remark) -> Answer | None:
    if not inquiry.video:
        return None
    cypher = questions.said(inquiry.wider_scope, remark.sources)
    if not (found := [Support(**row) for row in inquiry.run(cypher)]):
        return None
    shown = found[: _MOST_QUOTED * (3 if inquiry.reading.period else 1)]
    rest = f" and {amount(len(found) - len(shown), 'more passage')}." * (len(found) > len(shown))
    return inquiry.reply(quoted(shown) + rest, found, cypher)


def _denied(inquiry: Inquiry, remark: Remark) -> Answer | None:
    """Only of one video, whose passages are then the evidence."""
    cypher = questions.said(inquiry.wider_scope, remark.sources)
    if not (inquiry.video and (found := [Support(**row) for row in inquiry.run(cypher)])):
        return None
    if any(_mentions(each, remark.topic) for each in found):
        return None
    text = f"None of {amount(len(found), 'passage')} mentions “{remark.topic}”."
    whole = replace(found[0], end=max(each.end for each in found), text=text)
    return inquiry.reply(f"No. {text}", [whole], cypher)


def _mentions(passage: Support, topic: str) -> int:
    own, wanted = terms(passage.text), terms(topic)
    return sum(own[at : at + len(wanted)] == wanted for at in range(len(own))) if wanted else 0


def _found(inquiry: Inquiry, text: str, sources: Sequence[str], limit: int) -> list[Support]:
    """Best first, however poorly they fit."""
    database, within = inquiry.database, inquiry.within
    if not (passages.exist(database, within[1].id) if within else passages.any_current(database)):
        return []
    places = [place for place in (SPEECH, SCREEN) if place in sources]
    period = inquiry.wider_scope.period
    found = [
        Support(video=m.video, name=m.name, start=p.start, end=p.end, source=p.source, text=p.text)
        for m in inquiry.search(text, places, _MOST_MENTIONS if period else limit, min_score=0)
        for p in m.evidence.passages
        if p.source in sources
    ]
    if period and within:
        start, end = (each.within(within[0].duration) for each in (period.start, period.end))
        found = [each for each in found if each.start <= end and start <= each.end][:limit]
    return [*dict.fromkeys(found)]


def _around(inquiry: Inquiry, hit: Support) -> list[Support]:
    ends = Instant(hit.start - _NEARBY_SECONDS), Instant(hit.end + _NEARBY_SECONDS)
    cypher = questions.said(Scope(hit.video, Period(*ends, "")), [hit.source])
    return [Support(**row) for row in inquiry.database.read(cypher)]
