"""Real footage through the real detector and image encoder. The captions are a mock's."""

import json

import numpy as np
import pytest

from reelgraph import InputError, Library, SettingsError
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.footage import footage
from reelgraph.scene import geometry
from tests.clips import write_clip
from tests.invariants import check_and_empty
from tests.mock_server import MockServer, chat
from tests.operations.test_backup import everything

CARPHONE = footage("carphone_pristine.mp4")
PEOPLE = """
MATCH (v:Video)-[:CURRENT]->()-[:HAS_ENTITY]->(e:Entity {kind: "person"}) RETURN count(e) AS n"""


@pytest.fixture(scope="module")
def captioner():
    with MockServer() as server:
        yield server


@pytest.fixture(scope="module")
def shared(captioner, home):
    with Library(captioner="mock", captioner_url=f"{captioner.url}/v1") as library:
        yield library


@pytest.fixture
def seeing(shared, captioner, database):
    captioner.requests.clear()
    captioner.otherwise = chat("A man in a suit is talking to a dog.")
    return shared


def picture(clip, time):
    return next(VideoFile(footage(clip)).pictures([time], 640))[1]


@pytest.fixture(scope="module")
def railing():
    """A pavement with a bicycle behind a railing, and nobody there."""
    return picture("bikes.mp4", 9.5)


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    """Ten seconds of a wall. From 2 s to 8 s a man's portrait slides across it, left to right."""
    wall = picture("bigbuckbunny.mp4", 0).crop((320, 0, 640, 180)).resize((480, 270))
    man = picture("carphone_pristine.mp4", 0).crop((20, 10, 150, 144))

    def draw(time):
        shown = wall.copy()
        if 2 <= time <= 8:
            shown.paste(man, (round((time - 2) / 6 * 350), 136))
        return np.asarray(shown)

    path = tmp_path_factory.mktemp("visit") / "visit.mp4"
    return write_clip(path, [fifth / 5 for fifth in range(50)], draw=draw)


def test_the_man_is_boxed_and_followed_and_the_invented_dog_is_gone(seeing):
    seeing.ingest(CARPHONE)
    (man,) = seeing.audit(CARPHONE, "man")
    assert (man.kind, seeing.cypher(PEOPLE)) == ("person", [{"n": 1}])
    assert {(*frame.sources,) for frame in man.frames} == {("caption", "detector")}
    boxes = [frame.box for frame in man.frames]
    assert geometry.overlaps(boxes, [(0, 0.12, 0.95, 1)]).min() > 0.6
    entities = {entity.name: entity for entity in seeing.show(CARPHONE).entities}
    assert "dog" not in entities
    assert entities["tie"].kind == "tie"  # which no caption names
    (track,) = [each for each in seeing.tracks(CARPHONE) if each.kind == "person"]
    assert (track.entity, track.start, round(track.end)) == (man.entity, 0, 4)
    (event,) = seeing.events(CARPHONE)
    assert [each.time for each in event.boxes] == [each.time for each in track.boxes]
    caption = seeing.caption(CARPHONE)
    assert (caption.citations[0].entity, "dog" in caption.text) == (man.entity, False)


def test_a_visit_is_located_and_the_time_before_and_after_it_has_no_event(seeing, visit):
    seeing.ingest(visit)
    assert seeing.cypher(PEOPLE) == [{"n": 1}]
    events = seeing.events(visit)
    assert min(event.start for event in events) == pytest.approx(2, abs=0.7)
    assert max(event.end for event in events) == pytest.approx(8, abs=0.7)
    moving = [event for event in events if event.sources == ["detector"]]
    assert [event.predicate for event in moving] == ["enter", "move right", "leave"]
    first, last = moving[1].boxes[0].box, moving[1].boxes[-1].box
    assert (first[0] < 0.15, last[2] > 0.85) == (True, True)

    rows = np.array([line.split(",") for line in seeing.export(visit, "mot").splitlines()], float)
    assert np.array_equal(np.diff(rows[:, 0]), np.ones(len(rows) - 1))
    (middle,) = rows[rows[:, 0] == round(5 * VideoFile(visit).rate) + 1]
    assert middle[2] + middle[4] / 2 == pytest.approx(175 + 65, abs=20)
    assert seeing.export(visit, "mot", kind="car") == ""


