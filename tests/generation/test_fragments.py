import pytest

from reelgraph.generation.brief import Brief, BriefEntity
from reelgraph.generation.fragments import with_verb


def mended(marked):
    """Brackets mark the brief's entities."""
    wordings = [part.partition("]")[0] for part in marked.split("[")[1:]]
    brief = Brief(tuple(BriefEntity(at, text) for at, text in enumerate(wordings)), ())
    return with_verb(plain(marked), brief)


def plain(marked):
    return marked.replace("[", "").replace("]", "").capitalize()


@pytest.mark.parametrize(
    ("fragment", "sentence"),
    [
        ("[a car].", "There is a car."),
        ("[a bicycle] and [a street].", "There is a bicycle and a street."),
        ("[two dogs] behind [a parked car].", "There are two dogs behind a parked car."),
        ("[a group of people] in [a park].", "There is a group of people in a park."),
        ("[a man] riding [a horse].", "There is a man riding a horse."),
        ("[the man] riding [a horse].", "The man is riding a horse."),
        ("[a pot] being heated.", "There is a pot being heated."),
        ("[the kids] on [the raft].", "The kids are on the raft."),
        ("[the man] next to [a door].", "The man is next to a door."),
        ("[the kitchen] with [a sink].", "There is the kitchen with a sink."),
    ],
)
def test_a_fragment_gets_a_verb_in_its_subjects_number(fragment, sentence):
    assert mended(fragment) == sentence


@pytest.mark.parametrize(
    "sentence",
    [
        "[a man] is in [a car].",
        "[a man] wears [a hat].",
        "[two dogs] play in [a park].",
        "[a room] has [a sink].",
        "[a woman] vlogs in [a room].",
    ],
)
def test_a_sentence_with_a_finite_verb_stays(sentence):
    assert mended(sentence) == plain(sentence)


def test_events_are_sentences_and_a_paragraph_prefers_what_happens(library, import_captions):
    import_captions("still", "a lighthouse")
    assert [event.sentence for event in library.events("still")] == ["There is a lighthouse."]
    assert library.caption("still", paragraph=True).text == "There is a lighthouse."
    import_captions("busy", "a lighthouse", "a dog is running on a beach")
    assert library.caption("busy", paragraph=True).text == "A dog is running on a beach."
