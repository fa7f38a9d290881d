from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reelgraph.errors import InputError
from reelgraph.ingest.captions.caption_file import read_caption_file

CLEAN = {"café": {(0.0, "a man, a dog"), (62.5, "a cat")}}


@pytest.fixture
def read(tmp_path):
    def run(content):
        (tmp_path / "rows").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_caption_file(tmp_path / "rows")

    return run


@pytest.mark.parametrize(
    "text",
    [
        'video,time,caption\ncafé,0,"a man, a dog"\ncafé,62.5,a cat\n',
        '\ufeffVideo , TIME,Caption,\r\n\r\ncafé ,0, "a man, a dog",\r\n,,,\r\ncafé,1:02.5,a cat',
        "My captions\n\ncaption;video;time\na cat;café;62,5\na man, a dog;café;0\n",
        "sep=\t\rvideo\ttime\tcaption\tn\rcafé\t0s\ta man, a dog\t1\rcafé\t00:01:02,500\ta cat\t2",
        'video,time,caption\ncafé,0,"a man,\na dog"\nvideo,time,caption\ncafé,00:01:02.500,a cat',
        'video,time,caption\ncafé,0,"\x1b[32ma man, a dog\x1b[0m"\ncafé,6.25E+01,a cat\x00',
        '{"video":"café","time":0,"caption":"a man, a dog"}\n\n'
        '{"Video":"café","time":"62.5","caption":" a  cat","score":1}\r\n',
    ],
)
def test_files_as_people_save_them_read_as_the_clean_one(read, text):
    assert {video.reference: video.captions for video in read(text)} == CLEAN


def test_a_name_spelt_two_ways_is_one_video_or_a_warning(read, caplog):
    videos = read("video,time,caption\ncafé,0,a\ncafe\u0301,1,b\nCAFÉ,2,c")
    assert [(v.reference, len(v.captions)) for v in videos] == [("café", 2), ("CAFÉ", 1)]
    assert "line 4: 'CAFÉ' is taken for another video than 'café'" in caplog.text


def test_a_null_caption_is_an_empty_one(read):
    (video,) = read('{"video":1,"time":0,"caption":null}\n{"video":1,"time":1,"caption":"a"}')
    assert (video.error, video.captions) == (None, {(0, ""), (1, "a")})


def test_frames_stand_for_the_time_nearest_them(read):
    (video,) = read("video,time,caption\nv,5,b\nv,1,a\nv,1,a")
    assert [(f.start, f.time, f.end) for f in video.frames(8)] == [(0, 1, 3), (3, 5, 8)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("bad,soon,a cat", "the time 'soon'"),
        ("bad,-1,a cat", "the time '-1'"),
        ("bad,nan,a cat", "the time 'nan'"),
        ("bad,1:75,a cat", "the time '1:75'"),
        ('bad,"1,250",a cat', "decimals or thousands"),
        ("bad,1,a cat, a dog", "more cells than the header"),
        ("bad,1", "no caption"),
    ],
)
def test_a_bad_row_fails_only_its_own_video(read, row, cause):
    good, bad = read(f"Title\nvideo,time,caption\ngood,0,a dog\n{row}\n")
    assert good.error is None
    assert "line 4 (bad)" in str(bad.error)
    assert cause in str(bad.error)


@pytest.mark.parametrize("time", ["true", "null", "NaN", "1e999", "[1]", "1" + "0" * 400])
def test_json_times_that_are_no_times(read, time):
    (video,) = read(f'{{"video": "v", "time": {time}, "caption": "a cat"}}')
    assert "line 1 (v): the time" in str(video.error)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "is empty"),
        ("video,time,caption\n", "no rows"),
        ("video,caption\nv,a cat", "header of video, time and caption"),
        ("video,time,time,caption\nv,1,2,a cat", "two columns are named time"),
        ("video,time,caption\n,1,a cat", "line 2: the row needs a video"),
        ('video,time,caption\nv,1,"a cat\nv,2,a dog', "line 2: the row is not valid CSV"),
        ('{"video": "v", "time": 1, "caption": "a"}\n{"video"', "line 2: it is not a JSON object"),
        ("video,time,caption\ncafé,1,a".encode("cp1252"), "Save it as UTF-8"),
        ("video,time,caption\nv,1,a".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_an_unreadable_file_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_row_of_totals_does_not_become_a_video(read):
    _, total = read("video,time,caption\nv,1,a cat\nTotal,1,")
    assert "every caption of Total is empty" in str(total.error)


def test_too_many_captions_for_one_video(read):
    (video,) = read("video,time,caption\n" + "".join(f"v,{t},a\n" for t in range(5001)))
    assert "at most 5000 captions" in str(video.error)


def test_a_very_long_caption_is_kept_whole_up_to_the_limit(read):
    kept, over = read(f"video,time,caption\nv,0,{'a' * 200_000}\nw,0,{'a' * 1_000_001}")
    assert kept.captions == {(0, "a" * 200_000)}
    assert "line 3 (w): the caption is over 1,000,000 characters" in str(over.error)


_PIECES = st.sampled_from(
    [*',;\t"\n\r{}[]:\\ é\0', "video", "time", "caption", "v", "1", "1,5", "0:07", "1e999", "null",
     '{"video": "v", "time": 1, "caption": "a"}', '"\\ud800"', "v,2,a dog\n"]
)  # fmt: skip


@settings(max_examples=500, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["", "video,time,caption\n", "{"]), st.lists(_PIECES, max_size=20))
def test_any_file_gives_sound_frames_or_a_message(read, start, pieces):
    with suppress(InputError):
        for video in read(start + "".join(pieces)):
            for frame in [] if video.error else video.frames(0):
                assert 0 <= frame.start <= frame.time <= frame.end
                assert (video.reference + frame.caption).encode()
