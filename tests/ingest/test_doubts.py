"""What one frame claims needs a neighbour or the pixels to bear it out."""

import json
from dataclasses import replace

import pytest

from reelgraph.cli.browse import print_audits
from reelgraph.ingest.doubts import with_doubts
from reelgraph.models.footage import footage
from reelgraph.scene.graph import (
    Entity,
    Frame,
    Mention,
    MentionKey,
    Relation,
    SceneGraph,
    Track,
    VideoGraph,
)
from reelgraph.scene.telling import believed

BOX = (0.4, 0.2, 0.6, 0.9)


def doubts(said, leads=None, confidences=None, tracks=(), detections=(), caption_from=None):
    """Each frame has a man, a verb and a thing. Unlisted words and things fit the pixels well."""
    frames, entities = [], {}
    for at, (verb, thing) in enumerate(said):
        mentions = (Mention("man", track=0 if tracks else None), Mention(thing))
        graph = SceneGraph(mentions, (Relation(0, verb, 1, wording=verb),))
        frame = Frame(at + 0.5, at, at + 1, "", graph=graph, detections=detections)
        frames.append(replace(frame, caption_from=caption_from) if at else frame)
        for place, mention in enumerate(mentions):
            entities.setdefault(mention.name, []).append(MentionKey(at, place))
    graph = VideoGraph(
        tuple(
            Entity(n, (), (*keys,), (confidences or {}).get(n, 0.9)) for n, keys in entities.items()
        )
    )

    def lead(_, words):
        return next((value for word, value in (leads or {}).items() if word in words), 0.1)

    done = with_doubts(frames, graph, tracks, lead)
    return [[word for m in frame.graph.mentions for word in m.doubted] for frame in done]


SITTING = [("sitting in", "car")] * 2


@pytest.mark.parametrize(("lead", "doubted"), [(0.1, []), (0.08, ["drive"]), (0.03, ["drive"])])
def test_a_lone_action_must_fit_nearly_as_well_as_its_rivals(lead, doubted):
    assert doubts([*SITTING, ("driving", "car")], {"driving": lead}) == [[], [], doubted]


def test_a_neighbour_bears_an_action_out_but_not_with_another_object():
    weak = {"holding": 0.03}
    assert doubts([("holding", "cup")] * 2, weak) == [[], []]
    assert doubts([("holding", "cup"), ("holding", "gun")], weak) == [["hold"], ["hold"]]


def test_a_look_alike_does_not_bear_out_the_caption_that_it_took():
    said, weak = [("holding", "cup")] * 2, ({"holding": 0.03}, {"cup": 0.3})
    assert doubts(said, *weak) == [[], []]
    assert doubts(said, *weak, caption_from=0.5) == [["hold", "cup"]] * 2


@pytest.mark.parametrize(("shift", "doubted"), [(0, ["walk"]), (0.35, [])])
def test_someone_whose_track_stands_still_is_not_walking(shift, doubted):
    last = (BOX[0] + shift, BOX[1], BOX[2] + shift, BOX[3])
    track = Track("person", (0, 3), (BOX, last), (), fixed_camera=True)
    assert doubts([*SITTING, ("walking down", "hall")], tracks=[track])[2] == doubted


def test_a_thing_needs_more_confidence_if_one_frame_alone_names_it():
    said = [*SITTING, ("sitting in", "tent")]
    assert doubts(said, confidences={"car": 0.3, "tent": 0.3}) == [[], [], ["tent"]]
    assert doubts(said, confidences={"car": 0.05}) == [["car"], ["car"], []]
    assert doubts(said, confidences={"car": 0.05}, detections=None) == [[], [], []]


def test_captions_of_which_no_word_fits_the_pictures_are_not_judged_by_them():
    unseen = dict.fromkeys(("man", "tent"), 0.01)
    assert doubts([("sitting in", "tent")], {"man": 0}, unseen, detections=None) == [[]]


@pytest.mark.parametrize(
    ("wording", "park", "left"),
    [
        ("sitting on", True, ("", ["sitting in"])),
        ("sitting on", False, ("sitting", [])),
        ("holding", False, ("", [])),
        ("looking at", False, ("", [])),
    ],
)
def test_an_action_outlives_its_doubted_place_but_not_its_object(wording, park, left):
    mentions = (Mention("man"), Mention("bench", doubted=("bench",)), Mention("park"))
    relations = (Relation(0, "x", 1, wording=wording), Relation(1, "in", 2, wording="in"))
    graph = believed(SceneGraph(mentions, relations[: 1 + park]))
    assert (graph.mentions[0].remark, [r.wording for r in graph.relations]) == left


def test_an_invented_thing_is_audited_but_never_told(library, tmp_path, capsys):
    clip = footage("carphone_pristine.mp4")
    said = ["a man in a suit is sitting in a car"] * 3
    said.insert(1, "a man is jumping on a trampoline")
    rows = [{"video": str(clip), "time": t, "caption": text} for t, text in enumerate(said)]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    library.import_captions(tmp_path / "rows.jsonl")

    told = [library.caption(clip, **how).text for how in ({"top_k": 8}, {"paragraph": True})]
    for text in (*told, library.export(clip, "srt")):
        assert "car" in text
        assert "jump" not in text
        assert "trampoline" not in text
    (man,), (trampoline,) = (library.audit(clip, name) for name in ("man", "trampoline"))
    assert trampoline.confidence < 0.2 < 0.5 < man.confidence
    assert [frame.doubted for frame in man.frames] == [[], ["jump"], [], []]
    print_audits([trampoline])
    assert "[doubted: trampoline]" in capsys.readouterr().out

    library.backup(tmp_path / "all.zip")
    library.delete(clip)
    library.restore(tmp_path / "all.zip")
    assert library.audit(clip, "trampoline") == [trampoline]


@pytest.mark.parametrize(("doubted", "left"), [("hang", []), ("line", ["putting down"])])
def test_no_half_of_an_action_is_left_to_mislead(doubted, left):
    verb = {"hang": "hanging", "line": "putting"}[doubted]
    mentions = [Mention(name, doubted=(doubted,)) for name in ("woman", "clothes", "line")]
    relations = (Relation(0, "x", 1, wording=verb), Relation(0, "on", 2, wording="on"))
    assert [r.wording for r in believed(SceneGraph((*mentions,), relations)).relations] == left
