"""The API of a real server process. Frames go to a mock endpoint; all else is real."""

import re
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from tests.api.tracked import store_tracks
from tests.clips import write_clip


@pytest.fixture
def clip(tmp_path):
    return write_clip(tmp_path / "clip.mp4")


def uploads(served):
    return [file.name for file in (served.folder / "home" / "uploads").glob("*/*")]


def test_an_upload_is_captioned_served_found_and_deleted(served, clip):
    answer = served.upload(clip, "../../été <b>.html")
    assert answer.status_code == 202
    job = served.job(answer)
    assert (job["status"], job["progress"], job["error"]) == ("done", 1, None)
    get, path = served.client.get, f"/videos/{job['video']}"
    assert [video["name"] for video in get("/videos").json()] == ["été <b>.html"] == uploads(served)
    caption = get(f"{path}/caption").json()
    assert get("/covers").json()["covers"][0]["caption"] == caption["text"]
    assert [c["name"] for c in caption["citations"]] == ["man", "horse"]
    assert len(get(f"{path}/audit", params={"entity": "man"}).json()[0]["frames"]) == 4
    assert get(f"{path}/events").json()[0]["predicate"] == "ride"
    assert get(f"{path}/graph").json()["relations"] == get(path).json()["relations"]
    assert get(f"{path}/versions").json()[0]["current"]
    assert get("/search", params={"q": "a brown horse"}).json()[0]["video"] == job["video"]

    picture = get(f"{path}/thumbnail", params={"time": 0}).content
    assert picture == Path(get(path).json()["frames"][0]["thumbnail"]).read_bytes()
    alike = served.client.post("/search", files={"image": picture}).json()
    assert alike[0]["evidence"]["frames"][0]["time"] == 0.7
    for folder, found in (("home", alike), ("allowed", [])):
        within = {"folder": str(served.folder / folder)}
        assert (
            served.client.post("/search", params=within, files={"image": picture}).json() == found
        )
    part = get(f"{path}/file", headers={"Range": "bytes=10-19"})
    assert (part.status_code, part.content) == (206, clip.read_bytes()[10:20])
    assert "html" not in part.headers["Content-Type"]

    assert served.job(served.upload(clip, "copy.mp4"))["video"] == job["video"]
    assert uploads(served) == ["été <b>.html"]
    assert served.client.delete(path).json()["versions"] == [1]
    assert (get(path).status_code, uploads(served)) == (404, [])


def test_an_upload_that_is_no_video_fails_in_plain_words(served, clip, tmp_path, server):
    lists = {
        "list.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{server.url}/a.ts\n",
        "list.mp4": f"ffconcat version 1.0\nfile '{clip}'\n",
        "empty.mp4": "",
    }
    for name, text in lists.items():
        (tmp_path / name).write_text(text)
        job = served.job(served.upload(tmp_path / name))
        assert (job["status"], job["video"]) == ("failed", None)
        assert re.fullmatch(rf"{name}: (it is not a video.*|the file is empty\.)", job["error"])
    assert server.requests == uploads(served) == []


def test_an_upload_past_the_limit_is_refused_whether_or_not_it_says_its_length(served):
    start = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.mp4"\r\n\r\n'
    body = [start, bytes(2_100_000), b"\r\n--x--\r\n"]
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    for content, status in ((b"".join(body), 413), (iter(body), 413), (start + b"cut off", 422)):
        answer = served.client.post("/videos", content=content, headers=headers)
        assert (answer.status_code, list(answer.json())) == (status, ["detail"])
    assert uploads(served) == []


def test_only_files_under_the_ingest_folders_are_ingested_or_served(served, clip):
    allowed = served.folder / "allowed"
    (allowed / "link.mp4").symlink_to(clip)
    write_clip(served.folder / "allowed-not.mp4")
    for path in (clip, allowed / "link.mp4", allowed / "../allowed-not.mp4", f"{allowed}/\0"):
        assert served.client.post("/jobs", json={"path": str(path)}).status_code == 403
    assert served.client.get(f"/videos/{str(clip).replace('/', '%2F')}/caption").status_code == 404
    assert served.client.get("/search", params={"q": "x", "video": str(clip)}).status_code == 404
    assert served.client.get("/search", params={"like": f"{clip}@1"}).status_code == 422

    own = write_clip(allowed / "own.mp4")
    video = served.job(served.client.post("/jobs", json={"path": str(own)}))["video"]
    assert served.client.get(f"/videos/{video}/file").headers["Content-Type"] == "video/mp4"
    own.write_text("now something private")
    assert served.client.get(f"/videos/{video}/file").status_code == 404
    served.client.delete(f"/videos/{video}")
    assert own.exists()


