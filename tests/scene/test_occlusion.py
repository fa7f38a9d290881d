from reelgraph.scene.occlusion import hidden


def test_only_one_whom_nearer_people_cover_is_hidden():
    left, right, behind = (0.1, 0.1, 0.3, 0.9), (0.3, 0.1, 0.5, 0.9), (0.25, 0.3, 0.35, 0.6)
    assert hidden({"left": left, "behind": behind}) == set()
    assert hidden({"left": left, "right": right, "behind": behind}) == {"behind"}
    assert hidden({"left": left, "in front": (0.15, 0.5, 0.25, 0.95)}) == set()
