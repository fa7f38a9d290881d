"""Each tuned model gives what transformers gives, whatever else is in its batch."""

import numpy as np
import pytest

from reelgraph.ingest.captions.parser import parser_input
from reelgraph.models.backend import is_tuned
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


def test_phrases_get_the_same_vectors(tuned, reference):
    ours, theirs = (models.encoder.encode(SENTENCES + AWKWARD) for models in (tuned, reference))
    assert min(ours[phrase] @ theirs[phrase] for phrase in theirs) > 0.9999


def test_pictures_and_texts_get_nearly_the_same_vectors(tuned, reference, pictures):
    ours, theirs = (models.image_encoder.encode_pictures(pictures) for models in (tuned, reference))
    assert (ours * theirs).sum(1).min() > 0.99
    ours, theirs = (
        m.image_encoder.encode_texts(SENTENCES + AWKWARD[:3]) for m in (tuned, reference)
    )
    assert (ours * theirs).sum(1).min() > 0.99
    assert tuned.image_encoder.encode_texts(AWKWARD).shape == (5, 768)


def test_the_captioner_sees_and_says_nearly_the_same(tuned, reference, pictures):
    ours, theirs = tuned.captioner, reference.captioner
    inputs = theirs._inputs(pictures, False)
    features = theirs._model.model.get_image_features(inputs["pixel_values"]).pooler_output
    exact = [each.detach().float().numpy() for each in features]
    for picture, wanted in zip(pictures, exact, strict=True):
        found = ours.see(picture)[2:-1]
        lengths = np.linalg.norm(found, axis=1) * np.linalg.norm(wanted, axis=1)
        assert ((found * wanted).sum(1) / lengths).mean() > 0.93

    # Given the same features, only the language model's rounding is left to tell them apart.
    said = ours.answer([[ours._image_start, each, ours._image_end] for each in exact])
    starts = [[caption.split()[:3] for caption in own] for own in (said, theirs.caption(pictures))]
    assert starts[0] == starts[1]
    prompt = np.concatenate(
        [ours._prompt_start, ours._image_start, ours._image_end, ours._question]
    )
    words = inputs["input_ids"][0].numpy()
    assert np.array_equal(
        prompt, ours._embeddings(words[words != theirs._model.config.image_token_id])[0]
    )


def test_a_caption_does_not_depend_on_its_batch(tuned, pictures):
    together = tuned.captioner.caption(pictures)
    assert together == [tuned.captioner.caption([picture])[0] for picture in pictures]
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
    captioner = Models(Settings.load(device="cpu", prompt=prompt)).captioner
    marks = captioner._embeddings(np.array([49190, 49279]))[0]
    assert [(captioner._question == mark).all(1).sum() for mark in marks] == [0, 1]
    assert "red" in captioner.caption(pictures[:1])[0].lower()
