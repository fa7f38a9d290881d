from reelgraph.scene.graph import Mention, SceneGraph
from reelgraph.search.query import Wanted


def test_a_graph_that_lacks_one_of_the_querys_things_is_not_the_whole_query():
    child = SceneGraph((Mention("child", wording="a child"),))
    assert Wanted("a child is running", child).is_all_parsed
    assert not Wanted("a child building a sandcastle", child).is_all_parsed
