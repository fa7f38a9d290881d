"""Which models Reelgraph's scores and thresholds were fitted to: the defaults."""

from collections.abc import Mapping
from typing import Any

from reelgraph.settings import NO_MODEL, Settings

FITTED = {
    "detector": "confidences and the scores at which a detection counts",
    "encoder": "search scores and the default threshold",
    "search_encoder": "search scores",
    "ranker": "scores at which a passage counts as an answer",
    "image_encoder": "confidences, search scores, scenes, colours and places",
}
"""What depends on the model in each role."""
FORMER_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FORMER_IMAGE_ENCODER = "google/siglip-base-patch16-224"
"""Format 1's defaults. Search still has weights for them, so that older libraries go on working."""


def is_calibrated(role: str, model: str) -> bool:
    return model in (NO_MODEL, Settings.model_fields[role].default)


def has_calibrated_confidences(settings: Mapping[str, Any]) -> bool:
    """Of a version with these settings."""
    roles = ["image_encoder", *["detector"] * ("objects" in settings.get("extract", ()))]
    return all(is_calibrated(role, settings.get(role, NO_MODEL)) for role in roles)
