"""What a reader sees while another command changes its video, in the real database."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from itertools import count

import pytest

from reelgraph import NotFoundError
from reelgraph.graphstore import captions, locks, reads, search_keys, transfer, writes
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.operations import caption
from tests.serving import until

RIDING = ["a man is riding a horse"] * 30


@contextmanager
def meanwhile(*readers, allowed=()):
    """Each reader keeps giving what it gave at first, or raises an allowed error."""

    def read(reader, expected):
        while not done.is_set():
            with suppress(*allowed):
                assert reader() == expected

    done, expected = threading.Event(), [reader() for reader in readers]
    with ThreadPoolExecutor(len(readers)) as pool:
        running = pool.map(read, readers, expected)
        try:
            yield
        finally:
            done.set()
        list(running)


def test_a_reader_gets_all_of_a_video_or_is_told_that_it_has_gone(library, import_captions):
    methods = (library.show, library.audit, library.events, library.graph, library.versions)
    ks = count()
    for _ in range(3):
        import_captions("v", *RIDING)
        with meanwhile(
            *(lambda method=method: method("v") for method in methods),
            lambda: library.caption("v", top_k=next(ks) % 100 + 1).text,
            allowed=[NotFoundError],
        ):
            time.sleep(0.3)
            library.delete("v")


def test_a_video_never_goes_missing_while_its_version_is_switched(library, import_captions):
    import_captions("v", *RIDING)
    library.consolidate("v", threshold=0.5)
    with meanwhile(
        lambda: [video.name for video in library.list()],
        lambda: [cover.name for cover in library.covers().covers],
        lambda: [version.current for version in library.versions("v")].count(True),
        lambda: len(library.show("v").frames),
    ):
        for turn in range(20):
            library.use("v", turn % 2 + 1)


def test_every_read_of_a_video_waits_for_its_writer(library, database, import_captions, home):
    stored = import_captions("v", *RIDING)
    video, (version,) = library.find("v"), library.versions("v")
    key = captions.CaptionKey(version.id, 1, "any")
    probe = search_keys.Probe()
    of_video = [
        (reads.versions, stored.video),
        (reads.thumbnails, stored.video),
        (reads.nearest_thumbnail, stored.video, 0),
        (transfer.read_video, stored.video),
        (search_keys.candidate_frames, probe, {(version.id, 0)}),
    ]
    of_version = [
        (reads.contents, video, version, home),
        (reads.audit, version.id, home),
        (captions.top_subgraph, version.id, 1),
        (captions.events, version.id),
        (captions.chapter_times, version.id, [0]),
        (captions.stored_caption, key),
        (captions.store_caption, key, version.created_at, "A man.", [], []),
        (reads.frames, version.id),
        (reads.events, version.id),
        (search_keys.pictures, version.id),
        (transfer.read_version, version.id),
    ]
    with ThreadPoolExecutor(len(of_video + of_version)) as pool:
        with database.session() as session, session.begin_transaction() as deleting:
            deleting.run(f"{locks.LOCK} RETURN 1", video=stored.video).consume()
            calls = [pool.submit(read, database, *rest) for read, *rest in of_video + of_version]
            assert not wait(calls, timeout=2).done
            assert library.list() == [video]
            # This transaction is not tried again, so a deadlock with a reader would fail here.
            deleting.run(writes.REMOVE_VIDEO, video=stored.video).consume()
        assert not any(call.result() for call in calls[: len(of_video)])
        assert {type(call.exception()) for call in calls[len(of_video) :]} == {NotFoundError}


def test_a_listing_waits_only_for_a_video_that_is_half_changed(library, database, import_captions):
    stored = import_captions("v", *RIDING[:2])
    import_captions("w", *RIDING[:2])
    database.write("MATCH (:Video {name: 'v'})-[current:CURRENT]->() DELETE current")
    assert [video.name for video in library.list()] == ["w"]
    with ThreadPoolExecutor() as pool:
        with database.session() as session, session.begin_transaction() as switching:
            switching.run(writes.USE, video=stored.video, number=1).consume()
            calls = [pool.submit(library.list), pool.submit(lambda: library.covers().covers)]
            assert not wait(calls, timeout=1).done
        assert [[video.name for video in call.result()] for call in calls] == [["v", "w"]] * 2


def test_a_caption_is_not_stored_with_a_video_that_took_its_place(
    library, import_captions, monkeypatch
):
    def replaced_while_writing(*arguments):
        library.delete("v")
        import_captions("v", "a dog is chasing a ball")
        return write_caption(*arguments)

    write_caption = caption.write_caption
    import_captions("v", *RIDING[:2])
    with monkeypatch.context() as patch:
        patch.setattr("reelgraph.operations.caption.write_caption", replaced_while_writing)
        with pytest.raises(NotFoundError, match="just been removed"):
            library.caption("v")
    assert "dog" in library.caption("v").text


def test_a_command_that_waits_says_what_for(library, database, import_captions, home, caplog):
    video = import_captions("v", *RIDING[:2]).video
    with ThreadPoolExecutor() as pool:
        with database.session() as session, session.begin_transaction() as holding:
            holding.run(f"{locks.LOCK} RETURN 1", video=video).consume()
            showing = pool.submit(library.show, "v")
            until(lambda: "changing the same data in Neo4j. Blocked by" in caplog.text)
        assert showing.result().video == video
        with Thumbnails(home, database).changing(video):
            deleting = pool.submit(library.delete, "v")
            until(lambda: f"another command that is working on the video {video}" in caplog.text)
        assert deleting.result().video == video


def test_closing_lets_other_threads_finish(library, import_captions):
    import_captions("v", *RIDING[:2])
    with meanwhile(library.list, lambda: library.show("v"), lambda: library.cypher("RETURN 1")):
        for _ in range(30):
            library.close()
            time.sleep(0.03)
