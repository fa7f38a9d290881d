"""What a query can ask for beyond things, and how a search is narrowed."""

import json

import pytest

from reelgraph import InputError, NotFoundError, SettingsError
from tests.operations.test_search import names


@pytest.fixture
def add(library, tmp_path):
    """Import many videos at once. Their frames are ten seconds apart."""

    def run(videos):
        rows = [
            {"video": name, "time": 10 * at, "caption": caption}
            for name, captions in videos.items()
            for at, caption in enumerate([captions] if isinstance(captions, str) else captions)
        ]
        (tmp_path / "many.jsonl").write_text("\n".join(map(json.dumps, rows)))
        assert {each.status for each in library.import_captions(tmp_path / "many.jsonl")} == {
            "ingested"
        }

    return run


def test_one_word_in_any_form_or_language(library, add):
    add(
        {
            "kids": "a boy and a girl are playing in a park",
            "man": "a man is sitting at a desk",
            "bride": "a bride is holding flowers",
            "poodle": "a poodle is lying on a pillow",
            "beast": "an animal is standing in a field",
            "dance": "a woman is dancing on a stage",
        }
    )
    for query, found in {
        "children": {"kids"},
        "a bride": {"bride"},
        "pillows": {"poodle"},
        "cushion": {"poodle"},
        "dgo": {"poodle"},
        "animal": {"poodle", "beast"},
        "dancing": {"dance"},
        "ein Mann sitzt an einem Schreibtisch": {"man"},
        "une femme danse sur une scène": {"dance"},
    }.items():
        assert {*names(library.search(query))} == found, query


def test_counts_and_absence(library, add):
    add(
        {
            "one": "a dog is running on a beach",
            "two": "two dogs are running on a beach",
            "three": "three dogs are running on a beach",
            "busy": "people are walking down a street",
            "lone": "a woman is crossing a street",
            "quiet": "a red car is parked on a street",
            "said": "a street with no people",
        }
    )
    for number in ("one", "two", "three"):
        assert names(library.search(f"{number} dog{'s' * (number != 'one')}"))[0] == number
    for query in ("street with no people", "an empty street", "a street without anyone"):
        assert {*names(library.search(query))} == {"quiet", "said"}, query
    assert "quiet" not in names(library.search("a street without vehicles"))
    assert library.search("a car that is not red") == []
    assert {*names(library.search("no people"))} == {"one", "two", "three", "quiet", "said"}
    assert "said" not in names(library.search("people"))


def test_order(library, add):
    sits, drinks, walks = (
        f"a man is {it}" for it in ("sitting down on a chair", "drinking from a cup", "walking")
    )
    add(
        {
            "sits first": [walks, sits, drinks],
            "drinks first": [drinks, sits, walks],
            "sits": [sits, sits],
        }
    )
    (moment,) = library.search("sits down, then drinks")
    assert (moment.name, moment.start, moment.end) == ("sits first", 5, 20)
    assert [frame.caption for frame in moment.evidence.frames] == [sits, drinks]
    assert names(library.search("a man sits down after drinking")) == ["drinks first"]


def test_a_caption_word_for_word_leads_to_its_frame(library, add):
    caption = "A man is looking at something before he leaves."
    add(
        {
            "plain": ["a bus on a street", caption],
            "rival": ["a man is looking at something red"] * 5,
        }
    )
    first = library.search(caption.lower())[0]
    assert (first.name, first.evidence.frames[0].caption) == ("plain", caption)
    assert first.score > 0.99


def test_a_filter_applies_before_the_limit(library, add):
    """The others' frames are more than an index is asked for, and each fits better."""
    add({f"other {at}": ["a dog"] * 250 for at in range(2)})
    add({f"rare {at}": "a wet puppy is sitting in a box" for at in range(3)})
    library.tag_many([f"rare {at}" for at in range(3)], "rare")
    for query in ("a dog", "ein Hund"):
        found = library.search(query, tag="rare", limit=3, min_score=0)
        assert sorted(names(found)) == ["rare 0", "rare 1", "rare 2"]
    assert library.search("a dog", tag="rare", video="other 0") == []
    assert library.search("a dog", tag="unused") == library.search("a dog", until="1999") == []
    assert len(library.search("a dog", since="2000-01")) == 5


def test_more_like_a_moment(library, add):
    add({"a@b": ["a bus on a street", "a cat on a sofa"], "cat": "a cat is lying on a sofa"})
    for like in ("a@b@10", "a@b@0:09.5", "a@b @ 10s"):
        assert names(library.search(like=like)) == ["cat"]
    for like, error, message in [
        ("cat@soon", SettingsError, "VIDEO@TIME"),
        ("a@b@99", InputError, "ends at 10.00 s"),
        ("missing@1", NotFoundError, "missing"),
    ]:
        with pytest.raises(error, match=message):
            library.search(like=like)
    with pytest.raises(SettingsError, match="choose any of picture, speech and screen"):
        library.search("a cat", in_="sound")
    with pytest.raises(SettingsError, match="Only a text"):
        library.search(like="cat@0", in_="speech")
