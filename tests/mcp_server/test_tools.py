"""The tools that read, through the real command."""

import base64
import io
import json
import os
import re
from dataclasses import asdict
from itertools import chain

import pytest
from PIL import Image

from reelgraph import Library
from tests.api.test_cookbook import RECIPES
from tests.clips import read_clock, write_clip
from tests.mcp_server.assistant import connected


@pytest.fixture(scope="module")
def workplace(tmp_path_factory):
    return tmp_path_factory.mktemp("assistant")


@pytest.fixture(scope="module")
def shared_assistant(workplace):
    """It has `ingest_folders`, which must not be enough to let it ingest."""
    with connected(workplace, query_rows=500, ingest_folders=workplace) as assistant:
        yield assistant


@pytest.fixture
def assistant(shared_assistant, database):
    return shared_assistant


@pytest.fixture
def clip(remote, tmp_path):
    """Four frames of a man riding a horse."""
    with Library(**remote) as library:
        library.ingest(write_clip(tmp_path / "Clip 1.mp4"))
        return library.find("Clip 1.mp4")


def test_it_offers_only_tools_that_read(assistant, workplace):
    tools = assistant.request("list_tools").tools
    assert {tool.name for tool in tools} == set(
        "search ask videos show transcript audit frame cypher".split()
    )
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    assert "--allow-ingest" in assistant.error("ingest", path=str(workplace / "clip.mp4"))
    assert "read" in assistant.error("cypher", query="CREATE (:Video)")
    assert assistant.call("videos") == {"videos": {"total": 0, "next_offset": None, "items": []}}


def test_a_transcript_is_read_page_by_page(assistant, library, import_captions, tmp_path):
    import_captions("talk", *["a man"] * 60)
    said = [f"This is sentence {at}, " + "and on " * 70 + "it goes." for at in range(50)]
    cues = (f"00:00:{at:02}.000 --> 00:00:{at:02}.900\n{text}\n" for at, text in enumerate(said))
    (tmp_path / "talk.vtt").write_text("\n".join(["WEBVTT\n", *cues]))
    library.import_captions(tmp_path / "talk.vtt", video="talk")
    pages = assistant.pages("transcript", "passages", video="talk")
    assert len(pages) > 2
    assert [each["text"] for each in chain(*pages)] == said
    part = assistant.call("transcript", video="talk", start=10.5, end=11.5)["passages"]
    assert [each["text"] for each in part["items"]] == said[10:12]
    assert assistant.call("transcript", video="talk", source="screen")["passages"]["total"] == 0


def test_show_audit_and_frame(assistant, clip):
    shown = assistant.call("show", video=clip.name)
    assert (shown["video"], shown["duration"], shown["frames"]["total"]) == (clip.video, 6, 4)
    assert [each["name"] for each in shown["entities"]["items"]] == ["man", "horse"]
    assert [each["words"] for each in shown["relations"]["items"]] == ["man ride horse"]
    assert shown["events"]["items"][0]["predicate"] == "ride"
    frames = assistant.pages("show", "frames", video=clip.name, part="frames", limit=3)
    assert frames == [shown["frames"]["items"][:3], shown["frames"]["items"][3:]]
    assert assistant.call("show", video=clip.name, start=5)["frames"]["items"] == frames[1]

    rows = [*chain(*assistant.pages("audit", "frames", video=clip.name, limit=3))]
    assert [row["name"] for row in rows] == ["man"] * 4 + ["horse"] * 4
    assert assistant.call("audit", video=clip.name, entity="Horse")["frames"]["items"] == rows[4:]
    assert "It has: man, horse" in assistant.error("audit", video=clip.name, entity="cat")
    assert "no version 2" in assistant.error("show", video=clip.name, version=2)

    told, picture = assistant.request("call_tool", "frame", {"video": clip.name, "time": 6}).content
    assert json.loads(told.text)["time"] == frames[1][0]["time"]
    seen = Image.open(io.BytesIO(base64.b64decode(picture.data)))
    assert seen.get_format_mimetype() == picture.mime_type
    assert read_clock(seen) == pytest.approx(frames[1][0]["time"], abs=0.15)
    assert "ends at 6 s" in assistant.error("frame", video=clip.name, time=60)


def test_a_video_is_named_by_what_is_stored_and_never_by_a_file(
    assistant, remote, import_captions, workplace
):
    with Library(**remote) as library:
        (stored,) = library.ingest(file := write_clip(workplace / "Clip 1.mp4"))
    for name in (stored.video, stored.video.upper(), " Clip 1.mp4\n", "clip 1", str(file)):
        assert assistant.call("show", video=name)["video"] == stored.video
    assert "Did you mean" in assistant.error("show", video="clip")

    def errors(name):
        asked = [(tool, {"video": name}) for tool in ("show", "transcript", "audit", "frame")]
        asked += [("search", {"text": "a man", "video": name}), ("search", {"like": f"{name}@1"})]
        asked += [("ask", {"question": "Who is there?", "video": name})]
        return {assistant.error(tool, **arguments) for tool, arguments in asked}

    for name in (str(workplace / "copy.mp4"), "beside.mp4", "0123456789abcdef"):
        (absent,) = errors(name)
        (workplace / name).write_bytes(file.read_bytes())
        assert errors(name) == {absent}
        assert absent.startswith("No stored video")

    import_captions("Clip 1.mov", "a dog")
    assert "fits 2 videos" in assistant.error("show", video="Clip 1")
    assert "has no pictures" in assistant.error("frame", video="Clip 1.mov")
    listed = assistant.pages("videos", "videos", name="clip", limit=1)
    assert [[each["name"] for each in page] for page in listed] == [["Clip 1.mov"], ["Clip 1.mp4"]]


