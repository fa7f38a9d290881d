import pytest

from reelgraph.generation.brief import linearise, whole_brief
from reelgraph.ingest.captions.parser import parse_captions, parser_outputs
from reelgraph.models.roles import Models
from reelgraph.scene.graph import Mention, SceneGraph
from reelgraph.scene.subgraph import SubgraphFrame
from reelgraph.settings import Settings


@pytest.fixture(scope="module")
def parse():
    model = Models(Settings.load()).parser
    return lambda *captions: parse_captions(captions, model)


def triples(graph):
    names = [mention.name for mention in graph.mentions]
    return {(names[r.subject], r.predicate, names[r.object]) for r in graph.relations}


def test_a_caption_becomes_its_graph(parse):
    (parsed,) = parse("A woman is holding a red umbrella.")
    assert parsed.malformed == 0
    assert parsed.graph.mentions == (
        Mention("woman", (), "a woman"),
        Mention("umbrella", ("red",), "a red umbrella"),
    )
    assert triples(parsed.graph) == {("woman", "hold", "umbrella")}


def test_two_men_are_two_mentions(parse):
    (parsed,) = parse("A man in a red shirt is talking to a man in a blue jacket.")
    assert [mention.name for mention in parsed.graph.mentions].count("man") == 2


def test_sentences_of_a_caption_share_their_mentions(parse):
    (parsed,) = parse("A dog is on a couch. The dog is holding a ball.")
    assert [mention.name for mention in parsed.graph.mentions] == ["dog", "couch", "ball"]


def test_odd_captions_do_not_derail_their_neighbours(parse, caplog):
    empty, dots, _, long, cat = parse(
        "", "...", "一只猫", "A dog on a bed. " * 999, "a cat on a mat"
    )
    assert empty.graph == dots.graph == SceneGraph()
    assert ("dog", "on", "bed") in triples(long.graph)
    assert "parsed only up to character 2000" in caplog.text
    assert triples(cat.graph) == {("cat", "on", "mat")}


@pytest.mark.parametrize(
    "talk", ["A close-up of", "An image showing", "The image shows", "A blurry photo of"]
)
def test_camera_talk_is_no_entity(parse, talk):
    assert parse(f"{talk} a cat on a mat.") == parse("A cat on a mat.")


def test_a_long_caption_loses_no_noun(parse):
    (parsed,) = parse(
        "A falconer in a tweed waistcoat is releasing a kestrel from his gauntlet beside a stone "
        "wall, while three children with balloons watch from a wagon under an oak."
    )
    names = {mention.name.split()[-1] for mention in parsed.graph.mentions}
    assert names >= set("falconer waistcoat kestrel gauntlet wall children wagon oak".split())
    # It reads "balloons watch" as a compound, so that noun is kept only as an attribute.
    assert any("balloon" in text for m in parsed.graph.mentions for text in (m.name, *m.attributes))


def test_a_parse_is_the_same_alone_and_beside_a_longer_caption():
    """Its graph takes more tokens than the caption has letters."""
    short, long = "2 red, wet, old cats, dogs on tan mats", "A man in a red shirt " * 6
    alone, beside = (
        parser_outputs(captions, Models(Settings.load()).parser)[short]
        for captions in ([short], [short, long])
    )
    assert alone == beside
    assert alone.endswith(")")


@pytest.mark.parametrize(
    ("caption", "told"),
    [
        (
            "a man is putting things something on a shelf",
            "a man | putting things something on | a shelf",
        ),
        ("a woman is making something", "a woman | making something"),
        ('a screen with white text that reads "Names for Stuff"', "a screen | with | white text"),
        ("a logo with the words ugly rubber on it", "a logo"),
        ('a sign that says "Open" above a door', "a sign | above | a door"),
        ("two men are speaking, possibly about a car", "two men | talking"),
        ("a woman is reading a book", "a woman | reading | a book"),
        ("a cow walks down a road, a man is waving", "a cow | walks down | a road; a man | waving"),
        (
            "a man is holding a glass of wine and a bottle",
            "a man | holding | a glass; glass | of | wine; man | holding | a bottle",
        ),
    ],
)
def test_only_things_become_mentions_and_each_clause_keeps_its_own(shared_library, caption, told):
    (parse,) = parse_captions([caption], shared_library._models.parser)
    places = tuple(range(len(parse.graph.mentions)))
    assert linearise(whole_brief(SubgraphFrame(parse.graph, places))) == told
    assert all(mention.wording for mention in parse.graph.mentions)
