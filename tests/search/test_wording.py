import pytest

from reelgraph.generation.agreement import shipped_rarity
from reelgraph.search.spelling import corrected, is_english
from reelgraph.search.wording import absences, is_shot, steps, with_clothes


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("sits down, then drinks", ["a person sits down", "a person drinks"]),
        ("a man sits down and then drinks", ["a man sits down", "a man drinks"]),
        ("a man drinks after sitting down", ["a man sitting down", "a man drinks"]),
        ("after opening a door, a woman sits", ["a woman opening a door", "a woman sits"]),
        ("a boy eats before he runs", ["a boy eats", "a boy runs"]),
        ("two women talk, then they leave", ["two women talk", "two women leave"]),
        ("first a cat then a dog then a bird", ["a cat", "a dog", "a bird"]),
        ("mountains, then a train", ["mountains", "a train"]),
        ("a dog runs after a ball", ["a dog runs after a ball"]),
        ("a cat followed by a dog", ["a cat followed by a dog"]),
        ("a \\1 sits, then he runs", ["a \\1 sits", "a \\1 runs"]),
        ("then", ["then"]),
    ],
)
def test_steps(text, parts):
    assert steps(text) == parts


@pytest.mark.parametrize(
    ("text", "shown", "things", "colours"),
    [
        ("street with no people", "street", ["people"], []),
        ("an empty street", "an empty street", ["people"], []),
        ("an empty glass", "an empty glass", [], []),
        ("a car with nobody around", "a car", ["people"], []),
        ("there is no one on the beach", "the beach", ["people"], []),
        ("a dog without a leash in a park", "a dog in a park", ["leash"], []),
        ("a kitchen with no men or women", "a kitchen", ["men", "women"], []),
        ("a road with no cars on it at night", "a road at night", ["cars"], []),
        ("a man not wearing a helmet", "a man", ["helmet"], []),
        ("a car that is not red", "a car", [], ["red"]),
        ("a no parking sign", "a no parking sign", [], []),
        ("no people", "", ["people"], []),
    ],
)
def test_absences(text, shown, things, colours):
    assert absences(text) == (shown, things, colours)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("dgo", "dog"),
        ("a wman is cookng", "a woman is cooking"),
        ("bycicle", "bicycle"),
        ("Chidren", "children"),
        *((text, text) for text in ("gato", "Hund", "a cake for Marko", "XR-2000", "selfie")),
    ],
)
def test_typos_are_mended_and_other_words_left(typed, meant):
    assert corrected(typed, shipped_rarity()) == meant


def test_english_is_told_from_other_languages():
    assert is_english("2 men talk about minecraft")
    assert not any(map(is_english, ("ein Hund läuft", "un chien qui court", "犬")))


def test_a_colour_alone_is_what_someone_wears():
    assert with_clothes("a woman in black is singing") == "a woman in black clothes is singing"
    for text in ("a woman in black shoes", "a car in red", "a man in black and white"):
        assert with_clothes(text) == text


def test_a_kind_of_shot_is_told_from_a_thing_in_one():
    assert all(map(is_shot, ["close-up", "a close up shot", "from above", "aerial view"]))
    assert not any(map(is_shot, ["drone", "a close-up of a cat", "cars from above"]))
