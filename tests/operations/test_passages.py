"""Subtitles and slides through the graph: stored, found, summed up, exported and backed up."""

import json
import re
from pathlib import Path

import pysubs2
import pytest

from reelgraph import InputError, Library, NotFoundError, SettingsError
from reelgraph.ingest import passage_limit
from reelgraph.ingest.captions.frames import TEXT_CAPTION
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.footage import footage
from reelgraph.scene.passages import Passage
from tests.clips import write_clip
from tests.talks import slide, speech, write_subtitles, write_talk

TOPICS = {
    "bees": [
        "A colony of honey bees survives the winter in a tight cluster.",
        "The worker bees shiver to keep their queen warm inside the hive.",
        "A strong hive eats a great deal of honey before the spring.",
        "Mites weaken the young bees and spread viruses through the colony.",
    ],
    "taxes": [
        "Every company must file its tax return before the end of March.",
        "The tax office charges interest on payments that arrive late.",
        "Small firms may deduct the cost of their equipment from their taxes.",
        "An accountant should check the invoices and the tax forms each year.",
    ],
    "volcano": [
        "A volcano erupts when gas drives molten rock up to the surface.",
        "Runny lava flows for miles down the slopes of the volcano.",
        "Clouds of volcanic ash can darken the sky for several weeks.",
        "Small earthquakes often warn that an eruption is about to begin.",
    ],
}
SENTENCES = [sentence for own in TOPICS.values() for sentence in own]
AWKWARD = '<script>alert(1)</script> "}) DETACH DELETE n // a --> b {x} \\N AND (~ =1+1'


@pytest.fixture
def worded(remote):
    with Library(
        **remote | {"extract": "captions,speech,screen"}, transcriber="no/such"
    ) as library:
        yield library


@pytest.fixture
def talk(worded, tmp_path):
    """Its sound would fail, since the transcriber does not exist."""
    slides = [
        (20 * at, slide(f"All about {t}", [f"Part {t[0]}-{at}41"])) for at, t in enumerate(TOPICS)
    ]
    write_subtitles(tmp_path / "talk.en.srt", SENTENCES, 5)
    clip = write_talk(tmp_path / "talk.mp4", speech(60, {1: "Good morning."}), slides)
    assert worded.ingest(clip)[0].error is None
    return clip


def texts(library, video, **more):
    return [passage.text for passage in library.transcript(video, **more)]


def assert_cites(part, library, video):
    """Each sentence is the video's own, and stands at its times."""
    sources = {each.id: each for each in (*library.transcript(video), *library.events(video))}
    assert " ".join(part.text[c.start : c.end] for c in part.citations) == part.text != ""
    for citation in part.citations:
        own = [sources[name] for name in citation.ids]
        whole = " ".join(getattr(each, "text", None) or each.sentence for each in own)
        assert part.text[citation.start : citation.end].rstrip(".") in whole
        assert citation.times == [own[0].start, own[-1].end]


