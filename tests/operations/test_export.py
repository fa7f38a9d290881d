"""Exports, read back by the libraries that players and graph tools use."""

import html
import io
import json
from dataclasses import replace
from types import SimpleNamespace

import av
import networkx
import pytest

from reelgraph import SettingsError
from reelgraph.operations import export

DAY = [*["a man is cooking in a kitchen"] * 50, *["a dog is running on a beach"] * 40]


def cues(text, path):
    path.write_text(text, encoding="utf-8")
    with av.open(str(path)) as file:
        packets = [packet for packet in file.demux() if packet.size]
        return [
            (p.pts * p.time_base, (p.pts + p.duration) * p.time_base, bytes(p).decode())
            for p in packets
        ]


def with_events(library, events):
    parts = {"contents": library.show("v"), "audits": library.audit("v"), "events": events}
    parts["stored_events"] = events
    return SimpleNamespace(**{name: lambda part=part: part for name, part in parts.items()})


@pytest.mark.parametrize("format", ["vtt", "srt"])
def test_subtitles_hold_the_events_or_the_chapters(format, library, import_captions, tmp_path):
    import_captions("day", *DAY, "a dog is catching a ball")
    path = tmp_path / f"day.{format}"
    assert cues(library.export("day", format), path) == [
        (event.start, event.end, event.sentence) for event in library.events("day")
    ]
    assert cues(library.export("day", format, chapters=True), path) == [
        (0, 49.5, "A man is cooking in a kitchen."),
        (49.5, 90, "A dog is running on a beach."),
    ]


def test_markup_and_line_breaks_in_a_sentence_stay_text(library, import_captions, tmp_path):
    import_captions("v", "a dog")
    (event,) = library.events("v")
    odd = replace(event, start=3600, end=3600, sentence="<b>A</b> & {\\an8}\n\n1\n0:01 --> 0:02\0")
    given = with_events(library, [odd])
    for format in ("vtt", "srt"):
        ((start, end, text),) = cues(
            export.writer(format, False, False, None)(given), tmp_path / f"v.{format}"
        )
        assert (start, end, "<b>" in text, "-->" in text) == (3600, 3601, False, False)
    graph = networkx.parse_graphml(export.writer("graphml", False, False, None)(given))
    assert graph.nodes[event.id]["label"].startswith("<b>A</b> & ")


@pytest.mark.parametrize("format", ["vtt", "srt"])
def test_cues_keep_their_words_and_times(format, library, import_captions, tmp_path):
    """These are what a subtitle library would restyle, drop, merge or cut short."""
    import_captions("v", "a dog")
    (event,) = library.events("v")
    wanted = [
        (0, 9, r"C:\New\home\notes {in braces}"),
        (1, 2, r"{\p1} is no drawing, nor {\an8} a place"),
        (1, 2, "Tom &amp; <i>Jerry</i> --> home"),
        (359_999, 360_000, "The end of the longest video."),
        (360_000, 360_001, "A caption imported for its last moment."),
    ]
    events = [replace(event, start=start, end=end, sentence=text) for start, end, text in wanted]
    written = export.writer(format, False, False, None)(with_events(library, events))
    shown = html.unescape if format == "vtt" else str
    assert [
        (start, end, shown(text).replace("\u2060", ""))
        for start, end, text in cues(written, tmp_path / f"v.{format}")
    ] == wanted
    assert "<i>" not in written
    assert "{\\an8}" not in written


def test_graphml_and_json_hold_the_graph_and_its_evidence(library, import_captions):
    import_captions("<ride> & 馬", "a man is riding a horse", "a man is riding a brown horse")
    name = "<ride> & 馬"
    graph = networkx.read_graphml(io.BytesIO(library.export(name, "graphml").encode()))
    assert graph.graph["name"] == name
    labels = dict(graph.nodes(data="label"))
    edges = {(labels[a], label, labels[b]) for a, b, label in graph.edges(data="label")}
    assert edges >= {
        ("man", "ride", "horse"),
        ("horse", "seen_in", "a man is riding a brown horse"),
        ("A man is riding a horse.", "subject", "man"),
    }
    whole = json.loads(library.export(name, "json"))
    assert [len(whole[key]) for key in ("frames", "entities", "audits", "events")] == [2, 2, 2, 1]


def test_a_video_with_no_events_exports_no_cues(library, import_captions):
    import_captions("void", "...")
    assert library.export("void", "vtt", chapters=True) == library.export("void", "vtt")
    assert (library.export("void", "vtt"), library.export("void", "srt")) == ("WEBVTT\n\n", "")
    with pytest.raises(SettingsError, match="choose vtt, srt, graphml, json or mot"):
        library.export("void", "doc")
