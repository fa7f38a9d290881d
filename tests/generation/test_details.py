"""Counts, colours, clothes and places reach the words, through the real text models."""

from dataclasses import replace

import pytest

from reelgraph.generation.capitals import capitals, with_capitals
from reelgraph.generation.paragraph import write_paragraph
from reelgraph.generation.sentence import write_caption
from reelgraph.models.roles import Models
from reelgraph.scene.distinctions import with_distinctions
from reelgraph.scene.graph import Mention, Relation, SceneGraph
from reelgraph.scene.subgraph import Subgraph, SubgraphEntity, SubgraphEvent, SubgraphFrame
from reelgraph.scene.telling import told_part, with_words
from reelgraph.settings import Settings

BOX = (0.1, 0.1, 0.5, 0.9)
BOTH = ("caption", "detector")
MAN = Mention("man", wording="a man", sources=BOTH, kind="person", box=BOX)


@pytest.fixture
def models(shared_library):
    return shared_library._models


def found(name, *attributes, **more):
    return Mention(name, attributes, sources=("detector",), score=0.95, **more)


def frame(mentions, relations=(), entities=None):
    boxed = [mention for mention in mentions if mention.box]
    kinds, names = (*(m.kind for m in boxed),), (*(m.name for m in boxed),)
    graph = SceneGraph(tuple(mentions), tuple(relations))
    return SubgraphFrame(graph, entities or tuple(range(len(mentions))), 1, kinds, names)


def entities_of(frames):
    names = {p: m.name for f in frames for p, m in zip(f.entities, f.graph.mentions, strict=True)}
    plain = [SubgraphEntity(str(place), names[place], 2, 0.99, True) for place in sorted(names)]
    return with_distinctions(plain, frames)


def caption(models, k, *frames, pixels=None):
    subgraph = told_part(Subgraph(entities_of(frames), frames))
    text, spans = write_caption(subgraph, k, models.decoder, pixels)
    names = {entity.id: entity.name for entity in subgraph.entities}
    assert all(names[s.entity][:4] == text[s.start : s.end][:4] for s in spans)
    return text


def test_a_larger_k_says_more(models):
    chair = found("chair", kind="chair", box=BOX)
    dog = Mention("dog", ("brown",), "a dog", sources=BOTH, kind="dog", box=BOX)
    feeding = frame(
        [MAN, dog, found("shirt", "red"), found("kitchen"), chair, chair],
        [Relation(0, "feed", 1, wording="feeding"), Relation(0, "wear", 2)],
    )
    cat = frame([Mention("cat", wording="a cat", remark="sleeping")], entities=(6,))
    assert caption(models, 3, feeding, feeding, cat) == "A man is feeding a dog."
    first = "A man in a red shirt is feeding a brown dog in a kitchen."
    last = "There are also two chairs."
    assert caption(models, 8, feeding, feeding, cat) == f"{first} A cat is sleeping. {last}"

    def no_cat(texts):
        return [[0.05 if "cat" in text else 0.12] for text in texts]

    assert caption(models, 8, feeding, feeding, cat, pixels=no_cat) == f"{first} {last}"


@pytest.mark.parametrize(
    ("wording", "told"),
    [
        ("children", "Two children are dancing."),
        ("the children", "Two children are dancing."),
        ("three children", "Three children are dancing."),
        ("a group of children", "A group of children are dancing."),
    ],
)
def test_a_bare_plural_is_counted_by_its_boxes(models, wording, told):
    child = replace(MAN, name="child", wording="")
    dancing = frame(
        [
            replace(child, wording=wording, remark="dancing"),
            child,
            found("person", kind="person", box=BOX),
        ]
    )
    assert caption(models, 3, dancing) == told


def test_a_game_is_told_as_one(models):
    shooting = frame([replace(MAN, remark="shooting"), found("video game")])
    assert caption(models, 3, shooting) == "A man is shooting in a video game."


def test_nothing_has_the_before_it_is_introduced_unless_all_know_it(models):
    kite = frame(
        [Mention("kite", wording="the kite"), Mention("sky", wording="the sky")],
        [Relation(0, "fly in", 1, wording="flying in")],
    )
    assert caption(models, 3, kite) == "A kite is flying in the sky."


def story(models, *doings):
    """Each doing is a man's number, his shirt's colour and his verb."""
    frames = [
        frame(
            [replace(MAN, remark=verb), found("shirt", colour)],
            [Relation(0, "wear", 1)],
            (2 * man, 2 * man + 1),
        )
        for man, colour, verb in doings
    ]
    events = [
        SubgraphEvent(at, at + 1, 0.8, own.entities[0], None, verb, 0, (with_words(own),))
        for at, (own, (_, _, verb)) in enumerate(zip(frames, doings, strict=True))
    ]
    return write_paragraph(events, entities_of(frames), models.decoder, models.narrator).text


def test_a_paragraph_tells_two_men_apart_by_their_clothes():
    """In float32, since rounding to 8 bits tips the last verb's tense on some processors."""
    models = Models(Settings.load(backend="transformers", device="cpu"))
    assert story(models, (0, "red", "singing"), (1, "blue", "dancing"), (0, "red", "waving")) == (
        "A man in a red shirt is singing. Then another man in a blue shirt dances. "
        "Finally, the man in the red shirt waves."
    )


def test_men_whom_nothing_tells_apart_are_not_said_to_be_two(models):
    told = story(models, (0, "red", "singing"), (1, "red", "singing"), (1, "red", "waving"))
    assert (told.count("sing"), told.count("wav"), "another" in told) == (1, 1, False)


def test_names_get_their_capitals_back_and_headings_do_not():
    names = capitals(
        ["A NASA logo on a TV.", "Minecraft on a sign, Names For Stuff, in Minecraft."]
    )
    assert with_capitals("A nasa tv shows names for minecraft.", names) == (
        "A NASA TV shows names for Minecraft."
    )
