"""Search through the real models and indexes."""

import json
import re
import threading

import av
import pytest
import transformers

from reelgraph import InputError, Library, SettingsError
from reelgraph.cli.browse import print_audits
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models import hub
from reelgraph.models.backend import is_tuned
from reelgraph.models.footage import footage
from reelgraph.settings import Settings
from tests.clips import write_clip


def names(moments):
    return [moment.name for moment in moments]


def spans(moments):
    return sorted((moment.start, moment.end) for moment in moments)


def test_who_does_what_to_whom_decides(library, import_captions):
    import_captions("dog first", "a dog is chasing a man")
    import_captions("man first", "a man is chasing a dog")
    assert names(library.search("man chasing dog", min_score=0)) == ["man first", "dog first"]
    (moment,) = library.search("a dog chases a man")
    (relation,) = moment.evidence.relations
    assert (relation.subject, relation.predicate, relation.object) == ("dog", "chase", "man")
    assert moment.evidence.frames[0].caption == "a dog is chasing a man"
    assert {e.entity for e in moment.evidence.entities} == {
        entity.id for entity in library.show("dog first").entities
    }


def test_an_attribute_belongs_to_its_own_thing(library, import_captions):
    import_captions("shirt", "a man in a red shirt next to a blue car")
    assert library.search("red car") == []
    import_captions("car", "a red car on a road")
    assert names(library.search("red car")) == ["car"]
    assert names(library.search("red shirt")) == ["shirt"]


def test_a_merged_entity_lends_a_frame_no_colour_that_is_disputed(library, import_captions):
    import_captions("cars", "a white car on a road", "a car on a road", "a red car on a road")
    (moment,) = library.search("red car")
    assert moment.evidence.frames[0].time == 2
    assert (moment.start > 0, moment.evidence.entities[0].attributes) == (True, ["red"])


def test_other_words_match_and_absent_things_do_not(library, import_captions):
    assert library.search("a dog") == []
    import_captions("nap", "a man is sleeping on a couch")
    assert names(library.search("a person sleeps on a sofa")) == ["nap"]
    assert library.search("a giraffe") == []
    assert names(library.search("a giraffe", min_score=0)) == ["nap"]


def test_a_moment_spans_its_frames_however_many(library, import_captions):
    dog, city = "a dog is jumping into a pool", "a bus on a city street"
    import_captions("long", *[city] * 5, *[dog] * 150, *[city] * 5, dog, dog, city)
    import_captions("short", city, "a dog jumping into a pool of water")
    moments = library.search("a dog jumps into a pool")
    assert spans(moments) == [(0.5, 1), (4.5, 154.5), (159.5, 161.5)]
    assert spans(library.search("a dog jumps into a pool", video="short")) == [(0.5, 1)]
    assert len(library.search("a dog jumps into a pool", limit=1)) == 1


def test_old_versions_are_not_found_and_crowd_nothing_out(library, import_captions):
    import_captions("changed", *["a cat on a sofa"] * 600)
    import_captions("changed", "a boat on a lake")
    import_captions("kept", "a striped cat is lying on a sofa")
    assert names(library.search("a cat on a sofa")) == ["kept"]
    library.use("changed", 1)
    assert names(library.search("a cat on a sofa")) == ["changed", "kept"]
    assert library.search("a boat") == []
    library.delete("changed")
    assert names(library.search("a cat on a sofa")) == ["kept"]


def test_any_text_is_a_query(library, import_captions, command):
    import_captions("v", "a dog")
    for text in ("", " ", '"', "*:*", "NOT", "the", "\\", "/(/", "\0\ud800", "山", "x " * 999):
        assert library.search(text) == []
    for text in ('dog"', "-dog", "(dog~", "DOG^"):
        assert names(library.search(text)) == ["v"]
    assert json.loads(command("search", "-dog", "--json").stdout)[0]["name"] == "v"
    assert command("search", "?").stdout == "no match\n"
    assert re.match(r"no match\n\nnearest miss: 0\.\d\d  v ", command("search", "a piano").stdout)
    with pytest.raises(InputError, match="over 2,000 characters"):
        library.search("x" * 2001)
    with pytest.raises(SettingsError, match="either a text or an image"):
        library.search("dog", image="dog.jpg")


