import random

from hypothesis import given
from hypothesis import strategies as st

from reelgraph.scene.paths import box_at, simplified, within


def box(left):
    return left, 0.2, left + 0.1, 0.6


def test_a_path_grows_with_its_movement_and_not_with_its_length():
    tremble = random.Random(0)
    standing = [(at / 5, box(0.4 + tremble.uniform(-0.008, 0.008))) for at in range(400)]
    assert len(simplified(standing)) == 2
    there_and_back = [(at, box(0.8 - abs(at - 100) / 125)) for at in range(201)]
    assert [time for time, _ in simplified(there_and_back)] == [0, 100, 200]


@given(st.lists(st.floats(0, 0.9), min_size=1, max_size=40))
def test_a_simplified_path_stays_close_to_every_box(lefts):
    path = [(at, box(left)) for at, left in enumerate(lefts)]
    times, boxes = zip(*simplified(path), strict=True)
    assert (times[0], times[-1]) == (0, len(lefts) - 1)
    assert all(abs(box_at(times, boxes, time)[0] - own[0]) < 0.025 for time, own in path)


def test_the_part_of_a_path_in_a_span():
    times, boxes = (1, 3, 5), (box(0), box(0.2), box(0.2))
    assert [(t, b[0]) for t, b in within(times, boxes, 2, 9)] == [(2, 0.1), (3, 0.2), (5, 0.2)]
    assert within(times, boxes, 6, 9) == []
