"""Events, paragraphs and chapters, from imported captions through the real text models."""

import json

import numpy as np
import pytest

from reelgraph import SettingsError
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.footage import footage
from tests.clips import write_clip
from tests.test_library import RIDE

TENTHS = [tenth / 10 for tenth in range(40)]


def test_events_are_timed_told_and_linked(library, import_captions):
    import_captions("ride", *RIDE, "a man is feeding a horse")
    events = library.events("ride")
    assert [(e.subject, e.predicate, e.object, e.start, e.end, e.times) for e in events] == [
        ("man", "ride", "horse", 0, 1.5, [0, 1]),
        ("bird", "fly in", "sky", 1.5, 2.5, [2]),
        ("man", "ride", "horse", 2.5, 3.5, [3]),
        ("man", "feed", "horse", 3.5, 4, [4]),
    ]
    assert events[0].confidence > events[2].confidence
    assert events[3].sentence == "A man is feeding a horse."
    links = library.cypher(
        "MATCH (a:Event)-[r]->(b:Event) RETURN [type(r), a.position, b.position] AS l ORDER BY l"
    )
    assert [row["l"] for row in links] == [
        ["DEPENDS_ON", 2, 0], ["DEPENDS_ON", 3, 2], ["NEXT", 0, 1], ["NEXT", 1, 2], ["NEXT", 2, 3],
    ]  # fmt: skip


def test_a_paragraph_tells_each_thing_once_and_cites_every_sentence(library, import_captions):
    import_captions("ride", *RIDE, "a man is feeding a horse")
    paragraph = library.caption("ride", paragraph=True)
    assert paragraph.text.count(" rid") == 1
    assert paragraph.text.endswith("the man feeds the horse.")
    cited = [(paragraph.text[c.start : c.end], c.name) for c in paragraph.citations]
    assert [name for _, name in cited] == "man horse beach bird sky man horse".split()
    assert all(words == name for words, name in cited)
    assert library.cypher("MATCH (c:Caption) RETURN c.kind, c.top_k") == [
        {"c.kind": "paragraph", "c.top_k": None}
    ]
    with pytest.raises(SettingsError, match="top_k with a paragraph"):
        library.caption("ride", paragraph=True, top_k=2)


def test_a_pronoun_follows_a_name_and_cites_its_entity(library, import_captions):
    doings = ("opening a door", "sitting on a sofa", "reading a book", "drinking from a cup")
    import_captions("home", *(f"a woman is {each}" for each in doings for _ in range(2)))
    paragraph = library.caption("home", paragraph=True)
    assert paragraph.text == (
        "A woman opens a door and sits on a sofa. Then she reads a book and drinks from a cup."
    )
    cited = {paragraph.text[c.start : c.end]: c.entity for c in paragraph.citations}
    assert cited["she"] == cited["woman"]


def test_a_long_video_is_told_in_timed_chapters(library, import_captions):
    import_captions("day", *["a man is cooking in a kitchen"] * 50, *["a dog runs on a beach"] * 40)
    paragraph = library.caption("day", paragraph=True)
    first, second = paragraph.chapters
    assert (first.start, first.end, second.start, second.end) == (0, 49.5, 49.5, 89)
    assert ("kitchen" in first.text, "beach" in second.text) == (True, True)
    assert paragraph.text == f"{first.text}\n\n{second.text}"
    assert library.caption("day", paragraph=True) == paragraph


def test_real_pictures_keep_the_men_of_two_scenes_apart(library, joined, tmp_path):
    rows = [{"video": str(joined), "time": t, "caption": "a man is talking"} for t in range(6)]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    library.import_captions(tmp_path / "rows.jsonl")
    assert [[f.time for f in man.frames] for man in library.audit(joined, "man")] == [
        [0, 1, 4, 5],
        [2, 3],
    ]
    assert [(e.start, e.end) for e in library.events(joined)] == [(0, 2), (2, 4), (4, 6)]
    assert "nother man" in library.caption(joined, paragraph=True).text
    assert len(library.search("a man is talking", video=joined)) == 3


@pytest.fixture
def joined(tmp_path):
    """Two seconds each of a man in a car, a cartoon, and the man again."""
    car, bunny = (
        [p.resize((176, 144)) for _, p in VideoFile(footage(name)).pictures(TENTHS, 320)]
        for name in ("carphone_pristine.mp4", "bigbuckbunny.mp4")
    )
    pictures = car[:20] + bunny[20:] + car[20:]
    return write_clip(tmp_path / "joined.mp4", draw=lambda t: np.array(pictures[round(10 * t)]))
