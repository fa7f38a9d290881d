from dataclasses import replace

import pytest

from reelgraph.results import Passage
from reelgraph.search.phrases import Phrase


def passage(text, start=0):
    unknown = dict.fromkeys(["language", "confidence", "box"])
    return Passage(id=text, source="speech", start=start, end=start + 2, text=text, **unknown)


def score(query, text, meaning=0.3):
    return Phrase(query, {"dog", "paint"}).fit(passage(text), [], [], meaning).score


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("xr2000", "Order the XR-2000 now."),
        ("XR 2000", "Order the XR2000 now."),
        ("4500 euros", "It costs 4,500 euros."),
        ("twelve monkeys", "We saw 12 monkeys."),
        ("cafe muller", "Im Café Müller."),
        ('"to be or not to be"', "To be, or not to be: that is the question."),
        ("err_conn_reset", "It says ERR_CONN_RESET again"),
        ("limit screw", "Two limit screws stop the chain."),
        ("核融合", "太陽は核融合で輝く"),
        ("C++", "It is written in C++."),
    ],
)
def test_another_spelling_of_a_phrase_is_exact(query, text):
    assert score(query, text) >= 0.999


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("XR-2001", "Order the XR-2000 now."),
        ("order the XR-2001 now", "Order the XR-2000 now."),
        ("3.14", "Pi is 3.14159."),
        ("painting", "He is pointing."),
        ("station", "An infestation."),
        ("C++", "It is written in C."),
    ],
)
def test_what_only_looks_alike_is_no_match(query, text):
    assert score(query, text) < 0.5


def test_typed_comes_before_respelt_before_misheard_before_meant():
    texts = ["The old boathouse", "the old boathouses", "the old bow house", "a shed for boats"]
    scores = [score("the old boathouse", text, 0.72) for text in texts]
    assert scores == sorted({*scores}, reverse=True)
    assert scores[-1] > 0.5
    assert score("Okonkwo", "Thanks to Okonkwa.") > 0.75
    assert score("a dog", "I have a dog.") == 0.8


def test_a_scrap_of_text_must_mean_more_than_a_sentence():
    assert score("waterfall", "vodafone", 0.65) < 0.5 < score("Wasserfall", "waterfall", 0.95)
    assert score("waterfall", "The river drops over a cliff.", 0.65) > 0.5


def test_a_phrase_runs_on_into_a_neighbour_that_is_near_and_needed():
    first, second = passage("Not being able to use your"), passage("computer is frustrating.", 2)

    def found(query, after):
        fit = Phrase(query, ()).fit(first, [], [after], 0)
        return fit.passages if fit.score > 0.99 else []

    assert found("use your computer", second) == [first, second]
    assert found("able to use", second) == [first]
    assert found("is frustrating", second) == []
    assert found("use your computer", passage(second.text, 60)) == []


@pytest.mark.parametrize(
    ("query", "found"), [("sushi", False), ("food with no rice", False), ("cheap local food", True)]
)
def test_text_on_screen_must_be_closer_in_meaning_to_a_short_or_negative_query(query, found):
    said = passage("This is a very popular dish")
    phrase = Phrase(query, set())
    assert phrase.fit(said, [], [], 0.55).score > 0.5
    assert (phrase.fit(replace(said, source="screen"), [], [], 0.55).score > 0.5) == found
