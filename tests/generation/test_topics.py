import numpy as np
import pytest

from reelgraph.generation.topics import chapter_starts
from reelgraph.scene.embedding import unit


def talk(*lengths):
    """A sentence every five seconds, each loosely about its topic."""
    draws = np.random.default_rng(0)
    topics = draws.normal(size=(len(lengths), 384)).repeat(lengths, axis=0)
    meanings = unit(topics + 1.5 * draws.normal(size=topics.shape))
    return [5.0 * at for at in range(len(meanings))], meanings


@pytest.mark.parametrize("lengths", [(40,), (6, 20, 9), (700, 300, 900)])
def test_chapters_begin_where_the_topic_turns_and_nowhere_else(lengths):
    starts = chapter_starts(*talk(*lengths), [], [], 5 * sum(lengths))
    assert starts == [5 * sum(lengths[:at]) for at in range(len(lengths))]


def test_slides_come_before_topics_and_scenes_count_only_in_silence():
    slides, scenes = [(0, 60.5), (60.5, 150)], [100, 250]
    assert chapter_starts(*talk(6, 24), slides, scenes, 300) == [0, 60, 250]
