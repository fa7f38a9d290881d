"""The image encoder's vectors of a fixed list of texts, kept in the cache folder.

Encoding a few hundred takes longer than all the rest of a short video.
"""

import hashlib
import os
from collections.abc import Sequence
from tempfile import NamedTemporaryFile

import numpy as np

from reelgraph.models.revision import revision
from reelgraph.models.roles import ImageEncoder
from reelgraph.results import Progress, silent
from reelgraph.scene.embedding import Vectors
from reelgraph.settings import Settings

_BATCH_SIZE = 16


def text_vectors(
    texts: Sequence[str], encoder: ImageEncoder, settings: Settings, progress: Progress = silent
) -> Vectors:
    makings = "\n".join([settings.image_encoder, str(revision("image_encoder", settings)), *texts])
    key = hashlib.sha256(makings.encode()).hexdigest()[:16]
    file = settings.cache / "models" / f"texts-{key}.npy"
    if not file.exists():
        batches = []
        for start in range(0, len(texts), _BATCH_SIZE):
            progress("Tuning the vocabulary", start, len(texts))
            batches.append(encoder.encode_texts(texts[start : start + _BATCH_SIZE]))
        progress("Tuning the vocabulary", len(texts), len(texts))
        file.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=file.parent, delete=False) as partial:
            np.save(partial, np.concatenate(batches))
        os.replace(partial.name, file)
    vectors: Vectors = np.load(file)
    return vectors
