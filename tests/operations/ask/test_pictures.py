"""Questions that go to the real vision model, about frames whose captions say little."""

import json

from reelgraph.models.footage import footage


def test_the_vision_model_is_asked_only_about_what_is_there(library, tmp_path):
    row = {"video": str(footage("carphone_pristine.mp4")), "time": 2, "caption": "a man"}
    (file := tmp_path / "captions.jsonl").write_text(json.dumps(row))
    video = library.import_captions(file)[0].video

    reply = library.ask("What is the man wearing?", video=video)
    assert "suit" in reply.answer.lower() or "tie" in reply.answer.lower()
    assert (reply.cypher, [(each.video, each.source) for each in reply.evidence]) == (
        None,
        [(video, "picture")],
    )
    seen = library.ask("Is the man sitting in a car?", video=video)
    assert (seen.answer[:4], seen.evidence[0].source) == ("Yes.", "picture")
    for question in (
        "What colour is the elephant?",
        "What is the man cooking?",
        "What is the man's name?",
        "Is there a unicorn?",
        "When does the man play the piano?",
    ):
        assert (question, library.ask(question, video=video).answer) == (question, None)