def test_pixels_are_searched_checked_and_cut_out(library, tmp_path, caplog):
    """The captions are unhelpful or wrong on purpose."""
    bunny, car = footage("bigbuckbunny.mp4"), footage("carphone_pristine.mp4")
    rows = [(bunny, 1, "something"), (bunny, 3, "something"), (car, 2, "a man with a giraffe")]
    lines = [json.dumps({"video": str(v), "time": t, "caption": c}) for v, t, c in rows]
    (tmp_path / "rows.jsonl").write_text("\n".join(lines))
    library.import_captions(tmp_path / "rows.jsonl")

    confidence = {entity.name: entity.confidence for entity in library.show(car).entities}
    assert confidence["man"] > 0.5 > confidence["giraffe"]
    library.consolidate(car, threshold=0.9)
    again = {entity.name: entity.confidence for entity in library.show(car).entities}
    assert again == pytest.approx(confidence, abs=0.002)

    (found,) = library.search("a big cartoon rabbit on a grassy hill", clips=tmp_path / "cuts")
    assert (found.name, found.start) == (bunny.name, 0)
    with av.open(found.clip) as clip:
        assert [stream.type for stream in clip.streams] == ["video", "audio"]
        assert clip.duration / av.time_base == pytest.approx(found.end, abs=0.15)

    next(VideoFile(car).pictures([0.3], 500))[1].save(tmp_path / "still.png")
    assert names(library.search(image=tmp_path / "still.png")) == [car.name]
    assert library.search(image=tmp_path / "still.png", video=bunny) == []
    assert library.search(like=f"{car}@0:02") == []  # nothing but itself is like it
    assert names(library.search(like=f"{car.name}@2", min_score=0)) == [bunny.name]
    with pytest.raises(InputError, match="cannot read it as a picture"):
        library.search(image=tmp_path / "rows.jsonl")

    with Library(image_encoder="none") as blind:
        assert blind.search(image=tmp_path / "still.png") == []
    assert "encoded by google/siglip" in caplog.text


def test_other_encoders_keep_their_widths_and_are_said_to_be_uncalibrated(
    remote, tmp_path, caplog, capsys
):
    """The default encoders' architectures, small and untrained, with vectors of 32 and 48."""
    defaults = Settings.load()
    for role, width in {"search_encoder": 32, "image_encoder": 48}.items():
        source = hub.fetch(getattr(defaults, role), defaults)
        config = transformers.AutoConfig.from_pretrained(source)
        for part in [getattr(config, name) for name in config.sub_configs] or [config]:
            part.update({"hidden_size": width, "projection_size": width})
            part.update({"num_hidden_layers": 1, "num_attention_heads": 2})
        transformers.AutoModel.from_config(config).save_pretrained(tmp_path / role)
        transformers.AutoProcessor.from_pretrained(source).save_pretrained(tmp_path / role)
        remote[role] = str(tmp_path / role)
    with Library(**remote) as library:
        library.caption(write_clip(tmp_path / "clip.mp4"))
        widths = "MATCH (k:Searched) RETURN DISTINCT size(k.meaning) AS a, size(k.picture) AS b"
        assert library.cypher(widths) == [{"a": 32, "b": 48}]
        (moment,) = library.search(image=library.thumbnail("clip.mp4"), limit=1)
        assert moment.evidence.signals["picture"] > 0.99
        assert library.search("a horse", min_score=0)[0].evidence.signals["meaning"]
        library.backup(tmp_path / "all.zip")
        library.delete("clip.mp4")
        library.restore(tmp_path / "all.zip")
        assert library.cypher(widths) == [{"a": 32, "b": 48}]
        assert not library.show("clip.mp4").calibrated
        print_audits(library.audit("clip.mp4"))
    assert "(not calibrated)" in capsys.readouterr().out
    assert caplog.text.count("not calibrated for the") == 2


def test_a_cold_search_loads_its_models_side_by_side_and_each_once(import_captions, monkeypatch):
    if not is_tuned("parser", Settings.load()):
        pytest.skip("needs an x86 processor")
    from reelgraph.models.openvino.conversion import Converted

    import_captions("nap", "a man is sleeping on a couch")
    loads, real = [], Converted.__init__

    def noted(own, role, *more):
        loads.append((role, threading.current_thread().name))
        real(own, role, *more)

    monkeypatch.setattr(Converted, "__init__", noted)
    with Library() as cold:
        assert names(cold.search("a man asleep on a sofa")) == ["nap"]
    assert sorted(role for role, _ in loads) == ["encoder", "parser", "search_encoder"]
    assert len({thread for _, thread in loads}) > 1
