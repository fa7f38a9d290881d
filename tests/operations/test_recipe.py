"""A version records what shaped each stage, and a change reruns only the stages that it touches."""

import json
import re
import shutil
from dataclasses import replace

import pytest

from reelgraph import Library
from reelgraph.models import hub
from reelgraph.models.revision import revision
from reelgraph.operations.ingest import recipe
from reelgraph.settings import Settings
from tests.clips import write_clip


@pytest.fixture
def ingest(remote, server, tmp_path):
    """Gives the outcome's status, the kinds of work that were done, and the frames captioned."""
    clip = write_clip(tmp_path / "clip.mp4")

    def run(**settings):
        work, asked = set(), len(server.requests)

        def note(label, done, total):
            work.update(label.split()[:1] * (done < total))

        with Library(**remote | settings, progress=note) as library:
            (outcome,) = library.ingest(clip)
        return outcome.status, work - {"Storing", "Tuning"}, len(server.requests) - asked

    return run


def test_each_stage_has_its_settings_revision_and_rules(ingest, library):
    ingest()
    (version,) = library.versions("clip.mp4")
    assert version.stages.keys() == recipe.STAGES.keys()
    merging = version.stages["merging"]
    assert re.fullmatch("[0-9a-f]{40}", merging.pop("revision"))
    rules = recipe.STAGES["merging"].rules
    assert merging == {"encoder": Settings().encoder, "threshold": 0.7, "rules": rules}
    assert re.fullmatch(r"\w{16}\+\w{40}", version.stages["parsing"]["revision"])
    assert "revision" not in version.stages["captions"]  # an endpoint tells none


def test_a_new_setting_reruns_only_its_own_stage(ingest):
    assert ingest() == ("ingested", {"Scanning", "Captioning", "Parsing"}, 4)
    assert ingest(threshold=0.9) == ("ingested", set(), 0)
    assert ingest(image_encoder=Settings().image_encoder) == ("ingested", {"Encoding"}, 0)
    assert ingest(prompt="What is it?") == ("ingested", {"Captioning", "Parsing"}, 4)
    assert ingest(frames=4)[2] == 0  # other spans, but the same four pictures
    assert ingest() == ("unchanged", set(), 0)


def test_new_rules_rerun_their_stage_and_a_diff_says_so(ingest, library, monkeypatch):
    ingest()
    monkeypatch.setitem(recipe.STAGES, "parsing", replace(recipe.STAGES["parsing"], rules=99))
    assert ingest() == ("ingested", {"Parsing"}, 0)
    assert [(c.name, c.new) for c in library.diff("clip.mp4").changes] == [("parsing.rules", 99)]


def test_a_setting_that_no_stage_knows_reruns_nothing(ingest, library, database):
    ingest()
    stored = library.versions("clip.mp4")[0].settings | {"from_a_later_release": True}
    database.write("MATCH (v:Version) SET v.settings = $text", text=json.dumps(stored))
    assert ingest() == ("unchanged", set(), 0)


def test_other_weights_under_one_name_are_another_model(ingest, library, database):
    ingest()
    stages = library.versions("clip.mp4")[0].stages
    stages["parsing"]["revision"] = "older"
    database.write("MATCH (v:Version) SET v.stages = $text", text=json.dumps(stages))
    assert ingest() == ("ingested", {"Parsing"}, 0)


def test_a_folders_revision_follows_its_weights_and_not_its_place(tmp_path):
    def of(folder):
        return revision("parser", Settings(parser=str(folder)))

    builtin = hub.resolve("parser", Settings())
    hub.fetch_with_base(builtin, Settings())
    copy = shutil.copytree(builtin, tmp_path / "copy")
    assert of(copy) == of(builtin)
    shutil.copy(f"{hub.resolve('decoder', Settings())}/adapter_model.safetensors", copy)
    assert of(copy) != of(builtin)
    assert of("nobody/has-this") is None
