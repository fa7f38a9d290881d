"""Files and imports becoming versions. Frames go to a mock endpoint; all else is real."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image

from reelgraph import Library
from tests.clips import HEIGHT, WIDTH, place, read_clock, write_clip
from tests.mock_server import chat


@pytest.fixture
def clip(tmp_path):
    return write_clip(tmp_path / "clip.mp4")


@pytest.fixture
def mocked(remote):
    with Library(**remote) as library:
        yield library


def test_an_audit_shows_the_right_frames_after_the_file_has_gone(mocked, server, clip):
    server.script = [chat("A dog is on a couch."), chat("A cat is on a table.")] * 2
    mocked.ingest(clip)
    shown = mocked.show(clip)
    assert (shown.name, shown.duration, shown.width, shown.height) == ("clip.mp4", 6, WIDTH, HEIGHT)
    clip.unlink()
    (cat,) = mocked.audit(clip, "Cat")
    assert [(f.time, f.similarity) for f in cat.frames] == [(2.2, None), (5.2, 1)]
    for frame in cat.frames:
        assert read_clock(Image.open(frame.thumbnail)) == pytest.approx(frame.time, abs=0.15)
    assert mocked.caption("clip.mp4").citations


def test_settings_decide_between_unchanged_and_a_new_version(mocked, remote, server, clip):
    def ingest(library, **options):
        (outcome,) = library.ingest(clip, **options)
        assert library.list()[0].version == outcome.version
        return outcome.status, outcome.version, len(server.requests)

    assert ingest(mocked) == ("ingested", 1, 4)
    assert ingest(mocked) == ("unchanged", 1, 4)
    assert ingest(mocked, frames=2) == ("ingested", 2, 6)
    assert ingest(mocked) == ("unchanged", 1, 6)
    with Library(**remote, threshold=1) as strict:
        assert ingest(strict) == ("ingested", 3, 6)  # the stored captions serve


def test_caption_keeps_the_current_version_unless_a_chosen_setting_differs(mocked, clip):
    assert mocked.caption(clip).version == 1
    mocked.consolidate(clip, threshold=0.9)
    assert mocked.caption(clip).version == 2
    assert mocked.caption("clip.mp4", frames=2).version == 3
    assert mocked.caption(clip, version=1).version == 1


def test_a_copy_is_the_same_video_and_a_move_is_followed(mocked, clip, tmp_path):
    (first,) = mocked.ingest(clip)
    (copy,) = mocked.ingest(shutil.copy(clip, tmp_path / "copy.mp4"))
    assert (copy.video, copy.status, mocked.list()[0].path) == (first.video, "unchanged", str(clip))
    moved = clip.rename(tmp_path / "moved.mp4")
    mocked.ingest(moved)
    assert [(video.name, video.path) for video in mocked.list()] == [("moved.mp4", str(moved))]


def test_bad_files_fail_alone_with_one_line_each(mocked, clip, tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "junk.mp4").write_bytes(b"junk" * 999)
    os.mkfifo(tmp_path / "pipe.mp4")
    causes = {
        "absent.mp4": "no such file",
        "empty.mp4": "the file is empty",
        "junk.mp4": "it is not a video, or is too damaged to decode",
        "pipe.mp4": "it is not a regular file",
    }
    *bad, good = mocked.ingest([*(tmp_path / name for name in causes), clip])
    assert [(o.status, o.name, o.error) for o in bad] == [
        ("failed", name, f"{tmp_path / name}: {cause}.") for name, cause in causes.items()
    ]
    assert [video.video for video in mocked.list()] == [good.video]


def test_a_captioner_that_fails_midway_stores_nothing_and_is_not_asked_again(
    mocked, server, clip, home
):
    server.script = [chat("A dog.")] * 5 + [(400, "no", {})]
    (outcome,) = mocked.ingest(clip, frames=8)
    assert outcome.error.startswith("clip.mp4: The captioner at")
    assert mocked.list() == list(home.glob("thumbnails/*/*")) == []
    (journal,) = home.glob("unfinished/*")
    with journal.open("a") as file:
        file.write('\n[4.1, "A d')  # as a kill would leave it
    assert mocked.ingest(clip, frames=8)[0].status == "ingested"
    assert [f.caption == "A dog." for f in mocked.show(clip).frames] == [True] * 5 + [False] * 3
    assert (len(server.requests), journal.exists()) == (9, False)


def test_another_prompt_does_not_go_on_from_an_interrupted_run(mocked, remote, server, clip, home):
    server.script = [chat("A dog."), (400, "no", {})]
    mocked.ingest(clip)
    with Library(**remote, prompt="What is this?") as other:
        other.ingest(clip)
        assert "A dog." not in [frame.caption for frame in other.show(clip).frames]
    mocked.delete(clip)
    assert list(home.glob("unfinished/*")) == []


def test_what_stays_on_screen_outranks_what_is_sampled_more(mocked, server, tmp_path):
    def draw(time):
        return place(0 if time < 50 else 1, None if time < 50 else int(time - 50) * 12)

    clip = write_clip(tmp_path / "a.mkv", range(60), draw=draw)
    server.script = [chat("A cat is on a couch.")]
    assert [cited.name for cited in mocked.caption(clip, top_k=1).citations] == ["cat", "couch"]
    assert len(server.requests) > 2


def test_two_ingestions_at_once_caption_the_video_once(mocked, remote, server, clip):
    mocked.db_start()
    with Library(**remote) as other, ThreadPoolExecutor() as pool:
        outcomes = [each for (each,) in pool.map(lambda one: one.ingest(clip), [mocked, other])]
    assert sorted(outcome.status for outcome in outcomes) == ["ingested", "unchanged"]
    assert len(server.requests) == 4


def test_malformed_parser_output_is_counted_and_reported(remote, clip, caplog):
    with Library(**remote, parser="google/flan-t5-small") as library:  # it knows no FACTUAL
        (outcome,) = library.ingest(clip, frames=2)
        assert (outcome.status, outcome.malformed) == ("ingested", 2)
        assert library.versions(clip)[0].malformed == 2
    assert "2 piece(s) of the parser's output were malformed" in caplog.text


def test_a_folder_that_holds_no_model_is_named(remote, clip, tmp_path):
    with Library(**remote, parser=str(tmp_path)) as library:
        (outcome,) = library.ingest(clip)
    assert f"Cannot use the model {tmp_path}" in outcome.error


def test_an_import_that_names_a_file_gets_its_thumbnails(library, import_captions, clip):
    outcome = import_captions("clip.mp4", "a dog", "a cat")
    shown = library.show(clip)
    assert (shown.video, shown.duration, shown.frames[-1].end) == (outcome.video, 6, 6)
    assert read_clock(Image.open(shown.frames[1].thumbnail)) == pytest.approx(1, abs=0.15)


def test_an_import_that_names_a_stored_video_is_a_version_of_it(mocked, import_captions, tmp_path):
    (tmp_path / "far").mkdir()
    (first,) = mocked.ingest(write_clip(tmp_path / "far" / "away.mp4"))
    second = import_captions("away.mp4", "a dog")
    assert (second.video, second.version) == (first.video, 2)
    assert Path(mocked.show(first.video).frames[0].thumbnail).exists()


def test_an_import_by_name_alone(library, import_captions):
    name = 'it\'s `a` "name" }) // $x'
    assert import_captions(name, "a dog", "").status == "ingested"
    assert import_captions(name, "a dog", "").status == "unchanged"
    assert import_captions(name, "a dog", "", "a cat").version == 2
    shown = library.show(name)
    assert (shown.name, shown.duration, shown.path) == (name, 2, None)
    assert [frame.caption for frame in shown.frames] == ["a dog", "", "a cat"]


@pytest.mark.usefixtures("clip")
def test_one_bad_video_does_not_stop_an_import(library, tmp_path):
    rows = "video,time,caption\nclip.mp4,2500,a dog\nbad,x,a dog\ngood,0,a dog"
    (tmp_path / "rows.csv").write_text(rows)
    late, bad, good = library.import_captions(tmp_path / "rows.csv")
    assert "a caption is at 2500 s, but the video ends at 6 s" in late.error
    assert (bad.status, good.status) == ("failed", "ingested")


def test_empty_long_and_foreign_captions_do_not_derail_their_video(
    library, import_captions, caplog
):
    odd = ("", "男人在骑马。", "мужчина едет", "un homme à cheval", "🐎", "ø 7", "a dog " * 40_000)
    import_captions("mixed", "a man riding a horse", "a man riding a horse", *odd)
    assert [frame.caption for frame in library.show("mixed").frames[2:]] == [*map(str.strip, odd)]
    assert library.caption("mixed").text == "A man is riding a horse."
    assert library.caption("mixed", paragraph=True).text.startswith("A man is riding a horse.")
    assert "mixed: 2 caption(s) are not in English" in caplog.text
