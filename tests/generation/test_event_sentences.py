import pytest

from reelgraph.generation.brief import linearise
from reelgraph.generation.event_sentences import event_briefs
from reelgraph.scene.graph import Entity, Event, Frame, Mention, MentionKey, SceneGraph, VideoGraph

BOX = (0.1, 0.1, 0.5, 0.9)


@pytest.mark.parametrize(
    ("detections", "told"), [((), "a woman; a dog"), (None, "a woman; a wall; a dog")]
)
def test_what_a_dropped_thing_left_unrelated_is_told_only_if_it_has_a_box(detections, told):
    mentions = (
        Mention("woman", wording="a woman", box=BOX),
        Mention("hand", wording="her hand"),
        Mention("wall", wording="a wall"),
        Mention("dog", wording="a dog", box=BOX),
    )
    frame = Frame(1, 0, 2, "", graph=SceneGraph(mentions), detections=detections)
    entities = [Entity(m.name, (), (MentionKey(0, at),)) for at, m in enumerate(mentions)]
    event = Event(0, 2, 0, "appear", None, 1, (0,))
    (brief,) = event_briefs([event], [frame], VideoGraph(tuple(entities)))
    assert linearise(brief) == told
