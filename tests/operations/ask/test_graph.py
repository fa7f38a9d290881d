"""Questions of count, time, order and presence."""

import dataclasses
import json

import pytest

from reelgraph import InputError, Library, NotFoundError, QueryError
from reelgraph.graphstore.questions import literal
from tests.operations.ask.street import THINGS, store_street

ANSWERS = {
    "How many people are there?": "3 people in all.",
    "  count the PEDESTRIANS in this video!": "3 people in all.",
    "How many people are in view at 0:08?": "2 people at 8 s.",
    "how many people at the end": "1 person at the end.",
    "How many people are there at 30 s?": "1 person at 30 s.",
    "How many people appear in the last twelve seconds?": "2 people in the last 12 s.",
    "What's the largest number of people at once?": "3 people at once (from 11 s to 14 s).",
    "How many men and women are there?": "2 men in all and 1 woman.",
    "How many people leave?": "2 people seen to leave.",
    "How many people are eating?": "At least 1 person.",
    "How many vehicles are there?": "1 vehicle.",
    "How many horses are there?": "0 horses.",
    "How many cars are there at 5 s?": "0 cars at 5 s.",
    "Are there more than two people?": "Yes. 3 people in all.",
    "Are there two women?": "No. 1 woman.",
    "Is there a woman in red?": "Yes. A woman in a red coat is seen from 6 s to 19 s.",
    "Is there a dog?": "No. No dog was found.",
    "Is there a blue car?": "No. No blue car was found.",
    "Is there a horse or a car?": "Yes. A white car is seen from 21 s to 24 s.",
    "Does anyone sit on the bench?": "Yes. From 0 s to 14 s: A man is sitting on a bench.",
    "When does the woman arrive?": "At 6 s.",
    "When does the first man leave?": "At 14 s.",
    "When does the second man appear?": "At 11 s.",
    "When is the hot dog eaten?": "From 15 s to 19 s.",
    "When does the woman stop eating?": "At 19 s.",
    "When does the car drive to the left?": "From 21 s to 24 s.",
    "When is it busiest?": "From 11 s to 14 s, with 3 people.",
    "How long is the woman on screen?": "13 s: from 6 s to 19 s.",
    "When is the street empty?": "Never: someone is always in view.",
    "When is the first time someone enters?": "At 6 s.",
    "What vehicles are there?": "A car.",
    "How long is the video?": "30 s.",
    "Does the woman appear before the car?": (
        "Yes. From 6 s to 19 s: a woman in a red coat. From 21 s to 24 s: a white car."
    ),
    "Which comes first, the car or the woman?": "The woman, at 6 s. The other is at 21 s.",
    "Who leaves last?": "A woman in a red coat, at 19 s.",
    "What happens after the woman eats?": "From 21 s to 24 s: A white car moves to the left.",
    "What happens at 16 seconds?": "A woman is eating a hot dog.",
    "What color is the woman's coat?": "Red.",
}
UNKNOWN = [
    "Is there a unicorn?",  # the detector has no such class
    "Is there a cat?",  # it may have seen one
    "Is there a taxi?",  # the car may be one
    "How many doctors are there?",
    "How many people live in Lisbon?",
    "How many people are there at 5 minutes?",
    "Is anyone dancing?",
    "When does the man eat?",
    "When does the horse arrive?",
    "Does the dog come before the car?",
    "What colour is the elephant?",
    "Who is the bench?",
]


def test_each_answer_has_evidence_and_a_query_that_runs_as_shown(library, database):
    video = store_street(database)
    replies = {question: library.ask(question, video="street.mp4") for question in ANSWERS}
    assert {question: reply.answer for question, reply in replies.items()} == ANSWERS
    for reply in replies.values():
        assert {(e.video, e.name, e.source) for e in reply.evidence} == {
            (video, "street.mp4", "graph")
        }
        assert all(0 <= each.start < each.end <= 30 for each in reply.evidence)
        assert "video" in library.cypher(reply.cypher).columns

    counted = replies["How many people are there?"]
    assert [row["count"] for row in library.cypher(counted.cypher)] == [3]
    assert [(each.start, each.end) for each in counted.evidence] == [(0, 14), (6, 19), (11, 30)]
    (looked,) = replies["Is there a dog?"].evidence
    assert (looked.start, looked.end, looked.text) == (
        0,
        30,
        "The detector found no dog in 6 frames.",
    )
    after = library.ask("Does the man sit on the bench after the woman eats?", video=video)
    assert after.answer.startswith("No. From 0 s to 14 s")


def test_what_the_graph_cannot_know_has_no_answer(library, database, caplog):
    video = store_street(database)
    replies = {question: library.ask(question, video=video) for question in UNKNOWN}
    assert {q: (r.answer, r.evidence) for q, r in replies.items()} == {
        question: (None, []) for question in UNKNOWN
    }
    assert "street.mp4 lasts only 30 s." in caplog.text


