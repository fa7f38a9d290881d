import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelgraph.scene.graph import Mention, Relation, SceneGraph
from reelgraph.scene.text.factual import Parse, instance_labels, read_factual

RIDER = SceneGraph((Mention("man"), Mention("horse", ("brown",))), (Relation(0, "ride", 1),))


@pytest.mark.parametrize(
    "text",
    [
        "( man , ride , horse ) , ( horse , is , brown )",
        "( man, ride, horse), ( horse, is, brown)",
        "(Man,v:ride,Horse)(horse,brown)",
        "( man , pv:ride , horse ) , ( horse , is , brown ) , ( man , ride , horse )",
    ],
)
def test_spellings_of_one_graph(text):
    assert read_factual(text) == Parse(RIDER)


@pytest.mark.parametrize("text", ["( man , watch , man:1 )", "( man , watch , man )"])
def test_two_entities_of_one_name_are_two_mentions(text):
    graph = read_factual(text).graph
    assert graph == SceneGraph((Mention("man"), Mention("man")), (Relation(0, "watch", 1),))


def test_a_time_of_day_is_not_a_numbered_entity():
    assert read_factual("( clock , show , 3:17 )").graph.mentions[1].name == "3:17"


def test_malformed_pieces_are_counted_and_the_rest_kept():
    text = "( man , ride , horse ) junk ( , on , ) , ( horse , is , brown ) , ( dog , on"
    assert read_factual(text) == Parse(RIDER, malformed=3)


@pytest.mark.parametrize("text", ["", "a man rides", "()"])
def test_output_with_no_graph_is_malformed(text):
    assert read_factual(text) == Parse(SceneGraph(), malformed=1)


def test_instance_labels():
    assert instance_labels(["man", "dog", "man", "man"]) == ["man", "dog", "man:1", "man:2"]


@given(st.lists(st.sampled_from([*"(),: 1É\n", "is", "man", "v:", "( man ,"]), max_size=40))
def test_any_output_gives_a_sound_graph(pieces):
    graph = read_factual("".join(pieces)).graph
    assert all(m.name and m.name == m.name.lower().strip() for m in graph.mentions)
    assert len(set(graph.relations)) == len(graph.relations)
    for relation in graph.relations:
        assert relation.subject != relation.object
        assert max(relation.subject, relation.object) < len(graph.mentions)
