"""One contract for every back end of the detector, and the tuned copy against transformers."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from reelgraph.errors import ModelError
from reelgraph.models.backend import device, is_tuned
from reelgraph.models.converter import convert_apart
from reelgraph.models.detections import class_names, detections, input_size
from reelgraph.models.hub import local_roles
from reelgraph.models.roles import Models
from reelgraph.scene.boxes import Detection
from reelgraph.settings import Settings

SIDE = 256


@pytest.fixture(scope="module")
def tuned():
    if not is_tuned("detector", settings := Settings.load(device="cpu")):
        pytest.skip("needs an x86 processor")
    return Models(settings)


@pytest.fixture(params=["tuned", "reference"])
def detector(request):
    return request.getfixturevalue(request.param).detector


def area(box):
    left, top, right, bottom = box
    return max(right - left, 0) * max(bottom - top, 0)


def overlap(one, other):
    common = area((*map(max, one[:2], other[:2]), *map(min, one[2:], other[2:])))
    return common / (area(one) + area(other) - common)


def check_form(found, kinds):
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    for each in found:
        assert each.kind in kinds
        assert 0.1 <= each.score <= 1
        assert area(each.box) > 0
        assert all(type(edge) is float and 0 <= edge == round(edge, 4) <= 1 for edge in each.box)


def check_agreement(ours, theirs, least_overlap):
    """What either is sure of, the other finds too."""
    compared = 0
    for one, other in [*zip(ours, theirs, strict=True), *zip(theirs, ours, strict=True)]:
        for sure in (each for each in one if each.score >= 0.95 and area(each.box) >= 0.01):
            alike = [each for each in other if each.kind == sure.kind and each.score >= 0.5]
            assert max((overlap(sure.box, e.box) for e in alike), default=0) > least_overlap, sure
            compared += 1
    assert compared >= 4


def test_its_kinds_are_those_that_it_was_trained_on(detector):
    assert len(detector.kinds) == 80
    assert detector.kinds >= {"person", "traffic light", "tv"}
    assert detector.kinds.isdisjoint({"n/a", "hat", "door", "window", "desk", "street sign"})


@pytest.mark.parametrize("side", [224, 333, 512])
def test_a_man_is_found_where_he_is(detector, pictures, side):
    canvas = Image.new("RGB", (640, 288), "grey")
    canvas.paste(pictures[0].resize((320, 288)), (320, 0))
    (found,) = detector.detect([canvas], side)
    check_form(found, detector.kinds)
    man = next(each for each in found if each.kind == "person")
    assert man.score > 0.8
    assert overlap(man.box, (0.5, 0.1, 0.9, 1)) > 0.6


def test_a_result_depends_on_neither_its_batch_nor_other_threads(detector, pictures):
    batch = [*pictures, pictures[0].transpose(Image.Transpose.FLIP_LEFT_RIGHT)]
    with ThreadPoolExecutor(4) as pool:
        alone = [*pool.map(lambda picture: detector.detect([picture], SIDE)[0], batch)]
    assert detector.detect(batch, SIDE) == alone
    assert alone[0] != alone[3]
    assert detector.detect([], SIDE) == []


@pytest.mark.parametrize(
    ("size", "mode"), [((4000, 16), "RGB"), ((16, 4000), "L"), ((16, 16), "RGBA"), ((1, 1), "P")]
)
def test_any_size_and_mode_of_picture_works(detector, pictures, size, mode):
    (found,) = detector.detect([pictures[2].resize(size).convert(mode)], SIDE)
    check_form(found, detector.kinds)


def test_the_tuned_copy_finds_what_transformers_finds(tuned, reference, pictures):
    check_agreement(*(m.detector.detect(pictures, 384) for m in (tuned, reference)), 0.75)


def test_a_gpus_batches_keep_each_result_with_its_picture(reference, pictures, monkeypatch):
    batch = [*pictures, pictures[0].transpose(Image.Transpose.FLIP_LEFT_RIGHT)]
    alone = reference.detector.detect(batch, SIDE)
    monkeypatch.setattr(reference.detector._batcher, "size", 4)
    check_agreement(reference.detector.detect(batch, SIDE), alone, 0.99)


@pytest.mark.gpu
def test_the_gpu_finds_what_the_cpu_finds(reference, pictures):
    if device(settings := Settings.load()) == "cpu":
        pytest.skip("needs a GPU")
    found = (m.detector.detect(pictures * 2, 384) for m in (Models(settings), reference))
    check_agreement(*found, 0.95)


@pytest.mark.parametrize(
    ("fixture", "backend", "imported"),
    [("tuned", "auto", []), ("reference", "transformers", ["torch", "transformers"])],
)
def test_loading_needs_no_network_and_no_converter(request, fixture, backend, imported):
    assert request.getfixturevalue(fixture).detector.kinds
    code = f"""
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.getaddrinfo", "socket.connect") and os._exit(1))
from PIL import Image
from reelgraph.models.roles import Models
from reelgraph.settings import Settings
detector = Models(Settings.load(device="cpu", backend="{backend}")).detector
detector.detect([Image.new("RGB", (9, 9))], 64)
print(*sorted(sys.modules.keys() & {{"torch", "transformers", "nncf"}}))"""
    online = os.environ | {"HF_HUB_OFFLINE": "0"}
    output = subprocess.check_output([sys.executable, "-c", code], env=online, text=True)
    assert output.split() == imported


@pytest.mark.usefixtures("tuned")
def test_a_conversion_that_fails_says_why(tmp_path):
    module = "reelgraph.models.openvino.detr_export"
    with pytest.raises(ModelError, match=r"Cannot tune the detector: .*model_type.*set backend"):
        convert_apart("detector", module, tmp_path, tmp_path)


def tiny_yolos(folder, size, labels=("Cat", "N/A"), head=True):
    """Another architecture than the default's, which sees a cat everywhere."""
    from transformers import YolosConfig, YolosForObjectDetection, YolosImageProcessor

    config = YolosConfig(
        hidden_size=12, num_hidden_layers=1, image_size=[64, 64], id2label=dict(enumerate(labels))
    )
    model = YolosForObjectDetection(config)
    model.class_labels_classifier.layers[-1].bias.data[0] = 9
    (model if head else model.vit).save_pretrained(folder)
    YolosImageProcessor(size=size).save_pretrained(folder)
    return Models(Settings.load(device="cpu", detector=str(folder)))


