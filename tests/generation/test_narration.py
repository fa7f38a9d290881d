import pytest

from reelgraph.generation.narration import Line, is_faithful, narrate, respelt
from reelgraph.generation.story import MOST_EVENTS, main_events
from reelgraph.scene.subgraph import SubgraphEntity, SubgraphEvent

DOOR = Line("then", "[the man] is opening a door", "and", "[the man] is closing [the door]")


def test_the_narrator_links_clauses_and_keeps_rare_words(shared_library):
    lines = [
        DOOR,
        Line("", "[the woman] is tuning a harpsichord"),
        Line("meanwhile", "two dogs are running on a beach"),
    ]
    assert narrate(lines, shared_library._models.narrator) == [
        "Then he opens a door and closes it.",
        "She is tuning a harpsichord.",
        "Meanwhile, two dogs are running on a beach.",
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "Then he opens a red door and closes it.",
        "Then he opens a door.",
        "Then she opens a door and closes it.",
        "Then [he] opens a door and closes it.",
    ],
)
def test_a_sentence_that_adds_drops_or_guesses_is_refused(sentence):
    assert is_faithful("Then he opens a door and closes it.", DOOR)
    assert not is_faithful(sentence, DOOR)


def test_a_verb_that_the_narrator_inflected_is_spelt_as_english_does():
    line = Line("then", "[the man] is tidying a dslr mtl", "and", "[the man] is juggling")
    wrong = "Then he tidys a dslr mtl and juggls, washs, plays, crawls or wav."
    right = "Then he tidies a dslr mtl and juggles, washes, plays, crawls or wave."
    assert respelt(wrong, line) == right


@pytest.mark.parametrize(
    "forms", ["staring stars stares", "typing typs types", "pressing presss presses",
              "vaping vaps vapes", "leaving leavs leaves", "tying tys ties"]
)  # fmt: skip
def test_a_respelt_verb_is_the_lines_own(forms):
    given, wrong, right = forms.split()
    line = Line("then", f"[the man] is {given}")
    assert respelt(f"Then he {wrong}.", line) == f"Then he {right}."
    assert respelt(f"Then he {right}.", line) == f"Then he {right}."
    assert is_faithful(f"Then he {right}.", line)


ENTITIES = [SubgraphEntity("", name, 1) for name in ("man", "horse")]


def event(start, end, predicate, target=None, chapter=0, confidence=0.8):
    return SubgraphEvent(start, end, confidence, 0, target, predicate, chapter, ())


def told(*events):
    return [[each.predicate for each in own] for own in main_events(events, ENTITIES)]


def test_an_action_is_told_once_and_a_minor_one_not_at_all():
    assert told(
        event(0, 30, "ride", 1),
        event(30, 30.2, "blink", confidence=0.1),
        event(31, 40, "feed", 1),
        event(40, 50, "ride", 1),
        event(50, 60, "ride", 1, chapter=1),
        event(60, 70, "wave", chapter=2),
    ) == [["ride", "feed"], ["wave"]]


def test_a_crowded_chapter_keeps_its_longest_events_in_order():
    verbs = "run jump sit eat read sing cook swim".split()
    events = [event(10 * at, 10 * at + 2 + at, verb) for at, verb in enumerate(verbs)]
    assert told(*events) == [verbs[-MOST_EVENTS:]]
