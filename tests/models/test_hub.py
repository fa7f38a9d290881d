"""Fetching a model from a mock hub, or offline from a cache that is laid out as the hub does it."""

import hashlib
import json
import os
import subprocess
import sys

import pytest
from huggingface_hub import constants

from reelgraph.errors import ModelError
from reelgraph.models import hub
from reelgraph.settings import Settings

NAME, WEIGHTS, COMMIT = "example/model", b"weights", "0" * 40


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    return Settings(cache=tmp_path)


@pytest.fixture
def mirror(settings, server, monkeypatch):
    server.otherwise = 404, "", {}
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)  # one more request
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    files = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
    return server


def listed(*files):
    return 200, json.dumps([{"type": "file", "path": f, "size": 1, "oid": f} for f in files]), {}


def served(text, commit=COMMIT):
    """A file's headers are asked for first, and then the file."""
    tag = hashlib.sha256(text.encode()).hexdigest()
    return [(200, text, {"X-Repo-Commit": commit, "ETag": tag})] * 2


def download(settings):
    root = settings.cache / "hub" / "models--example--model"
    for folder in ("refs", "blobs", f"snapshots/{COMMIT}"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    (root / "refs" / "main").write_text(COMMIT)
    (blob := root / "blobs" / hashlib.sha256(WEIGHTS).hexdigest()).write_bytes(WEIGHTS)
    (root / "snapshots" / COMMIT / "model.safetensors").symlink_to(f"../../blobs/{blob.name}")
    return blob


def test_offline_a_model_comes_from_the_cache_or_the_remedy_is_named(settings):
    with pytest.raises(ModelError, match="`reelgraph prepare` fetches everything"):
        hub.fetch(NAME, settings)
    download(settings)
    assert hub.fetch(NAME, settings) == hub.cached(NAME, settings)


@pytest.mark.parametrize("damaged", [b"wei", b"heights"])
def test_damaged_weights_are_never_loaded_and_the_next_run_works(settings, damaged, caplog):
    blob = download(settings)
    hub.fetch(NAME, settings)
    blob.write_bytes(damaged)
    os.utime(blob, (blob.stat().st_mtime + 1,) * 2)
    with pytest.raises(ModelError, match="the connection"):
        hub.fetch(NAME, settings)
    assert "is damaged, so it is fetched again" in caplog.text
    download(settings)
    assert (hub.fetch(NAME, settings) / "model.safetensors").read_bytes() == WEIGHTS


@pytest.mark.parametrize(
    ("weights", "unused"),
    [
        ("model.safetensors", ["pytorch_model.bin", "onnx/config.json"]),
        ("pytorch_model.bin", ["tf_model.h5", "onnx/model.safetensors"]),
    ],
)
def test_a_mirror_need_hold_only_the_main_branch(settings, mirror, weights, unused):
    mirror.script = [listed("config.json", weights, *unused), *served("{}"), *served("weights")]
    folder = hub.fetch(NAME, settings)
    held = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert held == {"config.json": b"{}", weights: WEIGHTS}
    assert ["/main" in path for path, *_ in mirror.requests] == [True] * 5


@pytest.mark.parametrize(
    ("status", "headers", "cause"),
    [
        (401, {"X-Error-Code": "GatedRepo"}, "it is gated. Accept its terms.*HF_TOKEN"),
        (404, {"X-Error-Code": "RepoNotFound"}, "no such model.*HF_TOKEN"),
        (429, {"Retry-After": 90}, "rate limit is reached. Run again in 90 s"),
    ],
)
def test_a_refusal_keeps_its_cause(settings, mirror, monkeypatch, status, headers, cause):
    monkeypatch.setattr("time.sleep", lambda _: None)
    mirror.script = [listed("model.safetensors")]
    mirror.otherwise = status, "", headers
    with pytest.raises(ModelError, match=cause):
        hub.fetch(NAME, settings)


def test_a_model_that_changes_between_two_files_is_not_taken_for_whole(settings, mirror):
    files, later = listed("config.json", "model.safetensors"), "1" * 40
    mirror.script = [files, *served("{}"), *served("weights", later)]
    with pytest.raises(ModelError, match="changed while it was being fetched"):
        hub.fetch(NAME, settings)
    assert hub.cached(NAME, settings) is None
    mirror.script = [files, *served("[]", later), *served("weights", later)]
    assert (hub.fetch(NAME, settings) / "config.json").read_text() == "[]"


@pytest.mark.parametrize("weights", ["model.safetensors", "pytorch_model.bin"])
def test_a_download_that_was_cut_off_is_not_taken_for_whole_offline(
    settings, mirror, monkeypatch, weights
):
    mirror.script = [listed(weights, "tokenizer.json"), *served("the first file")]
    with pytest.raises(ModelError, match="Cannot fetch"):
        hub.fetch(NAME, settings)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match="has no weights here"):
        hub.fetch(NAME, settings)
    assert hub.cached(NAME, settings) is None


@pytest.mark.parametrize("weights", ["model.safetensors", "pytorch_model.bin"])
def test_weights_in_several_files_are_whole_only_with_the_last(
    settings, mirror, monkeypatch, weights
):
    shards = [weights.replace(".", f"-0000{at}-of-00002.") for at in (1, 2)]
    files = listed(*shards, f"{weights}.index.json")
    index = json.dumps({"weight_map": dict(zip("ab", shards, strict=True))})
    mirror.script = [files, *served(index), *served("the first half")]
    with pytest.raises(ModelError, match="Cannot fetch"):
        hub.fetch(NAME, settings)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match=f"lacks {shards[1]}"):
        hub.fetch(NAME, settings)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    mirror.script = [files, served(index)[0], served("the first half")[0], *served("the rest")]
    assert (hub.fetch(NAME, settings) / shards[1]).read_text() == "the rest"


def test_the_hubs_telemetry_is_off_though_transformers_is_imported_before_any_fetch(monkeypatch):
    monkeypatch.delenv("HF_HUB_DISABLE_TELEMETRY", raising=False)
    code = """
import reelgraph.models.torch.seq2seq, huggingface_hub.constants as read
print(read.HF_HUB_DISABLE_TELEMETRY)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True\n"
