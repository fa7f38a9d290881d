"""A version's recipe: the settings that shaped it, stored as `Version.settings`.

Two versions of a video never have the same recipe, which is how a repeat is known `unchanged`.
"""

from typing import Any

from reelgraph.models.hub import identity
from reelgraph.settings import SAMPLING, Settings, without_secrets

Recipe = dict[str, Any]

_GRAPH_KEYS = ("parser", "encoder", "image_encoder", "threshold")


def for_file(settings: Settings) -> Recipe:
    sampling = {key: getattr(settings, key) for key in SAMPLING}
    parser = {"parser": identity("parser", settings)}
    return sampling | for_picture(settings) | parser | _merging(settings)


def for_picture(settings: Settings) -> Recipe:
    """All that one frame's caption depends on."""
    return {
        "captioner": settings.captioner,
        "captioner_url": settings.captioner_url and without_secrets(settings.captioner_url),
        "prompt": settings.prompt,
    }


def for_import(digest: str, settings: Settings) -> Recipe:
    return {"imported": digest, "parser": identity("parser", settings)} | _merging(settings)


def remerged(recipe: Recipe, settings: Settings) -> Recipe:
    """The same frame graphs, consolidated as the settings now say."""
    return recipe | _merging(settings)


def same_captions(one: Recipe, other: Recipe) -> bool:
    """Whether both have the same frames and captions, so that one's can serve the other."""
    return all(one.get(key) == other.get(key) for key in {*one, *other} - {*_GRAPH_KEYS})


def satisfies(recipe: Recipe, settings: Settings) -> bool:
    """Whether a recipe agrees with every setting that the user chose, defaults aside."""
    wanted = for_file(settings)
    return all(recipe.get(key) == wanted[key] for key in settings.model_fields_set & {*wanted})


def _merging(settings: Settings) -> Recipe:
    return {key: getattr(settings, key) for key in ("encoder", "image_encoder", "threshold")}