def test_an_invented_man_is_no_entity_and_takes_his_hat_with_him(
    seeing, captioner, railing, tmp_path
):
    captioner.otherwise = chat("A man in a hat is riding a bicycle.")
    clip = write_clip(tmp_path / "still.mp4", [0, 1], draw=lambda _: np.asarray(railing))
    seeing.ingest(clip)
    entities = {entity.name: entity.kind for entity in seeing.show(clip).entities}
    assert (entities["bicycle"], entities.keys() & {"man", "hat"}) == ("bicycle", set())
    assert seeing.caption(clip).text == "There is a bicycle."


def test_a_video_with_nothing_in_it_says_so(seeing, tmp_path):
    clip = write_clip(tmp_path / "nothing.mp4")
    for paragraph in (False, True):
        caption = seeing.caption(clip, paragraph=paragraph)
        assert (caption.text, caption.citations) == ("Nothing can be made out.", [])
    assert seeing.events(clip) == seeing.tracks(clip) == seeing.audit(clip) == []
    assert (seeing.export(clip, "srt", chapters=True), seeing.export(clip, "mot")) == ("", "")


def test_objects_alone_need_no_captioner_and_captions_then_need_no_detector(
    seeing, captioner, monkeypatch
):
    seeing.ingest(CARPHONE, extract="objects")
    assert (captioner.requests, seeing.show(CARPHONE).frames[0].caption) == ([], "")
    assert seeing.caption(CARPHONE).citations[0].name == "person"
    before = [track.boxes for track in seeing.tracks(CARPHONE)]
    monkeypatch.setattr(seeing._models.detector, "detect", None)
    assert seeing.ingest(CARPHONE)[0].version == 2
    assert [track.boxes for track in seeing.tracks(CARPHONE)] == before
    assert seeing.tracks(CARPHONE)[0].name == "man"


def test_captions_alone_give_the_captions_graph_and_no_tracks(seeing):
    seeing.ingest(CARPHONE, extract=["captions"])
    assert [(e.name, e.kind) for e in seeing.show(CARPHONE).entities] == [
        ("man", None),
        ("suit", None),
        ("dog", None),
    ]
    with pytest.raises(InputError, match="no detector ran"):
        seeing.export(CARPHONE, "mot")
    with pytest.raises(SettingsError, match="it is for mot"):
        seeing.export(CARPHONE, "srt", kind="person")


def test_objects_survive_merging_again_and_a_backup(seeing, visit, database, home, tmp_path):
    def found():
        shown = seeing.show(visit)
        return [(e.name, e.kind, e.attributes, e.merge_count) for e in shown.entities], [
            (each.start, each.sentence, len(each.boxes)) for each in seeing.events(visit)
        ]

    seeing.ingest(visit)
    first, exported = found(), seeing.export(visit, "mot")
    assert seeing.consolidate(visit, threshold=0.701).version == 2
    assert (found(), seeing.export(visit, "mot")) == (first, exported)
    assert json.loads(seeing.export(visit, "json"))["tracks"][0]["kind"] == "person"
    assert ">person</data>" in seeing.export(visit, "graphml")
    before = everything(database, home)
    seeing.backup(tmp_path / "all.zip")
    check_and_empty(database, home)
    seeing.restore(tmp_path / "all.zip")
    assert everything(database, home) == before


def test_the_commands_show_tracks_and_boxes(seeing, command, tmp_path):
    seeing.ingest(CARPHONE)
    name = CARPHONE.name
    track = json.loads(command("tracks", name, "--json").stdout)[0]
    assert track.keys() == {"track", "entity", "name", "kind", "start", "end", "boxes"}
    assert track["boxes"][0].keys() == {"time", "box"}
    assert "man (e0)  person" in command("tracks", name).stdout
    assert "caption+detector  0." in command("audit", name, "man").stdout
    command("export", name, "-o", tmp_path / "tracks.txt")
    assert (tmp_path / "tracks.txt").read_text().startswith("1,1,")