@pytest.mark.parametrize(
    "size", [{"height": 64, "width": 64}, {"shortest_edge": 64, "longest_edge": 96}]
)
def test_another_model_can_be_named(tmp_path, pictures, size):
    detector = tiny_yolos(tmp_path, size).detector
    assert detector.kinds == {"cat"}
    for found in detector.detect(pictures, 100):
        assert len(found) == 100
        check_form(found, {"cat"})


@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"head": False}, "not a trained detector"), ({"labels": ["LABEL_0"]}, "names no classes")],
)
def test_a_model_that_cannot_name_things_is_refused(tmp_path, fault, cause):
    with pytest.raises(ModelError, match=cause):
        tiny_yolos(tmp_path, {"height": 64, "width": 64}, **fault).detector  # noqa: B018


@pytest.mark.parametrize(
    ("size", "wanted"),
    [((640, 480), (427, 320)), ((16, 16), (320, 320)), ((4000, 16), (800, 64))],
)
def test_the_shorter_side_is_scaled_and_the_longer_is_bounded(size, wanted):
    assert input_size(Image.new("1", size), 320) == wanted
    assert input_size(Image.new("1", size[::-1]), 320) == wanted[::-1]


def test_only_cocos_own_numbering_loses_the_classes_that_coco_lacks():
    assert class_names({"0": "N/A", "26": "Hat", "71": "door"}) == {26: "hat", 71: "door"}


def test_boxes_are_clipped_and_useless_guesses_are_dropped():
    guesses = [
        (1, 0.1, (-0.2, 0.123456, 0.5, 1.5)),
        (1, 0.099, (0, 0, 1, 1)),
        (0, 0.9, (0, 0, 1, 1)),
        (1, 0.9, (1.1, 0, 1.2, 1)),
        (1, 0.9, (0.5, 0, 0.50001, 1)),
        (1, 0.8, (0, 0, 1, 1)),
    ]
    assert detections({1: "cat"}, *zip(*guesses, strict=True)) == [
        Detection("cat", 0.8, (0, 0, 1, 1)),
        Detection("cat", 0.1, (0, 0.1235, 0.5, 1)),
    ]


@pytest.mark.parametrize(
    ("extract", "roles"),
    [
        ("captions", {"captioner"}),
        ("objects", {"detector"}),
        ("objects,captions", {"captioner", "detector"}),
    ],
)
def test_only_the_models_of_what_is_extracted_are_needed(extract, roles):
    assert {*local_roles(Settings(extract=extract))} & {"captioner", "detector"} == roles
