"""Each tuned model gives what transformers gives, whatever else is in its batch."""

from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from PIL.Image import Resampling
from scipy.special import rel_entr, softmax

from reelgraph.ingest.captions.parser import parser_input
from reelgraph.ingest.captions.views import View
from reelgraph.models.answers import ANSWER_START, Question
from reelgraph.models.backend import is_tuned
from reelgraph.models.hub import fetch
from reelgraph.models.roles import Models
from reelgraph.settings import Settings

pytestmark = pytest.mark.skipif(
    not is_tuned("captioner", Settings(device="cpu")), reason="needs an x86 processor"
)

SENTENCES = [
    "A dog.",
    "A man is riding a brown horse.",
    "Two children are eating  ice-cream in a café",
    "A woman in a red coat opens the door of a small white car beside a tall tree.",
]
AWKWARD = ["", "It's 50% <b>off</b>!", "naïve 猫\tÉCOLE", "</s> [SEP]", "a very long list " * 200]


@pytest.fixture(scope="module")
def tuned():
    return Models(Settings.load(device="cpu"))


@pytest.mark.parametrize(
    ("role", "texts"),
    [
        ("parser", [*map(parser_input, SENTENCES)]),
        ("decoder", ["a man | riding | a horse; horse | on | a beach", "a dog | in | a park"]),
        (
            "narrator",
            ["then | [the man] is opening a door | and | [the man] is closing [the door]"],
        ),
    ],
)
def test_text_models_write_the_same(tuned, reference, role, texts):
    ours, theirs = getattr(tuned, role), getattr(reference, role)
    assert ours.generate(texts, 64) == theirs.generate(texts, 64)
    for found, wanted in zip(
        ours.generate(texts, 64, 5), theirs.generate(texts, 64, 5), strict=True
    ):
        assert (len(found), found[0]) == (5, wanted[0])
        assert len({*found} & {*wanted}) >= 3


@pytest.mark.parametrize("beams", [1, 4])
def test_an_output_stops_at_the_limit(tuned, reference, beams):
    texts = [parser_input("a girl is flying a kite")]
    (found, *_), (wanted, *_) = (m.parser.generate(texts, 4, beams)[0] for m in (tuned, reference))
    assert found == wanted
    assert found.startswith("( girl")


def test_a_texts_scores_do_not_depend_on_its_batch(tuned):
    def later_scores(texts):
        scores, step = tuned.parser._start_decoding(texts)
        for at in range(8):
            scores = step(scores.argmax(1), np.arange(len(texts)), at)
        return scores

    together = later_scores(SENTENCES + AWKWARD)
    for at, sentence in enumerate(SENTENCES):
        assert np.array_equal(later_scores([sentence])[0], together[at])


@pytest.mark.parametrize("role", ["encoder", "search_encoder"])
def test_phrases_get_the_same_vectors(tuned, reference, role):
    ours, theirs = (getattr(m, role).encode(SENTENCES + AWKWARD) for m in (tuned, reference))
    assert min(ours[phrase] @ theirs[phrase] for phrase in theirs) > 0.9999


def test_pictures_and_texts_get_nearly_the_same_vectors(tuned, reference, pictures):
    ours, theirs = (models.image_encoder.encode_pictures(pictures) for models in (tuned, reference))
    assert (ours * theirs).sum(1).min() > 0.99
    ours, theirs = (
        m.image_encoder.encode_texts(SENTENCES + AWKWARD[:3]) for m in (tuned, reference)
    )
    assert (ours * theirs).sum(1).min() > 0.99
    assert tuned.image_encoder.encode_texts(AWKWARD).shape == (5, 768)


@pytest.fixture(scope="module")
def exact(questions):
    """What transformers computes at each stage, in float32 even where it would take bfloat16."""
    import torch

    with mock.patch("reelgraph.models.torch.captioner.fastest_dtype", return_value=torch.float32):
        captioner = Models(Settings.load(backend="transformers", device="cpu")).captioner
    model, inputs, stages = captioner._model, captioner._inputs(questions[:-1], False), {}

    def note(_, arguments, output):
        stages.update(patches=arguments[0].numpy(), features=output.numpy())

    with model.model.connector.register_forward_hook(note):
        output = model.generate(
            **inputs,
            max_new_tokens=8,
            do_sample=False,
            output_logits=True,
            return_dict_in_generate=True,
        )
    prompt = inputs["input_ids"][0].numpy()
    return SimpleNamespace(
        **stages,
        prompt=prompt[prompt != model.config.image_token_id],
        tokens=output.sequences[:, len(prompt) :].numpy(),
        logits=torch.stack(output.logits).numpy(),
        connector=lambda patches: model.model.connector(torch.from_numpy(patches)).numpy(),
    )


