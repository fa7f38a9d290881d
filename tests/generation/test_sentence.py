"""From captions through the real parser and decoder, with no database."""

import pytest

from reelgraph.generation.brief import Brief, BriefEntity, linearise, whole_brief
from reelgraph.generation.decoding import decode
from reelgraph.generation.planning import focused_briefs, merged_brief
from reelgraph.generation.sentence import write_caption
from reelgraph.ingest.captions.parser import parse_captions
from reelgraph.models.roles import Models
from reelgraph.scene.consolidation import consolidate
from reelgraph.scene.embedding import phrases
from reelgraph.settings import Settings
from training.graph_attention import adjacency
from training.subgraphs import top_subgraph


@pytest.fixture(scope="module")
def models():
    return Models(Settings.load())


@pytest.fixture
def subgraph(models):
    def make(*captions):
        graphs = [parse.graph for parse in parse_captions(captions, models.parser)]
        video = consolidate(graphs, models.encoder.encode(phrases(graphs)), 0.7)
        return top_subgraph(graphs, video, 3)

    return make


@pytest.mark.parametrize(
    "sentence",
    [
        "A dog is chasing a small boy.",
        "A boy is chasing a small dog.",
        "Two wrestlers are fighting in a wrestling ring.",
        "A man and a woman are eating at a table.",
        "A woman is cutting onions on a cutting board.",
        "A group of people are dancing.",
    ],
)
def test_a_sentence_survives_the_round_trip(models, subgraph, sentence):
    (frame,) = subgraph(sentence).frames
    assert decode([whole_brief(frame)], models.decoder) == [sentence]


def test_a_bare_plural_is_told_once(models):
    brief = Brief((BriefEntity(0, "cars"),), ())
    assert decode([brief], models.decoder) == ["There are cars."]


def test_the_text_that_the_shipped_decoder_was_trained_on(subgraph):
    merged = subgraph(*["a man riding a horse on a beach"] * 2, *["a person riding a horse"] * 2)
    assert linearise(merged_brief(merged)) == "3: a man | riding | a horse; 2: man | on | a beach"


def test_entities_of_different_shots_are_never_in_one_brief(subgraph):
    both = subgraph("a man sitting on a couch", "a man swimming in the water")
    for brief in [*focused_briefs(both), merged_brief(both)]:
        assert not {"couch", "water"} <= {*brief.words()}


def test_a_brief_keeps_its_verb_and_what_completes_an_entity(subgraph):
    briefs = focused_briefs(subgraph("a man holding a picture of a boat in a garden"))
    assert all({"holding", "boat"} <= {*brief.words()} for brief in briefs)
    assert {"garden" in brief.words() for brief in briefs} == {True, False}


def test_a_colour_is_left_out_unless_it_is_all_that_is_said(subgraph):
    briefs = focused_briefs(subgraph("a red car in front of a white background"))
    assert {"red" in brief.words() for brief in briefs} == {True, False}
    assert all("white" in brief.words() for brief in briefs)


def test_a_sentence_is_chosen_before_a_fragment_that_fits_as_well(models, subgraph):
    text, _ = write_caption(subgraph("a cat on a couch", "a dog chasing a ball"), 3, models.decoder)
    assert text == "A dog is chasing a ball."


def test_a_baby_is_never_told_as_a_man(subgraph):
    both = subgraph("a man is walking", "a man is talking", "a bird is feeding her baby")
    assert {"man", "baby"} <= {entity.name for entity in both.entities}


@pytest.mark.parametrize("seen", ["guitar", "violin"])
def test_the_pixels_settle_what_the_frames_dispute(models, subgraph, seen):
    disputed = subgraph("a man is playing a guitar", "a man is playing a violin")
    text, _ = write_caption(
        disputed, 3, models.decoder, lambda all: [[0.1 * (seen in s)] for s in all]
    )
    assert text == f"A man is playing a {seen}."


def test_graph_attention_follows_edges_and_the_global_node():
    tokens = "▁a ▁man ▁| ▁in ▁| ▁hat ; ▁man ▁| ▁on ▁| ▁bus </s> <pad>".split()
    sees = adjacency(tokens)
    visible = [{tokens[at] for at in row.nonzero()[:, 0]} - {"▁|", ";"} for row in sees]
    assert visible[1] == {"▁a", "▁man", "▁in", "▁on", "</s>"}
    assert visible[5] == {"▁in", "▁hat", "</s>"}
    assert visible[12] == {*tokens[:-1]} - {"▁|", ";"}


def test_two_who_do_one_thing_are_told_together(subgraph):
    briefs = focused_briefs(subgraph("a man and a woman are talking in front of a wall"))
    assert all({"man", "woman"} <= {*brief.words()} for brief in briefs)


def test_a_thing_with_itself_is_told_once(subgraph):
    briefs = focused_briefs(subgraph("a yellow box with a black box"))
    assert {linearise(brief) for brief in briefs} == {"a yellow box", "a box"}


def test_a_captioners_guess_is_not_told(subgraph):
    briefs = focused_briefs(subgraph("people are gathered in a park, possibly for a picnic"))
    assert {linearise(brief) for brief in briefs} == {"people | gathered in | a park"}


def test_the_second_of_a_list_is_never_told_without_the_first(subgraph):
    briefs = focused_briefs(subgraph("a man in a suit and tie is talking"))
    assert {("suit" in b.words(), "tie" in b.words()) for b in briefs} == {
        (False, False), (True, False), (True, True),
    }  # fmt: skip
