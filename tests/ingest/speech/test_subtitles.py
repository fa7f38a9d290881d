from fractions import Fraction

import av
import pytest
from av.stream import Disposition

from reelgraph.errors import InputError
from reelgraph.ingest.speech.subtitle_files import subtitles_beside
from reelgraph.ingest.speech.subtitles import from_file, from_track
from reelgraph.ingest.video.file import VideoFile
from tests.clips import write_clip

SRT = """1
00:00:01,000 --> 00:00:02,500
{\\an8}<i>Café</i> for
<font color="red">two</font>

2
00:00:03,000 --> 00:00:04,000
List<int> & {x} in C:\\New&copy
"""
VTT = """WEBVTT - a title

STYLE
::cue { color: red }

NOTE no cue

first
00:01.000 --> 00:02.500 align:start
<v Ann>Café <00:00:01.500><c.loud>for</c> two

00:03.000 --> 00:04.000
List&lt;int&gt; &amp; {x} in C:\\New&amp;copy
"""
CUES = [(1, 2.5, "Café for two"), (3, 4, "List<int> & {x} in C:\\New&copy")]


def cues(passages):
    return [(passage.start, passage.end, passage.text) for passage in passages]


def saved(folder, content, name="a.srt"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize(
    "content",
    [
        SRT,
        VTT,
        SRT.encode("utf-16"),
        VTT.encode("utf-8-sig"),
        VTT.replace("\n", "\r"),
        SRT.replace("two", "\x1b[32mtwo\x1b[0m"),
        "\n" + SRT.replace("\n", "\r\n"),
    ],
)
def test_a_file_as_it_is_saved_gives_its_words_and_no_markup(content, tmp_path):
    assert cues(from_file(saved(tmp_path, content), 6)) == CUES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SRT.encode("cp1252"), "not UTF-8"),
        ("", "no SubRip or WebVTT"),
        ("#EXTM3U\nother.ts\n", "no SubRip or WebVTT"),
        ("WEBVTT\n\n", "no cue"),
        pytest.param(SRT + "word " * 2001, "limit of 10,000 characters", id="long cue"),
        pytest.param(SRT * 200_000, "limit of 20 MB", id="long file"),
        (SRT.replace("00:00:", "01:00:"), "after the video's end"),
        (
            "".join(
                f"{n}\n00:00:00,{n}00 --> 00:00:00,{n}33\niso 100\n\n" for n in [*range(10)] * 2
            )
            + "".join(f"1\n00:00:01,{n}00 --> 00:00:01,{n}33\niso 100\n\n" for n in range(10)),
            "camera's log",
        ),
    ],
)
def test_a_file_that_cannot_be_used_says_why(content, cause, tmp_path):
    with pytest.raises(InputError, match=rf"a\.srt: .*{cause}"):
        from_file(saved(tmp_path, content), 6)


def test_lines_that_roll_up_are_said_once(tmp_path):
    rolling = """WEBVTT

00:00.000 --> 00:01.990
one two

00:01.990 --> 00:02.000
one two

00:02.000 --> 00:04.000
one two
three four

00:04.000 --> 00:05.000
three four
"""
    assert [text for *_, text in cues(from_file(saved(tmp_path, rolling), 6))] == [
        "one two",
        "three four",
        "three four",
    ]


def test_the_files_beside_a_video_are_known_by_their_names(tmp_path):
    ours = ["v1.2.SRT", "v1.2.mp4.vtt", "V1.2.en.srt", "v1.2.de-AT.vtt", "v1.2.fra.sdh.srt"]
    for name in [*ours, "v1.srt", "v1.2.chapters.vtt", "v1.2.en.forced.srt", "v1.2.old.srt"]:
        (tmp_path / name).touch()

    def found(language):
        return [file.name for file in subtitles_beside(tmp_path / "v1.2.mp4", language)]

    assert (found(None), found("fr")[0]) == (ours, ours[-1])


def with_tracks(folder, *tracks):
    """Each is a text, a language and a disposition."""
    with (
        av.open(str(write_clip(folder / "plain.mkv", offset=10))) as plain,
        av.open(str(folder / "with.mkv"), "w") as target,
    ):
        video, packets = target.add_stream_from_template(plain.streams.video[0]), []
        for text, language, disposition in tracks:
            with av.open(str(saved(folder, SRT))) as source:
                stream = target.add_stream_from_template(source.streams[0])
            stream.metadata["language"], stream.disposition = language, disposition
            packets.append(packet := av.Packet(text.encode()))
            packet.stream, packet.time_base = stream, Fraction(1, 1000)
            packet.pts, packet.dts, packet.duration = 11_000, 11_000, 1500
        for packet in (each for each in plain.demux() if each.size):
            packet.stream = video
            target.mux(packet)
        target.mux(packets)
    return VideoFile(folder / "with.mkv")


def test_the_best_whole_track_is_taken_on_the_pictures_clock(tmp_path):
    video = with_tracks(
        tmp_path,
        ("Only this line", "eng", Disposition.forced | Disposition.default),
        ("Hallo", "ger", Disposition(0)),
        ("<i>Hello</i>", "eng", Disposition.default),
    )
    assert cues(from_track(video, None)) == [(1, 2.5, "Hello")]
    assert [(each.text, each.language) for each in from_track(video, "de")] == [("Hallo", "de")]
