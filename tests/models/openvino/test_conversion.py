import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from reelgraph import Library
from reelgraph.errors import ModelError
from reelgraph.models.backend import is_tuned
from reelgraph.models.hub import fetch
from reelgraph.settings import Settings

pytestmark = pytest.mark.skipif(
    not is_tuned("encoder", Settings(device="cpu")), reason="needs an x86 processor"
)


@pytest.fixture
def settings(tmp_path):
    """A cache that has the encoder, but no tuned copy of it."""
    usual = Settings.load(device="cpu")
    fetch(usual.encoder, usual)
    shutil.copytree(usual.cache / "models", tmp_path / "models")
    return usual.changed(cache=tmp_path)


def steps_of_loading(settings, progress=None):
    """Of a small network of the encoder's own weights, which takes no converter."""
    from reelgraph.models.openvino.conversion import Converted
    from reelgraph.models.openvino.layers import Layers
    from reelgraph.models.openvino.runtime import compiled

    def build(weights, _):
        for kind in ("token_type", "position"):
            layers = Layers(weights)
            rows = layers.embed(layers.input([-1], np.int64), f"embeddings.{kind}_embeddings")
            yield kind, compiled(layers.network(rows))

    steps = []
    converted = Converted(
        "encoder", settings, build, progress or (lambda *step: steps.append(step))
    )
    assert converted.network("position")(np.arange(3))[0].shape == (3, 384)
    return steps


def python(code, **variables):
    return subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | variables, text=True
    )


def test_a_model_is_tuned_once_with_progress_and_doctor_says_so(settings):
    def examined():
        checks = Library(cache=settings.cache, device="cpu").doctor()
        return next(check for check in checks if check.name == "encoder")

    assert (examined().status, examined().detail.endswith("not yet tuned")) == ("missing", True)
    with ThreadPoolExecutor() as pool:
        none, steps = sorted(pool.map(steps_of_loading, [settings] * 2), key=len)
    shares = [done / total for _, done, total in steps]
    assert (none, steps[0][0], shares[-1]) == ([], "Tuning the encoder", 1)
    assert shares == sorted(shares)
    assert examined().status == "ok"
    assert all(word in examined().detail for word in ("OpenVINO", "VNNI"))


def test_a_copy_that_is_cut_short_or_interrupted_is_made_again(settings):
    def interrupt(_, done, __):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        steps_of_loading(settings, interrupt)
    assert steps_of_loading(settings)
    (file,) = settings.cache.rglob("position.blob")
    os.truncate(file, 1000)
    assert steps_of_loading(settings)
    assert len([*settings.cache.rglob("position.blob")]) == 1


def test_releases_share_a_cache_and_a_copy_goes_only_when_long_unused(settings, monkeypatch):
    from reelgraph.models.openvino import conversion

    def release(code):
        monkeypatch.setattr(conversion, "_code", lambda: [conversion.without_prose(code)])
        return bool(steps_of_loading(settings))

    assert [release(b"x = 1"), release(b"x = 2")] == [True, True]
    assert not release(b'"""A model."""\n\nx = (\n  1  # one\n)\n"""A number."""')
    for folder in settings.cache.glob("tuned/*/"):
        os.utime(folder, (0, 0))
    assert [release(b"x = 1"), release(b"x = 3"), release(b"x = 1")] == [False, True, False]
    assert len([*settings.cache.rglob("position.blob")]) == 2


def test_a_copy_does_not_depend_on_the_threads_that_made_it(settings):
    """Or Ray's workers, which have one each, would store other graphs than a single process."""
    code = """
import hashlib
from reelgraph.models.roles import Models
from reelgraph.settings import Settings
scores, _ = Models(Settings.load(device="cpu")).parser._start_decoding(["A man rides a horse."])
print(hashlib.sha256(scores).hexdigest())"""
    alone = python(code, OMP_NUM_THREADS="1", REELGRAPH_CACHE=str(settings.cache))
    assert alone == python(code, OMP_NUM_THREADS="2")
    assert [*settings.cache.glob("tuned/parser.*.*")]


def test_a_cache_that_cannot_hold_it_is_named(settings):
    (settings.cache / "tuned").touch()
    with pytest.raises(ModelError, match="Cannot keep a tuned copy of the encoder in"):
        steps_of_loading(settings)


def test_only_the_default_models_and_text_encoders_are_tuned():
    assert is_tuned("search_encoder", Settings(device="cpu", search_encoder="folder"))
    assert not is_tuned("encoder", Settings(device="cpu", backend="transformers"))
    assert not is_tuned("parser", Settings(device="cpu", parser="folder"))
    assert is_tuned("decoder", Settings(device="cpu", parser="folder"))