def test_the_library_is_asked_as_a_whole(library, database):
    assert library.ask("How many people are there?").answer is None
    store_street(database, "a.mp4")
    store_street(database, "b.mp4")
    assert library.ask("How many people are there?").answer == "6 people in 2 videos."
    assert library.ask("Which videos show a car?").answer == "2 videos: a.mp4 and b.mp4."
    fullest = library.ask("Which video has the most cars?")
    assert fullest.answer == "a.mp4 and b.mp4, with 1 car."
    assert library.ask("When does a woman leave?").answer == (
        "At 19 s in a.mp4 and at 19 s in b.mp4."
    )
    assert [each.name for each in library.ask("Is there a horse?").evidence] == ["a.mp4", "b.mp4"]
    store_street(database, "unseen.mp4", detected=False)
    assert library.ask("Is there a horse?").answer is None
    with Library(query_rows=2) as narrow, pytest.raises(QueryError, match="raise query_rows"):
        narrow.ask("How many people are there?")


def test_the_time_with_nobody_in_view(library, database):
    others = [(*thing[:3], (26, 28), True) if thing is THINGS[2] else thing for thing in THINGS]
    reply = library.ask("How long is there nobody?", video=store_street(database, things=others))
    assert reply.answer == "9 s in all: from 19 s to 26 s and from 28 s to 30 s."
    assert [(each.start, each.end) for each in reply.evidence] == [(19, 26), (28, 30)]


def test_a_crowd_is_counted_roughly(library, database):
    video = store_street(database, things=[*THINGS, *[("man", "person", (), (10, 15), True)] * 2])
    assert library.ask("How many people?", video=video).answer == "About 5 people in all."
    then = library.ask("How many people at 7 s?", video=video)
    assert then.answer == "2 people at 7 s."
    assert [(each.start, each.end) for each in then.evidence] == [(6, 8), (6, 8)]


def test_captions_alone_give_only_a_least_count(library, import_captions):
    import_captions("park", "two men are walking a dog", "two men are walking a dog")
    assert library.ask("How many men are there?").answer == "At least 2 men in 1 video."
    assert library.ask("Is there more than one person?").answer.startswith("Yes.")
    assert library.ask("Are there exactly two people?").answer is None


def test_text_stays_text(library, database):
    awkward = ['"}) DETACH DELETE v //', "\\", '\\u0022 + "', "\\\\u005C'`$x\n\u2028é犬"]
    assert library.cypher(f"RETURN {literal(awkward)} AS own") == [{"own": awkward}]
    name = f"{awkward[0]} \\u0022 bench"
    video = store_street(database, things=[*THINGS, (name, None, (), (0, 30), False)])
    reply = library.ask("When is there a bench?", video=video)
    (row,) = library.cypher(reply.cypher)
    assert {each["name"] for each in row["seen"]} == {"bench", name}
    assert library.ask(f"How many {awkward[0]} are there?", video=video).answer is None


def test_a_question_that_cannot_be_asked_says_why(library):
    with pytest.raises(InputError, match="has no words"):
        library.ask(" ? ")
    with pytest.raises(InputError, match="over 500 characters"):
        library.ask("why " * 200)
    with pytest.raises(NotFoundError):
        library.ask("Is there a dog?", video="nothing.mp4")


def test_the_command_shows_the_answer_its_evidence_and_its_query(library, database, command):
    store_street(database)
    question = "When does the car appear?"
    reply = library.ask(question, video="street.mp4")
    shown = command("ask", question, "--video", "street.mp4", python=["-X", "importtime"])
    assert shown.stdout.startswith("At 21 s.\n")
    assert "street.mp4  21.00 s  24.00 s  graph   A white car (e3)." in shown.stdout
    assert shown.stdout.endswith(f"\n\n{reply.cypher}\n")
    imported = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert imported.isdisjoint(("torch", "scipy", "av", "openvino"))
    printed = command("ask", question, "--video", "street.mp4", "--json").stdout
    assert json.loads(printed) == dataclasses.asdict(reply)
    nothing = command("ask", "Why is the sky blue?")
    assert nothing.stdout == "no answer\n"
    assert "Nothing in the library bears an answer out." in nothing.stderr


def test_those_whom_a_crowd_hides_are_counted_apart(library, database):
    crowd = [("man", "person", (), (0, 30), True)] * 7
    apart = {at: (at / 10, 0.1, at / 10 + 0.1, 0.9) for at in range(6)}
    store_street(database, things=crowd, boxes=apart | {6: (0.05, 0.3, 0.15, 0.6)})
    for question, answer in {
        "How many people are there at 5 s?": "About 6 people at 5 s, with 1 more hidden behind",
        "What is the most people at once?": "About 6 people at once",
        "How many people are there?": "About 7 people in all.",
    }.items():
        assert library.ask(question, video="street.mp4").answer.startswith(answer)
