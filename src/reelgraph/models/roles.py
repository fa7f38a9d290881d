"""What Reelgraph asks of each kind of model, and the model that each setting names."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from reelgraph.errors import ReelgraphError
from reelgraph.models.backend import batch_size, has_tuned_copy, is_converted_whisper, is_tuned
from reelgraph.models.fitted import FITTED, FORMER_IMAGE_ENCODER, is_calibrated
from reelgraph.models.hub import resolve
from reelgraph.models.memory import give_back
from reelgraph.results import Progress, silent
from reelgraph.settings import Settings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL.Image import Image

    from reelgraph.models.answers import Question
    from reelgraph.models.transcripts import Hints, Transcript
    from reelgraph.scene.boxes import Detection
    from reelgraph.scene.embedding import Vectors

log = logging.getLogger(__name__)

Model = TypeVar("Model")

_LOOKING = {"detector", "text_reader"}
_LARGE = {"captioner", "transcriber", *_LOOKING}
"""Those that only one stage of an ingest needs."""
_LONG_SECONDS = 60
_QUICK_TO_LOAD = tuple(f"{__package__}.{each}" for each in ("openvino", "ctranslate", "onnx"))


class Captioner(Protocol):
    def caption(self, questions: Sequence[Question]) -> list[str]:
        """An answer to each. Several questions may hold the same picture."""


class Detector(Protocol):
    kinds: frozenset[str]
    """The classes that it was trained to find, in lower case."""

    def detect(self, pictures: Sequence[Image], side: int) -> list[list[Detection]]:
        """For each picture, every detection that scores 0.1 or more, best first.

        A picture's shorter side is scaled to `side`, unless the model's input has a fixed size.
        """


class Transcriber(Protocol):
    def transcribe(self, sounds: Sequence[NDArray[np.float32]], hints: Hints) -> list[Transcript]:
        """The timed words of each sound, which is mono, at 16 kHz and under 30 seconds long."""


class TextReader(Protocol):
    def find(self, picture: Image) -> list[NDArray[np.float32]]:
        """The four corners of each line of text, in pixels, clockwise from its top left."""

    def read(self, picture: Image, lines: Sequence[NDArray[np.float32]]) -> list[tuple[str, float]]:
        """The text within each set of corners, and how sure the model is of it."""


class TextModel(Protocol):
    """The parser, the decoder and the narrator: each turns one text into another."""

    def generate(self, texts: Sequence[str], max_tokens: int, beams: int = 1) -> list[list[str]]:
        """For each text, `beams` outputs, the likeliest first."""


class Encoder(Protocol):
    def encode(self, phrases: Sequence[str]) -> dict[str, Vectors]:
        """A unit vector for each phrase."""


class Ranker(Protocol):
    def scores(self, question: str, texts: Sequence[str]) -> list[float]:
        """For each text, the log-odds that it answers the question."""


class ImageEncoder(Protocol):
    """Unit vectors, a row for each input, in one space for pictures and texts."""

    def encode_pictures(self, pictures: Sequence[Image]) -> Vectors: ...

    def encode_crops(self, crops: Sequence[Image]) -> Vectors:
        """As for pictures, but with less detail where that is quicker."""

    def encode_texts(self, texts: Sequence[str]) -> Vectors: ...


class Models:
    """Loads each model when it is first asked for, and keeps it. Threads may share it."""

    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._settings = settings
        self._progress = progress
        self._loaded: dict[str, Any] = {}
        self._loading = threading.Lock()
        self._reloadable: set[str] = set()
        """Those that are quick to load again, as no model of torch's is."""
        self._has_made_room = False
        self._apart: dict[str, threading.Lock] = {}
        """The locks of the models that may load while another does."""

    def begin(self, **uses: Callable[[], object]) -> None:
        """Put roles to a first use, each in a thread. Loading them in turn would leave cores idle.

        It is only for tuned copies that are ready. A failure shows when the role is really used.
        """

        def quietly(use: Callable[[], object]) -> None:
            with suppress(ReelgraphError):
                use()

        for role, use in uses.items():
            keys = (role, f"{role} {getattr(self._settings, role)}")
            begun = any(key in self._loaded or key in self._apart for key in keys)
            if not begun and has_tuned_copy(role, self._settings):
                self._apart |= dict.fromkeys(keys, threading.Lock())
                threading.Thread(target=quietly, args=[use]).start()

    def make_room(self, seconds: float, *roles: str) -> None:
        """Before these roles' turn at a video that lasts so long.

        A long video is worth the few seconds that it takes to load the other large models again.
        For a short one, the transcriber only takes turns with the two that load most quickly.
        The first such turn also ends the resident, which a later search may start again.
        """
        if roles and not self._has_made_room:
            self._has_made_room = True
            self._settings.resident.unlink(missing_ok=True)
        if seconds >= _LONG_SECONDS:
            self._let_go(_LARGE - {*roles})
        else:
            self._let_go(_LOOKING if "transcriber" in roles else {"transcriber"})

    def _let_go(self, roles: set[str]) -> None:
        keys = [key for key in [*self._reloadable] if key.split()[0] in roles]
        for key in keys:
            self._reloadable.discard(key)
            self._loaded.pop(key, None)
        give_back(collect=bool(keys))

    @property
    def captioner(self) -> Captioner:
        def load() -> Captioner:
            if self._settings.captioner_url:
                from reelgraph.models.endpoint import EndpointCaptioner

                return EndpointCaptioner(self._settings)
            if is_tuned("captioner", self._settings):
                from reelgraph.models.openvino.captioner import TunedCaptioner

                self._let_go(_LOOKING)  # until its first answer, it holds its weights twice
                return TunedCaptioner(self._settings, self._progress)
            from reelgraph.models.torch.captioner import VisionCaptioner

            return VisionCaptioner(self._settings, batch_size(self._settings))

        return self._once("captioner", load)

    @property
    def detector(self) -> Detector:
        def load() -> Detector:
            if is_tuned("detector", self._settings):
                from reelgraph.models.openvino.detector import TunedDetector

                return TunedDetector(self._settings, self._progress)
            from reelgraph.models.torch.detector import ObjectDetector

            return ObjectDetector(self._settings)

        return self._fitted("detector", self._settings.detector, load)

    @property
    def transcriber(self) -> Transcriber:
        def load() -> Transcriber:
            if is_converted_whisper("transcriber", self._settings):
                from reelgraph.models.ctranslate.transcriber import TunedTranscriber

                return TunedTranscriber(self._settings, self._progress)
            from reelgraph.models.torch.transcriber import WhisperTranscriber

            return WhisperTranscriber(self._settings)

        return self._once("transcriber", load)

    @property
    def text_reader(self) -> TextReader:
        def load() -> TextReader:
            from reelgraph.models.onnx.text_reader import RapidTextReader

            return RapidTextReader(self._settings)

        return self._once("text_reader", load)

    @property
    def parser(self) -> TextModel:
        return self._text_model("parser")

    @property
    def encoder(self) -> Encoder:
        return self._text_encoder("encoder")

    @property
    def search_encoder(self) -> Encoder:
        return self._text_encoder("search_encoder")

    @property
    def ranker(self) -> Ranker:
        def load() -> Ranker:
            from reelgraph.models.torch.ranker import PassageRanker

            return PassageRanker(self._settings)

        return self._fitted("ranker", self._settings.ranker, load)

    @property
    def decoder(self) -> TextModel:
        return self._text_model("decoder")

    @property
    def narrator(self) -> TextModel:
        return self._text_model("narrator")

    @property
    def image_encoder(self) -> ImageEncoder:
        return self.image_encoder_named(self._settings.image_encoder)

    def image_encoder_named(self, name: str) -> ImageEncoder:
        def load() -> ImageEncoder:
            settings = self._settings.changed(image_encoder=name)
            if is_tuned("image_encoder", settings):
                from reelgraph.models.openvino.image_encoder import TunedImageEncoder

                return TunedImageEncoder(settings, self._progress)
            from reelgraph.models.torch.image_encoder import PictureEncoder

            return PictureEncoder(settings)

        return self._fitted("image_encoder", name, load)

    def _text_encoder(self, role: str) -> Encoder:
        name = getattr(self._settings, role)

        def load() -> Encoder:
            if is_tuned(role, self._settings):
                from reelgraph.models.openvino.conversion import UnconvertibleError
                from reelgraph.models.openvino.encoder import TunedEncoder

                try:
                    return TunedEncoder(role, self._settings, self._progress)
                except UnconvertibleError as error:
                    log.warning("%s runs through transformers, untuned: %s.", name, error)
            from reelgraph.models.torch.encoder import SentenceEncoder

            return SentenceEncoder(name, self._settings)

        return self._fitted(role, name, load)

    def _text_model(self, role: str) -> TextModel:
        def load() -> TextModel:
            if is_tuned(role, self._settings):
                from reelgraph.models.openvino.t5 import TunedTextModel

                return TunedTextModel(role, self._settings, self._progress)
            from reelgraph.models.torch.seq2seq import Seq2Seq

            return Seq2Seq(resolve(role, self._settings), self._settings)

        return self._once(role, load)

    def _fitted(self, role: str, name: str, load: Callable[[], Model]) -> Model:
        def load_and_warn() -> Model:
            model = load()
            only_for_older = name == FORMER_IMAGE_ENCODER != getattr(self._settings, role)
            if not (is_calibrated(role, name) or only_for_older):
                log.warning(
                    "The %s are not calibrated for the %s %s, only for the default.",
                    FITTED[role],
                    role.replace("_", " "),
                    name,
                )
            return model

        return self._once(f"{role} {name}", load_and_warn)

    def _once(self, key: str, load: Callable[[], Model]) -> Model:
        if (model := self._loaded.get(key)) is None:
            # Mostly one at a time, since transformers changes global state while it loads.
            with self._apart.get(key, self._loading):
                if (model := self._loaded.get(key)) is None:
                    model = self._loaded[key] = load()
                    if type(model).__module__.startswith(_QUICK_TO_LOAD):
                        self._reloadable.add(key)
        return cast(Model, model)
