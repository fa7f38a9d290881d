"""Text encoders other than the defaults, which `test_networks` holds to transformers."""

import pytest
import transformers

from reelgraph.models import hub
from reelgraph.models.backend import description, has_tuned_copy, is_tuned
from reelgraph.models.roles import Models
from reelgraph.settings import Settings

pytestmark = pytest.mark.skipif(
    not is_tuned("encoder", Settings(device="cpu")), reason="needs an x86 processor"
)

PHRASES = ["", "dog", "A Man, riding  a horse", "a very long list " * 200]


def saved(folder, **options):
    """Untrained, of another architecture than the defaults', and with other pooling."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer

    usual, raw = Settings.load(device="cpu"), folder / "raw"
    transformers.set_seed(0)
    config = transformers.DistilBertConfig(dim=32, hidden_dim=64, n_layers=1, n_heads=2)
    transformers.DistilBertModel(config).save_pretrained(raw)
    transformers.AutoTokenizer.from_pretrained(hub.fetch(usual.encoder, usual)).save_pretrained(raw)
    modules = [Transformer(str(raw)), Pooling(32, "max"), Dense(32, 16)]
    SentenceTransformer(modules=modules, device="cpu", **options).save(str(folder / "model"))
    return usual.changed(encoder=str(folder / "model"), cache=folder / "cache")


def least_cosine(settings):
    ours, theirs = (
        Models(each).encoder.encode(PHRASES)
        for each in (settings, settings.changed(backend="transformers"))
    )
    return min(ours[phrase] @ theirs[phrase] for phrase in PHRASES)


def test_a_users_encoder_is_tuned_and_again_when_its_folder_changes(tmp_path):
    settings = saved(tmp_path)
    assert least_cosine(settings) > 0.9999
    assert has_tuned_copy("encoder", settings)
    assert "OpenVINO" in description("encoder", settings)
    (tmp_path / "model" / "1_Pooling" / "config.json").write_text("{}")
    assert not has_tuned_copy("encoder", settings)


def test_one_whose_copy_would_differ_runs_as_it_is_and_is_tried_once(tmp_path, caplog):
    settings = saved(tmp_path, prompts={"query": "query: "}, default_prompt_name="query")
    assert least_cosine(settings) > 0.9999
    assert "OpenVINO" not in description("encoder", settings)
    assert Models(settings).encoder.encode(["dog"])["dog"].shape == (16,)
    assert caplog.text.count("untuned: its converted copy gives other vectors.") == 1
