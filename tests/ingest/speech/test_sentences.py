import re

from hypothesis import given
from hypothesis import strategies as st

from reelgraph.ingest.speech.sentences import spoken_passages
from reelgraph.models.transcripts import Transcript, Word


def timed(text, start=0, language="en"):
    """Two words a second."""
    pieces = enumerate(re.findall(r" ?\w+|\S", f" {text}"))
    return Transcript(
        language, [Word(start + at / 2, start + at / 2 + 0.5, w, 0.9) for at, w in pieces]
    )


def texts(*transcripts):
    return [passage.text for passage in spoken_passages(transcripts, 1000)]


def test_a_sentence_ends_at_no_abbreviation_and_at_no_windows_end():
    assert texts(timed("Dr. Webb paid 3.50 for it. Did"), timed("he? Yes.", 6)) == [
        "Dr. Webb paid 3.50 for it.",
        "Did he?",
        "Yes.",
    ]


def test_a_long_pause_or_another_language_ends_one():
    assert texts(timed("and so"), timed("we left", 9), timed("und so", 10, "de")) == [
        "and so",
        "we left",
        "und so",
    ]


@given(st.lists(st.sampled_from(["so", "we,", "Left.", "and", "Mr.", "why?"]), max_size=200))
def test_no_word_is_lost_and_no_passage_is_long(words):
    passages = [*spoken_passages([timed(" ".join(words))], 1000)]
    assert " ".join(passage.text for passage in passages) == " ".join(words)
    assert all(0 < passage.end - passage.start <= 15 for passage in passages)
