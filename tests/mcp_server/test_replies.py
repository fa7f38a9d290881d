import json

import pytest

from reelgraph.mcp_server.replies import page, reply
from reelgraph.settings import MAX_CUE_CHARACTERS
from tests.mcp_server.assistant import MOST_CHARACTERS

HUGE = {
    "text": {"a": "x" * 100_000},
    "escapes": {"a": "\0" * 10_000},
    "key": {"x" * 100_000: 1},
    "keys": {str(n): n for n in range(10_000)},
    "nested": {"a": [[{"b": ["x" * 100] * 10}] * 10] * 100},
}


@pytest.mark.parametrize("huge", HUGE.values(), ids=HUGE)
def test_an_item_that_fills_a_page_alone_is_abridged_and_says_so(huge):
    items = [{"n": 0}, huge, {"n": 2}]
    assert page(items, 0, 10, dict) == {"total": 3, "next_offset": 1, "items": [{"n": 0}]}
    text = reply(huge, rows=page(items, 1, 1, dict))
    assert len(text) <= MOST_CHARACTERS
    rows = json.loads(text)["rows"]
    assert rows["next_offset"] == 2
    assert " more]" in str(rows["items"])


def test_the_longest_passage_comes_whole():
    passage = {"text": "é" * MAX_CUE_CHARACTERS}
    assert page([passage], 0, 1, dict)["items"] == [passage]


def test_past_the_end_there_is_an_empty_page():
    assert page([{}], 5, 1, dict) == {"total": 1, "next_offset": None, "items": []}
