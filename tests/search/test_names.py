from collections import defaultdict

import numpy as np
import pytest

from reelgraph.scene.graph import Mention
from reelgraph.search.counts import count_fit
from reelgraph.search.names import name_fit

ALIKE = defaultdict(lambda: np.ones(1))
"""Vectors by which all names mean the same, so that only the lists can tell them apart."""


def fit(wanted, found, kind=None):
    return name_fit(Mention(wanted), Mention(found, kind=kind), ALIKE)


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        ("animals", "poodle"),
        ("dog", "puppies"),
        ("vehicle", "school bus"),
        ("food", "hot dog"),
        ("person", "bride"),
        ("woman", "bride"),
        ("children", "boy"),
        ("kid", "baby"),
        ("man", "businessman"),
    ],
)
def test_a_wider_word_finds_the_narrower_thing_and_never_the_reverse(wide, narrow):
    assert fit(wide, narrow) == 1
    assert fit(narrow, wide) < 0.5


def test_synonyms_meet_and_siblings_do_not():
    assert fit("sofa", "couch") == fit("couch", "sofas") == fit("guy", "man") == 1
    assert fit("dog", "cat") == fit("dog", "hot dog") == fit("children", "man") == 0
    assert fit("car", "volkswagen", kind="car") == 1


def test_counts_go_by_boxes_or_else_by_words():
    def boxed(*heights):
        return [Mention("man", box=(0, 0, 1, height)) for height in heights]

    def fits(found):
        return [count_fit(count, found, [1] * len(found)) for count in (1, 2, 3, 4)]

    assert fits(boxed(1, 0.9)) == [-1, 1, -1, -1]
    assert fits(boxed(1, 0.9, 0.1)) == [-1, 1, 0, -1]  # the third is in the background
    assert fits([Mention("men", ("3",))]) == [-1, -1, 1, -1]
    assert fits([Mention("men")]) == [-1, 0, 0, 0]
