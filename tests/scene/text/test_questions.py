"""How questions are read: their form, their things and their time."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelgraph.scene.text.clauses import Clause, Thing
from reelgraph.scene.text.questions import Form, read_question
from reelgraph.scene.text.remarks import read_remark
from reelgraph.scene.text.sights import is_visible, plain_question, premises

MAN, DOG, ANYTHING = Thing("man"), Thing("dog"), Thing("thing")


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("at 12s", 12, 12),
        ("at the twenty-five second mark", 25, 25),
        ("at 1:05", 65, 65),
        ("at 1 minute 20 seconds", 80, 80),
        ("12.5 seconds into the video", 12.5, 12.5),
        ("between 1 and 2 minutes", 60, 120),
        ("from 0:10 to 0:20", 10, 20),
        ("in the first minute", 0, 60),
        ("during the last ten seconds", 190, 200),
        ("in the second half of the clip", 100, 200),
        ("after half a minute", 30, 200),
        ("at the very end", 200, 200),
    ],
)
def test_a_time_may_stand_before_or_after(words, start, end):
    for question in (f"How many dogs are there {words}?", f"{words}, how many dogs can you see"):
        reading = read_question(question)
        assert (reading.form, reading.clauses) == (Form.COUNT, (Clause(DOG),))
        assert (reading.period.start.within(200), reading.period.end.within(200)) == (start, end)


@pytest.mark.parametrize(
    ("form", "questions"),
    {
        Form.COUNT: "how many dogs|Number of dogs?|Could you tell me how many dogs there are"
        "|What’s the total number of different dogs in this clip?",  # noqa: RUF001
        Form.MOST_AT_ONCE: "How many dogs are visible at the same time?|the most dogs at once",
        Form.WHETHER: "Any dogs?|Can you see a dog?|Does the video show a dog?"
        "|Tell me if there is a dog|Was a dog ever on screen?",
        Form.WHEN: "When is the dog visible?|At what point can we see the dog?",
        Form.HOW_LONG: "For how many seconds is the dog in view?",
        Form.VIDEOS: "Which of my videos have a dog in them?|In which clips is there a dog?",
    }.items(),
)
def test_wordings_of_one_question(form, questions):
    for reading in map(read_question, questions.split("|")):
        assert (reading.form, reading.clauses) == (form, (Clause(DOG),))


@pytest.mark.parametrize(
    ("question", "clause"),
    {
        "Does the dog chase the man?": Clause(DOG, "chase", None, (MAN,)),
        "Was the dog fed?": Clause(ANYTHING, "feed", None, (DOG,)),
        "Is the dog black?": Clause(Thing("dog", ("black",))),
        "How many traffic lights are there?": Clause(Thing("traffic light")),
        "When did the man start to run?": Clause(MAN, "run", phase="start"),
        "When does the last man in a gray coat sit down?": Clause(
            Thing("man", (), Thing("coat", ("grey",)), -1), "sit", "down"
        ),
    }.items(),
)
def test_things_and_verbs_are_told_apart(question, clause):
    assert read_question(question).clauses == (clause,)


@pytest.mark.parametrize(
    "question",
    [
        "How many people are not wearing hats?",
        "How many dogs bark while the man sleeps?",
        "Is there a man without a hat?",
        "Wie viele Hunde sind zu sehen?",
    ],
)
def test_a_question_is_not_half_understood(question):
    assert read_question(question).form is Form.OTHER


def test_what_a_question_takes_for_granted():
    plain = plain_question("What is the dog's owner holding at 5 s in the video?")
    assert (is_visible(plain), premises(plain)) == (True, [DOG, Thing("owner")])
    for question in ("Why is he sad?", "What is the man's name?", "How old is she?", "Who is he?"):
        assert not is_visible(plain_question(question))


WORDS = """how many when is are does the a first last man dogs red in at 5 s 1:30 before after or
and who what not start to sitting 's , left wearing say about colour of more than his do videos"""


@given(st.text(max_size=40) | st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join))
def test_any_text_can_be_read(text):
    for opening in ("", "how many ", "when does ", "is ", "who ", "what colour is "):
        reading = read_question(opening + text)
        assert len(reading.clauses) == len(reading.wordings)
        assert all(thing.name for thing in premises(plain_question(opening + text)))
        assert not (remark := read_remark(opening + text)) or remark.sources