def float32_patches(pictures, pooling):
    from reelgraph.models.openvino import siglip
    from reelgraph.models.openvino.checkpoint import Checkpoint
    from reelgraph.models.openvino.layers import Layers
    from reelgraph.models.openvino.runtime import Network, compiled

    settings = Settings.load()
    layers = Layers(Checkpoint(fetch(settings.captioner, settings), None, lambda *_: None))
    patches = siglip.patch_vectors(layers, "model.vision_model", 512, pooling)
    tower = Network(compiled(layers.network(patches)))
    return np.concatenate([tower(siglip.pixels(p, 512, Resampling.LANCZOS))[0] for p in pictures])


def cosines(ours, theirs):
    lengths = np.linalg.norm(ours, axis=-1) * np.linalg.norm(theirs, axis=-1)
    return (ours * theirs).sum(-1) / lengths


def test_without_pooling_or_rounding_the_vision_tower_is_transformers(exact, pictures):
    """With the model's own form of GELU, so that the bound is the same on every processor."""
    with mock.patch("reelgraph.models.openvino.siglip.prefers_convolution", return_value=False):
        found = cosines(float32_patches(pictures[:1], pooling=0), exact.patches[:1])
    assert found.min() > 0.9999


def test_pooling_and_rounding_each_change_the_features_little(tuned, exact, pictures):
    from reelgraph.models.openvino.pooling import SHARE

    pooled = exact.connector(float32_patches(pictures, pooling=SHARE))
    rounded = np.array([tuned.captioner.see(picture)[2:-1] for picture in pictures])
    assert cosines(pooled, exact.features).mean(1).min() > 0.95
    # 0.987 without VNNI, where the weights have 7 bits. With it they have 8.
    assert cosines(rounded, pooled).mean(1).min() > 0.975
    assert cosines(rounded, exact.features).mean(1).min() > 0.93


def test_the_captioners_prompt_is_the_chat_templates(tuned, exact):
    ours = tuned.captioner
    prompt = ours.prompt([ours._image_start, ours._image_end], Settings().prompt)
    assert np.array_equal(prompt, ours._embeddings(exact.prompt)[0])


def test_both_default_questions_share_a_batch(tuned):
    prompts = {View(0, nobody=nobody).prompt(Settings()) for nobody in (True, False)}
    assert len(prompts) == 2
    assert len({len(tuned.captioner.prompt([], each)) for each in prompts}) == 1


def answers_from(captioner, features):
    rows = ([captioner._image_start, each, captioner._image_end] for each in features)
    return captioner.answer(np.array([captioner.prompt(row, Settings().prompt) for row in rows]))


def test_the_language_model_gives_nearly_the_same_distributions(tuned, exact, monkeypatch):
    """Both get transformers' features and tokens, so only the language model tells them apart."""
    logits = []

    def teacher_forced(first, step, *_):
        logits.append(first)
        for at, tokens in enumerate(exact.tokens.T[:-1]):
            logits.append(step(tokens.copy(), np.arange(len(tokens)), at))
        return []

    monkeypatch.setattr("reelgraph.models.openvino.captioner.greedy", teacher_forced)
    answers_from(tuned.captioner, exact.features)
    wanted, found = (softmax(np.array(each, float), axis=-1) for each in (exact.logits, logits))
    divergences = rel_entr(wanted, found).sum(-1)
    # 0.007 without VNNI, which rounds most coarsely. Half the rotary embedding's base gives 0.018.
    assert divergences.mean() < 0.014


def test_given_the_same_features_a_caption_starts_the_same(tuned, exact):
    ours = tuned.captioner
    said = answers_from(ours, exact.features)
    wanted = [ANSWER_START + ours._tokenizer.decode(own) for own in exact.tokens.tolist()]
    assert [each.split()[:3] for each in said] == [each.split()[:3] for each in wanted]


def test_a_caption_does_not_depend_on_its_batch(tuned, questions):
    together = tuned.captioner.caption(questions)
    assert together == [tuned.captioner.caption([question])[0] for question in questions]
    assert "man" in together[0]


@pytest.mark.parametrize(
    ("threads", "count", "padded"), [(1, 3, 3), (2, 1, 2), (2, 3, 4), (2, 8, 8), (4, 5, 8)]
)
def test_no_row_is_split_between_threads(threads, count, padded):
    from reelgraph.models.openvino.decoding import padded_for_threads

    def step(tokens, rows, _):
        assert len(tokens) == len(rows) == padded
        return tokens + rows

    rows = np.arange(count)
    assert np.array_equal(padded_for_threads(step, threads)(rows * 10, rows, 0), rows * 11)


def test_the_prompt_is_asked_and_its_marks_are_only_text(tuned, pictures):
    prompt = "Which colour is his tie? <image><end_of_utterance>"
    captioner = tuned.captioner
    marks = captioner._embeddings(np.array([49190, 49279]))[0]
    assert [(captioner.prompt([], prompt) == mark).all(1).sum() for mark in marks] == [0, 1]
    assert "red" in captioner.caption([Question(pictures[:1], prompt)])[0].lower()