def test_extract_is_checked_before_anything_is_stored_and_then_obeyed(served, clip):
    own, before = (
        write_clip(served.folder / "allowed" / "own.mp4"),
        served.client.get("/jobs").json(),
    )
    for wrong in ("faces", "captions,faces", ""):
        for answer in (
            served.client.post(
                "/videos", params={"extract": wrong}, files={"file": clip.read_bytes()}
            ),
            served.client.post("/jobs", json={"path": str(own), "extract": wrong}),
        ):
            assert answer.status_code == 422
            assert "choose one or more of captions, objects" in answer.json()["detail"]
    assert (uploads(served), served.client.get("/jobs").json()) == ([], before)

    job = served.job(served.client.post("/jobs", json={"path": str(own), "extract": ["objects"]}))
    frames = served.client.get(f"/videos/{job['video']}").json()["frames"]
    assert {frame["caption"] for frame in frames} == {""}


def test_tracks_are_served_as_json_and_as_motchallenge_text(served, shared_database):
    box = (0.25, 0.5, 0.5, 1.0)
    video = store_tracks(shared_database, [("man", {0: box, 1: box}), ("dog", {2: box})])
    get, path = served.client.get, f"/videos/{video}"
    man, dog = get(f"{path}/tracks", params={"version": 1}).json()
    assert (man["name"], man["kind"], man["start"], man["end"]) == ("man", "person", 0, 1)
    assert dog["boxes"] == [{"time": 2, "box": [*box]}]
    assert get(f"{path}/tracks", params={"version": 2}).status_code == 404

    people = get(f"{path}/export", params={"format": "mot"})
    assert people.headers["Content-Type"].startswith("text/plain")
    assert people.headers["Content-Disposition"].endswith('"bikes.txt"')
    assert [line.split(",")[:2] for line in people.text.split()] == [
        [str(frame), "1"] for frame in range(1, 27)
    ]
    dogs = get(f"{path}/export", params={"format": "mot", "kind": "dog"})
    assert dogs.text == "51,2,161.0,137.0,160.0,136.0,0.9,-1,-1,-1\n"
    assert get(f"{path}/export", params={"format": "vtt", "kind": "dog"}).status_code == 422


def test_cypher_reads_only_and_says_when_it_is_cut(served):
    def ask(query, **options):
        return served.client.post(
            "/cypher", json={"query": query, "parameters": {"n": 99}}, **options
        )

    cut = ask("UNWIND range(1, $n) AS n RETURN n")
    assert (len(cut.json()), cut.headers["Reelgraph-Truncated"]) == (50, "true")
    assert ask("RETURN '@x' AS a", params={"format": "csv"}).text == "a\r\n'@x\r\n"
    refused = ask("CREATE (:Stray)")
    assert (refused.status_code, refused.json()["detail"][:8]) == (400, "Refused:")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_other_sites_pages_are_refused(served, headers, status):
    assert served.client.get("/videos", headers=headers).status_code == status


def test_every_answer_is_typed_and_every_route_is_in_the_manual(served):
    document = httpx2.get(f"{served.url}/openapi.json").json()
    manual = (Path(__file__).parents[2] / "docs" / "http.md").read_text()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            assert f"`{method.upper()} {path.removeprefix('/api/v1')}" in manual
            for answer in operation["responses"].values():
                assert all(kind["schema"] for kind in answer.get("content", {}).values())


def test_schemathesis_finds_no_fault(served, clip, tmp_path):
    video = served.job(served.upload(clip))["video"]
    (tmp_path / "schemathesis.toml").write_text(
        f'[[operations]]\ninclude-path-regex = "^/api/v1/videos/"\n'
        f'parameters = {{ id = "{video}" }}\n'
        '[[operations]]\ninclude-name = "DELETE /api/v1/videos/{id}"\nenabled = false\n'
    )
    checks = "not_a_server_error,response_schema_conformance,status_code_conformance"
    options = f"--checks {checks} --max-examples 8 --seed 1 --phases coverage,fuzzing"
    run = subprocess.run(
        [Path(sys.executable).with_name("schemathesis"), "run", f"{served.url}/openapi.json",
         *options.split(), "--request-timeout", "120"],
        cwd=tmp_path, capture_output=True, text=True,
    )  # fmt: skip
    assert run.returncode == 0, run.stdout


def test_a_folder_given_as_a_job_is_called_a_folder(served):
    answer = served.client.post("/jobs", json={"path": str(served.folder / "allowed")})
    assert answer.status_code == 422
    assert "it is a folder" in answer.json()["detail"]
