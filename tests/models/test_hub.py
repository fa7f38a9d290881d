"""Fetching a model with no network, from a cache that is laid out by hand as the hub does it."""

import hashlib
import os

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
