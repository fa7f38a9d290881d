"""Speech from a file to the graph, with the default transcriber."""

import av
import numpy as np
import pytest

from reelgraph import Library
from reelgraph.ingest.speech import listener
from reelgraph.models.footage import footage
from reelgraph.scene.text.terms import plain_words
from tests.talks import BLACK, RATE, slide, speech, write_talk

SAID = {1: "The train leaves early in the morning.", 5: "Please close the window."}


@pytest.fixture
def heard(remote, shared_library):
    """A library that captions nothing, and has the transcriber that is already loaded."""
    with Library(**remote | {"extract": "speech"}) as library:
        library._models = shared_library._models
        yield library


def words(passages):
    return [plain_words(passage.text) for passage in passages]


def test_a_black_picture_with_late_speech_is_a_video(library, tmp_path):
    (outcome,) = library.ingest(write_talk(tmp_path / "talk.mp4", speech(8, SAID), BLACK, late=2))
    passages = library.transcript("talk")
    assert (outcome.status, words(passages)) == ("ingested", [*map(plain_words, SAID.values())])
    assert [passage.start for passage in passages] == pytest.approx([3, 7], abs=0.3)
    assert {(p.source, p.language, p.confidence > 0.7) for p in passages} == {
        ("speech", "en", True)
    }
    shown = library.show("talk")
    assert ([frame.caption for frame in shown.frames], shown.entities) == ([""], [])
    assert library.caption("talk").citations == library.events("talk") == []
    (moment, *_) = library.search("close the window")
    assert (moment.start, moment.evidence.passages) == (passages[1].start, passages[1:])
    assert "-->" in library.export("talk", "srt", transcript=True)

    assert library.ingest(tmp_path / "talk.mp4")[0].status == "unchanged"
    assert library.consolidate("talk", threshold=0.9).status == "ingested"
    assert library.ingest(tmp_path / "talk.mp4", extract="captions,speech")[0].version == 3
    assert (words(library.transcript("talk")), len(library.show("talk").frames)) == (
        words(passages),
        1,
    )


def test_a_black_picture_with_no_speech_is_still_refused(heard, tmp_path):
    (outcome,) = heard.ingest(write_talk(tmp_path / "dark.mp4", speech(3, {}), BLACK))
    assert "every frame tried is blank" in outcome.error
    assert heard.list() == []


def test_music_gives_no_words_and_silence_loads_no_model(heard, remote, tmp_path):
    heard.ingest(footage("bigbuckbunny.mp4"))
    assert heard.transcript("bigbuckbunny") == []
    with Library(**remote | {"extract": "speech"}, transcriber="no/such-model") as library:
        quiet = write_talk(tmp_path / "quiet.mp4", speech(3, {}), [(0, slide("Hello"))])
        assert library.ingest(quiet)[0].status == "ingested"


@pytest.mark.parametrize(("spoilt", "left"), [((0, 4), [SAID[5]]), ((0, 9), [])])
def test_broken_sound_costs_only_itself(heard, spoilt, left, tmp_path, caplog):
    whole = write_talk(tmp_path / "whole.mkv", speech(8, SAID), [(0, slide("Hello"))])
    with av.open(str(whole)) as source, av.open(str(tmp_path / "broken.mkv"), "w") as target:
        streams = {each: target.add_stream_from_template(each) for each in source.streams}
        for packet in (each for each in source.demux() if each.size):
            time = packet.pts * packet.time_base
            if packet.stream.type == "audio" and spoilt[0] <= time < spoilt[1]:
                np.frombuffer(packet, np.uint8)[:] = 0x55
            packet.stream = streams[packet.stream]
            target.mux(packet)
    (outcome,) = heard.ingest(tmp_path / "broken.mkv")
    assert (outcome.status, heard.thumbnail("broken").exists()) == ("ingested", True)
    assert words(heard.transcript("broken")) == [*map(plain_words, left)]
    assert "speech may be missing" in caplog.text


def test_an_interrupted_ingest_transcribes_no_window_again(heard, tmp_path, home, monkeypatch):
    sentences = {4 * at: f"This is sentence number {at + 1} of the talk." for at in range(8)}
    clip = write_talk(tmp_path / "talk.mp4", speech(32, sentences), BLACK)
    transcriber, asked = type(heard._models.transcriber), []
    real = transcriber.transcribe

    def transcribe(own, sounds, hints):
        asked.append(len(sounds[0]) / RATE)
        if len(asked) == 2:
            raise KeyboardInterrupt
        return real(own, sounds, hints)

    monkeypatch.setattr(listener, "_WINDOWS_AT_ONCE", 1)
    monkeypatch.setattr(transcriber, "transcribe", transcribe)
    with pytest.raises(KeyboardInterrupt):
        heard.ingest(clip)
    heard.ingest(clip)
    assert asked[2] == asked[1] != asked[0]
    assert asked.count(asked[0]) == 1
    assert [p.start for p in heard.transcript("talk")] == pytest.approx([*sentences], abs=0.3)
    assert not [*home.glob("unfinished/*.jsonl")]
