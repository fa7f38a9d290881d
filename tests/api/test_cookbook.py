"""The cookbook's recipes give the right rows, and the manual has the same ones as the console."""

import json
import re
from importlib.resources import files
from pathlib import Path

import pytest

from tests.api.tracked import store_tracks
from tests.dated import store_dated

CONSOLE = json.loads((files("reelgraph.api") / "web" / "cookbook.json").read_text())
RECIPES = {each["title"]: each["query"] for each in CONSOLE}
TOP_LEFT, BOTTOM_RIGHT = (0.0, 0.0, 0.1, 0.1), (0.9, 0.9, 1.0, 1.0)
THINGS = [
    (
        "man",
        {0: TOP_LEFT, 9: BOTTOM_RIGHT},
        {130: BOTTOM_RIGHT, 135: BOTTOM_RIGHT},
        {140: TOP_LEFT},
    ),
    ("dog", {1: TOP_LEFT, 200: BOTTOM_RIGHT}),
    ("woman", {50: (0.0, 0.9, 0.1, 1.0), 190: (0.0, 0.9, 0.1, 1.0)}),
    ("man", {125: (0.7, 0.0, 0.8, 0.1), 126: (0.5, 0.0, 0.6, 0.1), 131: (0.0, 0.5, 0.1, 0.6)}),
    ("woman", (150, (0.45, 0.45, 0.5, 0.5))),
]


@pytest.fixture
def ask(library, database):
    """A recipe's rows about `THINGS`, with each entity's id cut down to its position."""
    video = store_tracks(database, THINGS, duration=240.0)

    def rows(title, **parameters):
        found = library.cypher(RECIPES[title], {"name": "bikes.mp4", **parameters})
        return [
            [int(v.removeprefix(f"{video}-v1-e")) if k == "entity" else v for k, v in row.items()]
            for row in found
        ]

    return rows


def test_the_manual_has_the_consoles_recipes():
    page = (Path(__file__).parents[2] / "docs" / "cypher.md").read_text()
    recipes = re.findall(r"### (.*?)\n\n```cypher\n(.*?)\n```", page, re.S)
    assert recipes == [(each["title"], each["query"]) for each in CONSOLE]


def test_the_recipes_about_captions(library, import_captions):
    import_captions("clip.mp4", "a man near a tree")
    import_captions("clip.mp4", "a dog", "a man riding a horse", "a person riding a horse")
    import_captions("other.mp4", "a horse")
    library.caption("clip.mp4")
    assert len(RECIPES) == 19
    about_captions = [*RECIPES.values()][:12]
    rows = [library.cypher(query, {"name": "clip.mp4", "thing": "man"}) for query in about_captions]
    assert all(rows)
    first = [list(own[0].values()) for own in rows]
    assert first[0] == ["man", "ride", "horse", 2]
    assert first[2:5] == [["clip.mp4", 2], ["horse", 2], ["clip.mp4", 1, 2]]
    assert [row["called"] for row in rows[5]] == ["man", "person"]
    assert first[6] == ["clip.mp4", "man", ["person"]]
    assert (first[7][0], {*first[7][1]}, first[7][2]) == (2, {"dog", "horse"}, ["tree"])
    assert first[8] == ["A man is riding a horse.", "man", [1, 2]]
    assert first[11] == ["other.mp4", ["horse"]]


def test_the_recipes_about_dates_tags_and_folders(library, database):
    store_dated(database)
    library.tag_many(["a", "b"], "sea")
    months, tags, folders = (
        [[*row.values()] for row in library.cypher(query)] for query in [*RECIPES.values()][12:15]
    )
    assert months[1:] == [["2025-04", ["a.mp4"]], ["2025-03", ["c.mp4", "b.mp4"]]]
    assert tags == [["sea", 2, 2]]
    assert [row[0] for row in folders] == ["/films/été 2/", "/films/été/", "/films/été/japan/"]
    assert folders[0][2].startswith("2025-03-31T23:30:00")


def test_people_are_counted_once_and_each_of_their_visits_is_listed(ask):
    assert ask("How many people") == [["bikes.mp4", 4]]
    assert ask("Who came when") == [
        [0, "man", 0, 9],
        [2, "woman", 50, 190],
        [3, "man", 125, 131],
        [0, "man", 130, 135],
        [0, "man", 140, 140],
        [4, "woman", 150, 150],
    ]


def test_a_part_of_the_picture_has_those_who_cross_it_between_stored_boxes(ask):
    def within(*part):
        return ask("Who was in this part of the picture", part=[*part])

    # The second man's leg has this part within its bounds, but passes it by.
    assert within(0.4, 0.4, 0.6, 0.6) == [[0, "man", 3, 6], [4, "woman", 150, 150]]
    assert within(0, 0.35, 0.2, 1) == [[2, "woman", 50, 190], [3, "man", 129, 131]]
    assert within(0, 0, 0.05, 0.05) == [[0, "man", 0, 140]]
    assert within(0.9, 0, 1, 0.5) == []
    assert [row[0] for row in within(0, 0, 1, 1)] == [0, 2, 3, 4]


def test_someone_who_stays_counts_once_in_each_minute(ask):
    assert ask("The busiest minute") == [[120, 180, 4], [0, 60, 2], [60, 120, 1], [180, 240, 1]]