def test_without_vnni_the_overflow_is_noticed_and_seven_bits_avoid_it():
    code = """
import numpy as np
from reelgraph.models.openvino import runtime
(sums,) = runtime.Network(runtime.byte_product(64, 64))(np.ones((1, 64, 64), "f4"))
print(runtime.description(), round(float(sums.min())))"""
    assert python(code, ONEDNN_MAX_CPU_ISA="AVX2").endswith(" without VNNI 64\n")


def test_calibrated_products_are_near_the_exact_ones_with_and_without_vnni():
    code = """
import numpy as np
from reelgraph.models.openvino.calibration import _Calibrated
from reelgraph.models.openvino.runtime import Network, compiled
x, weight = np.random.default_rng(0).normal(size=(2, 64, 128)).astype("f4")
x[:, 3] *= 5
layers = _Calibrated(None, {"layer": x})
rows = layers.multiply(layers.input([1, 64, 128]), weight, weight[:, 0].copy(), "layer")
(found,), wanted = Network(compiled(layers.network(rows)))(x[None]), x @ weight.T + weight[:, 0]
print(np.linalg.norm(found - wanted) / np.linalg.norm(wanted))"""
    assert max(float(python(code, ONEDNN_MAX_CPU_ISA=limit)) for limit in ("ALL", "AVX2")) < 0.04


def test_without_vnni_a_wide_channel_spares_the_rest_and_a_row_ignores_its_batch():
    code = """
import numpy as np
from reelgraph.models.openvino.runtime import Network, compiled
from reelgraph.models.openvino.quantization import compressed
x, weight = np.random.default_rng(0).normal(size=(2, 60, 128)).astype("f4")
x[:, 3], weight[:, 3], x[0], bias = 100, 0, 0, weight[:, 0].copy()
x, layers = x.reshape(5, 12, 128), compressed(None)
rows = layers.multiply(layers.input([-1, -1, 128]), weight, bias, "layer")
network, wanted = Network(compiled(layers.network(rows))), x @ weight.T + bias
(found,), (alone,) = network(x), network(x[2:3, 5:6].copy())
print(np.linalg.norm(found - wanted) / np.linalg.norm(wanted), abs(alone - found[2, 5]).max())"""
    error, difference = map(float, python(code, ONEDNN_MAX_CPU_ISA="AVX2").split())
    assert error < 0.15  # 0.23 with no rotation
    assert difference == 0


def test_openvino_is_left_to_round_activations_only_where_it_does():
    from reelgraph.models.openvino.quantization import Rotated, compressed
    from reelgraph.models.openvino.runtime import instructions

    kernel, vnni = instructions()
    if vnni and "avx2" in kernel:
        pytest.skip("depends on OpenVINO's version")
    assert isinstance(compressed(None), Rotated) != vnni


@pytest.mark.parametrize("limit", ["ALL", "AVX2"])
def test_a_long_product_does_not_depend_on_the_threads(limit):
    """In the shape of the captioner's connector, whose sums a float kernel would share out."""
    code = """
import os
import numpy as np
from reelgraph.models.openvino.calibration import _Calibrated, _Probe
from reelgraph.models.openvino.runtime import Network, compiled
weight = np.random.default_rng(0).standard_normal((960, 12288), "f4")
for layers in (_Probe(None), _Calibrated(None, {})):
    model = layers.network(layers.multiply(layers.input([1, 64, 12288]), weight, None, "layer"))
    found = []
    for os.environ["OMP_NUM_THREADS"] in ("1", ""):
        found += Network(compiled(model))(weight[None, :64])
    print(abs(found[0] - found[1]).max())"""
    assert python(code, ONEDNN_MAX_CPU_ISA=limit).split() == ["0.0", "0.0"]


def test_a_saved_network_is_read_with_its_options():
    """Or else a processor with bfloat16 would use it, and one without VNNI might not run at all."""
    code = """
from reelgraph.models.roles import Models
from reelgraph.models.openvino import runtime
from reelgraph.settings import Settings
runtime._GROUP = 64
model = Models(Settings.load(device="cpu")).encoder._network.request.get_compiled_model()
print(model.get_property("DYNAMIC_QUANTIZATION_GROUP_SIZE") == 64 * runtime.instructions()[1])"""
    assert python(code) == "True\n"


def test_tuned_models_bring_in_no_torch_and_no_telemetry(tmp_path):
    code = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.getaddrinfo", "socket.connect") and os._exit(1))
from reelgraph.models.openvino import captioner
from reelgraph.models.openvino import image_encoder
from reelgraph.models.openvino import encoder
from reelgraph.models.openvino import t5
from openvino_telemetry import Telemetry
print("torch" in sys.modules, Telemetry().consent)"""
    assert python(code, HOME=str(tmp_path), CI="", OPENVINO_TELEMETRY_OPTOUT="") == "False False\n"
    assert not [*tmp_path.iterdir()]
