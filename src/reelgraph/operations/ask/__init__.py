"""Answering a question: from the graph, or else from passages, or else from the pictures."""

from collections.abc import Callable

from reelgraph import results
from reelgraph.errors import InputError
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.ingest.identity import storable
from reelgraph.models.roles import Models
from reelgraph.operations.ask import contents, counts, order, times
from reelgraph.operations.ask.inquiry import Inquiry
from reelgraph.scene.text.questions import Form, read_question
from reelgraph.scene.text.words import WORD
from reelgraph.settings import MAX_QUESTION_CHARACTERS, Settings

_Way = Callable[[Inquiry], results.Answer | None]

_FROM_GRAPH: dict[Form, _Way] = {
    Form.COUNT: counts.how_many,
    Form.MOST_AT_ONCE: counts.how_many,
    Form.TIMES: counts.how_often,
    Form.WHETHER: counts.whether,
    Form.VIDEOS: counts.which_videos,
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
    ways = [_FROM_GRAPH[reading.form]] if reading.form in _FROM_GRAPH else []
    for way in ways if database.open() else ():
        if answer := way(inquiry):
            return answer
    return results.Answer(question=question, answer=None, cypher=inquiry.cypher, evidence=[])


def _checked(question: str) -> str:
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise InputError(
            f"The question is over {MAX_QUESTION_CHARACTERS:,} characters. Shorten it."
        )
    if not WORD.search(question):
        raise InputError('The question has no words. Ask one such as "How many people are there?"')
    return " ".join(storable(question).split())