def test_a_talk_with_slides(worded, talk, tmp_path):
    titles = [f"All about {topic}" for topic in TOPICS]
    assert texts(worded, "talk", source="Subtitles") == SENTENCES
    assert {each.language for each in worded.transcript("talk", source="subtitles")} == {"en"}
    assert texts(worded, "talk", source="screen")[::2] == titles
    slides = [event for event in worded.events("talk") if event.subject == "slide"]
    assert [(e.start, e.end, e.sentence) for e in slides] == [
        (20 * at, 20 * at + 20, f"A slide shows “{title}”.") for at, title in enumerate(titles)
    ]
    shown = worded.show("talk")
    assert {(f.slide, f.caption, bool(f.thumbnail)) for f in shown.frames} == {
        (n, TEXT_CAPTION, True) for n in range(3)
    }
    assert {entity.name for entity in shown.entities} == {"slide"}
    assert worded.caption("talk", paragraph=True).text

    page = (Path(__file__).parents[2] / "docs" / "transcripts.md").read_text()
    rows = worded.cypher(re.findall(r"```cypher\n(.*?)```", page, re.S)[0], {"name": "talk.mp4"})
    assert [(row["slide"], row["said"]) for row in rows] == [
        (slides[at // 4].sentence, sentence) for at, sentence in enumerate(SENTENCES)
    ]

    summary = worded.summarize("talk")
    assert [(c.start, c.end, c.title) for c in summary.chapters] == [
        (20 * at, 20 * at + 20, title) for at, title in enumerate(titles)
    ]
    for part, own in zip(summary.chapters, TOPICS.values(), strict=True):
        assert_cites(part, worded, "talk")
        assert {part.text[c.start : c.end] for c in part.citations} <= {*own}
    assert [int(citation.times[0] // 20) for citation in summary.citations] == [0, 1, 2]
    chapters = pysubs2.SSAFile.from_string(worded.export("talk", "srt", chapters=True))
    assert [cue.text for cue in chapters] == titles

    for query, start, source in [
        ("t141", 20, "screen"),
        ("charges interest on payments", 25, "subtitles"),
        ("before the spring mites weaken", 10, "subtitles"),
        ("tremors as a warning sign", 55, "subtitles"),
    ]:
        for within in (None, "talk"):
            (first, *_) = worded.search(query, video=within)
            assert (first.start, first.evidence.passages[0].source) == (start, source), query
            assert first.evidence.frames
    assert worded.search("t141", in_="screen") == worded.search("t141")
    assert worded.search("t141", in_="picture, speech") == []
    assert worded.search("charges interest on payments", in_=["Speech"])[0].start == 25
    assert worded.search("Erdbeben als Warnzeichen")[0].start == 55
    assert worded.search("T-142") == worded.search("a giraffe on a bicycle") == []

    before = worded.export("talk", "json")
    worded.backup(tmp_path / "all.zip")
    worded.delete("talk")
    assert worded.search("t141") == []
    worded.restore(tmp_path / "all.zip")
    assert worded.export("talk", "json") == before
    assert len(json.loads(before)["passages"]) == len(SENTENCES) + 6
    assert worded.search("t141")[0].start == 20


def test_a_slide_with_a_picture_is_captioned_and_each_brief_slide_has_a_frame(worded, tmp_path):
    slides = [
        (2.5 * at, slide(f"Step {word}"))
        for at, word in enumerate("one two three four five six".split())
    ]
    slides[2][1].paste(next(VideoFile(footage("bikes.mp4")).pictures([5], 500))[1], (600, 300))
    worded.ingest(write_talk(tmp_path / "steps.mp4", None, slides, seconds=15))
    captioned = {
        frame.slide: frame.caption != TEXT_CAPTION for frame in worded.show("steps").frames
    }
    assert captioned == {at: at == 2 for at in range(6)}
    assert [e.start for e in worded.events("steps") if e.subject == "slide"] == [
        t for t, _ in slides
    ]
    worded.ingest(tmp_path / "steps.mp4", extract="captions")
    assert all(frame.caption != TEXT_CAPTION for frame in worded.show("steps").frames)


def test_chapters_follow_the_topics_where_there_are_no_slides(library, import_captions, tmp_path):
    import_captions("talk", *["a man talking"] * 61)
    words = " ".join(SENTENCES).split()  # cues that end in the middle of sentences
    cues = [" ".join(words[at : at + 5]) for at in range(0, len(words), 5)]
    library.import_captions(write_subtitles(tmp_path / "talk.vtt", cues, 2))
    summary = library.summarize("talk")
    for chapter, word in zip(summary.chapters, ("bee|hive", "tax", "volcan"), strict=True):
        assert re.search(word, chapter.title.lower())
        assert len(chapter.title) < 50
    assert_cites(summary, library, "talk")
    assert {summary.text[c.start : c.end] for c in summary.citations} <= {*SENTENCES}


def test_a_video_with_no_passages_is_summed_up_by_its_events(library, import_captions):
    import_captions("ride", *["a man riding a horse"] * 3)
    summary = library.summarize("ride")
    assert summary.text == summary.chapters[0].title == library.events("ride")[0].sentence
    assert_cites(summary, library, "ride")
    assert library.transcript("ride") == []


def test_subtitles_that_change_make_a_version_and_no_new_captions(worded, server, tmp_path, caplog):
    clip = write_clip(tmp_path / "clip.mp4")

    def ingested():
        return worded.ingest(clip)[0].version, texts(worded, "clip")

    assert ingested() == (1, [])
    asked = len(server.requests)
    (tmp_path / "clip.srt").write_text(worded.export("clip", "srt"))  # its own events
    assert ingested() == (1, [])
    (tmp_path / "clip.srt").write_bytes("1\n00:00:01,000 --> 00:00:02,000\ncafé".encode("cp1252"))
    assert ingested() == (1, [])
    assert "Save it as UTF-8" in caplog.text
    write_subtitles(tmp_path / "clip.srt", ["First thoughts."], 2)
    assert ingested() == ingested() == (2, ["First thoughts."])

    (tmp_path / "elsewhere").mkdir()
    fixed = write_subtitles(tmp_path / "elsewhere" / "clip.en.vtt", ["Second opinion."], 2)
    assert [worded.import_captions(fixed)[0].status for _ in range(2)] == ["ingested", "unchanged"]
    assert ingested() == (3, ["Second opinion."])
    changes = [(c.old, c.new) for c in worded.diff("clip").changes if c.kind == "passage"]
    assert changes == [(["First thoughts."], ["Second opinion."])]
    assert worded.search("first thoughts") == []
    worded.use("clip", 2)
    assert worded.search("first thoughts")[0].score == 1
    assert len(server.requests) == asked


def test_imported_frame_captions_leave_the_passages(library, import_captions, tmp_path):
    import_captions("ride", "a man riding a horse", "a horse")
    library.import_captions(write_subtitles(tmp_path / "x.srt", ["Faster!"], 1), video="ride")
    import_captions("ride", "a woman riding a horse", "a horse")
    assert (library.find("ride").version, texts(library, "ride")) == (3, ["Faster!"])


def test_imported_subtitles_leave_the_threshold(library, import_captions, tmp_path):
    import_captions("ride", "a man riding a horse", "a person riding a horse")
    library.consolidate("ride", threshold=0.95)
    library.import_captions(write_subtitles(tmp_path / "ride.srt", ["Faster!"], 1))
    assert {change.kind for change in library.diff("ride").changes} == {"setting", "passage"}


def test_a_version_of_words_alone_says_why_it_has_no_caption(worded, tmp_path):
    worded.ingest(write_clip(tmp_path / "clip.mp4"), extract="speech,screen")
    with pytest.raises(InputError, match="without captions or objects"):
        worded.caption("clip")


def test_what_is_said_stays_text(library, import_captions, command, tmp_path):
    import_captions("ride", "a man riding a horse", "a horse")
    (tmp_path / "ride.srt").write_text(f"1\n00:00:00,000 --> 00:00:01,000\n{AWKWARD}\x1b[2J\n")
    command("import", tmp_path / "ride.srt")
    said = [f"{AWKWARD} [2J"]
    assert texts(library, "ride") == said
    assert library.search(AWKWARD)[0].evidence.passages[0].text == said[0]
    for format in ("srt", "vtt"):
        command("export", "ride", "--transcript", "-o", tmp_path / f"again.{format}")
        assert "<script>" not in (tmp_path / f"again.{format}").read_text()
        command("import", tmp_path / f"again.{format}", "--video", "ride")
        assert texts(library, "ride") == said
    assert AWKWARD in command("transcript", "ride").stdout
    assert json.loads(command("summarize", "ride", "--json").stdout)["chapters"][0]["title"]


def test_wrong_requests_say_what_is_wrong(library, import_captions, tmp_path):
    import_captions("ride", "a man riding a horse")
    with pytest.raises(NotFoundError, match="--video"):
        library.import_captions(write_subtitles(tmp_path / "other.srt", ["Hello."], 1))
    with pytest.raises(InputError, match="cannot read it"):
        library.import_captions(tmp_path / "ride.srt")
    with pytest.raises(SettingsError, match="choose speech, subtitles or screen"):
        library.transcript("ride", source="sound")
    with pytest.raises(SettingsError, match="transcript with json"):
        library.export("ride", "json", transcript=True)
    with pytest.raises(SettingsError, match="both"):
        library.export("ride", "vtt", transcript=True, chapters=True)


def test_past_the_limit_speech_is_joined_and_brief_screen_text_left_out(monkeypatch, caplog):
    monkeypatch.setattr(passage_limit, "MAX_PASSAGES", 2)
    many = [Passage("speech", at, at + length, str(at)) for at, length in enumerate([2, 1, 3])]
    assert [(p.start, p.end, p.text) for p in passage_limit.fewer_spoken(many)] == [
        (0, 2, "0 1"),
        (2, 5, "2"),
    ]
    assert passage_limit.fewer_shown(many, "clip") == many[::2]
    assert "too much text" in caplog.text
