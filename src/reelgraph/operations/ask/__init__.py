"""Answering a question: from the graph, or else from passages, or else from the pictures."""

import logging
from collections.abc import Callable
from dataclasses import replace

from reelgraph import results
from reelgraph.errors import InputError
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.ingest.identity import storable
from reelgraph.models.roles import Models
from reelgraph.operations.ask import (
    actions,
    contents,
    counts,
    endpoint,
    order,
    pictures,
    times,
    words,
)
from reelgraph.operations.ask.inquiry import Inquiry
from reelgraph.scene.text.periods import in_seconds
from reelgraph.scene.text.questions import Form, read_question
from reelgraph.scene.text.remarks import is_about_words, read_remark
from reelgraph.scene.text.words import WORD
from reelgraph.settings import MAX_QUESTION_CHARACTERS, Settings

log = logging.getLogger(__name__)

_Way = Callable[[Inquiry], results.Answer | None]

_FROM_GRAPH: dict[Form, _Way] = {
    Form.COUNT: counts.how_many,
    Form.MOST_AT_ONCE: counts.how_many,
    Form.TIMES: counts.how_often,
    Form.WHETHER: counts.whether,
    Form.VIDEOS: counts.which_videos,
    Form.FULLEST_VIDEO: counts.fullest_video,
    Form.WHEN_EMPTY: times.when_empty,
    Form.HOW_LONG_EMPTY: times.when_empty,
    Form.WHEN: times.when,
    Form.BUSIEST: times.when_busiest,
    Form.HOW_LONG: times.how_long,
    Form.LENGTH: times.length,
    Form.WHO: order.who,
    Form.IS_BEFORE: order.is_before,
    Form.WHICH_FIRST: order.which_first,
    Form.WHICH_LAST: order.which_first,
    Form.WHAT_AFTER: order.what_beside,
    Form.WHAT_BEFORE: order.what_beside,
    Form.HAPPENING: contents.happening,
    Form.THINGS: contents.things,
    Form.COLOUR: contents.colour,
    Form.ABOUT: contents.about,
}
_OF_ACTIONS = (Form.WHETHER, Form.WHEN, Form.HOW_LONG, Form.IS_BEFORE, Form.WHICH_FIRST)
"""For these, the vision model looks for an action that the graph lacks."""


def ask(
    question: str,
    within: tuple[results.Video, results.Version] | None,
    settings: Settings,
    database: Database,
    thumbnails: Thumbnails,
    models: Models,
) -> results.Answer:
    question = _checked(question)
    reading = read_question(question)
    inquiry = Inquiry(question, reading, within, settings, database, thumbnails, models)
    if within and reading.period:
        video = within[0]
        if reading.period.start.within(video.duration) > video.duration:
            log.warning("%s lasts only %s.", video.name, in_seconds(video.duration))
    answer = _answered(inquiry) if database.open() else None
    return answer or results.Answer(
        question=question, answer=None, cypher=inquiry.cypher, evidence=[]
    )


def _answered(inquiry: Inquiry) -> results.Answer | None:
    has_endpoint = inquiry.settings.captioner_url
    from_passages = endpoint.worded_passages if has_endpoint else words.from_passages
    if remark := read_remark(inquiry.question):
        return words.of_remark(inquiry, remark) or (
            from_passages(inquiry) if remark.asks == "what" else None
        )
    if is_about_words(inquiry.question):
        return from_passages(inquiry)
    from_graph = _FROM_GRAPH.get(inquiry.reading.form)
    if from_graph and (answer := from_graph(inquiry)):
        # A talk may say how many candidates there are, though none of them is seen.
        return (from_passages(inquiry) if counts.is_none(answer) else None) or answer
    return (
        from_passages(inquiry)
        or (endpoint.planned(inquiry) if has_endpoint else None)
        or _from_pictures(inquiry)
    )


def _from_pictures(inquiry: Inquiry) -> results.Answer | None:
    reading = inquiry.reading
    acts = any(clause.verb not in (None, "have", "wear") for clause in reading.clauses)
    if reading.test:  # the vision model cannot count
        return None
    if acts and reading.form in _OF_ACTIONS:
        return _FROM_GRAPH[reading.form](replace(inquiry, look=actions.sighted))
    return pictures.from_pictures(inquiry)


def _checked(question: str) -> str:
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise InputError(
            f"The question is over {MAX_QUESTION_CHARACTERS:,} characters. Shorten it."
        )
    if not WORD.search(question):
        raise InputError('The question has no words. Ask one such as "How many people are there?"')
    return " ".join(storable(question).split())