def test_search(assistant, library, import_captions):
    for name in ("a", "b"):
        import_captions(name, *["a man riding a horse"] * 5)
    import_captions("c", "a cat on a sofa")
    pages = assistant.pages("search", "moments", text="a man riding a horse", limit=1)
    assert sorted([each["name"] for each in page] for page in pages) == [["a"], ["b"]]
    assert len(pages[0][0]["evidence"]["frames"]) == 3

    def names(**arguments):
        return [each["name"] for each in assistant.call("search", **arguments)["moments"]["items"]]

    assert names(text="a man riding a horse", video="b") == ["b"]
    library.tag("a", "work")
    assert names(text="a horse", tag="work", since="2020", **{"in": ["picture"]}) == ["a"]
    for narrowed in ({"in": "speech"}, {"until": "2020"}, {"folder": "/videos"}):
        assert names(text="a horse", **narrowed) == []
    assert "b" in names(like="a@0:01")
    assert "ends at" in assistant.error("search", like="a@1:00")
    assert names(text="a submarine") == []
    assert names(text="a submarine", min_score=0)


def test_ask(assistant, library, import_captions):
    import_captions("farm", "a dog", "a man riding a horse", "a man riding a horse")
    import_captions("home", "a cat on a sofa")
    question = "When does a man ride a horse?"
    expected, given = library.ask(question), assistant.call("ask", question=question)
    assert expected.answer
    assert (given["answer"], given["cypher"]) == (expected.answer, expected.cypher)
    assert given["evidence"]["items"] == [*map(asdict, expected.evidence)]
    unknown = assistant.call("ask", question=question, video="home")
    assert (unknown["answer"], unknown["evidence"]["items"]) == (None, [])


def test_videos_are_filtered_and_a_folder_tells_nothing_of_the_disk(
    assistant, library, import_captions, clip
):
    import_captions("other", "a man riding a horse")
    library.tag("other", "work")

    def names(**filters):
        return [each["name"] for each in assistant.call("videos", **filters)["videos"]["items"]]

    assert names(tag="work") == names(tag=["work"], since="2020") == ["other"]
    assert names(folder=os.path.dirname(clip.path)) == [clip.name]
    assert names(until="2020") == names(folder=clip.path) == names(folder=f"{clip.path}x") == []


def test_cypher_replies_stay_small(assistant):
    query = "UNWIND range(1, $n) AS n RETURN n, reduce(s = '', i IN range(1, 90) | s + 'é') AS text"
    pages = assistant.pages("cypher", "rows", query=query, parameters={"n": 400}, limit=1000)
    assert len(pages) > 2
    assert [*chain(*pages)] == [{"n": n, "text": "é" * 90} for n in range(1, 401)]
    cut = assistant.call("cypher", query=query, parameters={"n": 501})
    assert (cut["truncated"], cut["rows"]["total"]) == (True, 500)
    (row,) = assistant.call("cypher", query="RETURN range(1, 100000) AS all")["rows"]["items"]
    assert row["all"] == [*range(1, len(row["all"])), f"…[{100_001 - len(row['all'])} more]"]
    assert "The query failed" in assistant.error("cypher", query="RETURN " + "x" * 50_000)


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("search", {}, "Give either text or like."),
        ("search", {"text": "x", "image": "x.jpg"}, "search has no argument 'image'. It takes: "),
        ("search", {"text": "x", "limit": 0}, "Cannot use limit: "),
        ("search", {"like": "clip.mp4"}, "No stored video has the id or name 'clip.mp4'."),
        ("show", {}, "Cannot use video: Field required."),
        ("show", {"video": "x", "offset": 5}, "Cannot use offset with no part"),
        ("transcript", {"video": "x", "start": 2, "end": 1}, "Cannot use an end that is before"),
        ("frame", {"video": ""}, "No stored video has the id or name ''."),
    ],
)
def test_an_error_names_its_cause(assistant, tool, arguments, message):
    assert assistant.error(tool, **arguments).startswith(message)


def test_the_resources_describe_what_is_stored(assistant, import_captions):
    listed = assistant.request("list_resources").resources
    texts = {r.name: assistant.request("read_resource", r.uri).contents[0].text for r in listed}
    assert (
        dict(re.findall(r"## (.*?)\n\n```cypher\n(.*?)\n```", texts["cookbook"], re.S)) == RECIPES
    )

    import_captions("clip", "a man riding a horse", "a man riding a horse")
    query = """MATCH (a)-[r]->(b) WHERE NOT b:SearchKey UNWIND keys(a) AS key
        RETURN DISTINCT labels(a)[0] AS a, type(r) AS r, labels(b)[0] AS b, key,
        split(valueType(a[key]), ' NOT')[0] AS type"""
    rows = [*chain(*assistant.pages("cypher", "rows", query=query, limit=500))]
    assert len(rows) > 50
    for row in rows:
        kind = row["type"].removeprefix("ZONED ").removesuffix("NOTHING>")
        spelt = '(STRING|")' if kind == "STRING" else kind.replace("<STRING", '<(STRING|")')
        declared = r"\(:{a} {{.*\b{key}: [^,]*".format(**row) + spelt
        assert re.search(declared, texts["schema"]), row
        assert re.search(r"\(:{a}\)-\[:{r}\b.*\]->\(:{b}\)".format(**row), texts["schema"]), row
    assert "SearchKey" not in texts["schema"]
