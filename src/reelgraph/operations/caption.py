"""A version's caption: the stored one, or else one written from its subgraph and stored."""

from collections.abc import Sequence

from reelgraph import results
from reelgraph.errors import InputError
from reelgraph.generation.capitals import capitals, with_capitals
from reelgraph.generation.paragraph import Story, write_paragraph
from reelgraph.generation.proper_names import with_proper_names
from reelgraph.generation.sentence import PixelCheck, write_caption
from reelgraph.graphstore import captions, search_keys
from reelgraph.graphstore.database import Database
from reelgraph.models import hub
from reelgraph.models.roles import Models
from reelgraph.operations.ingest.quick import is_quick
from reelgraph.scene.subgraph import Span
from reelgraph.settings import Settings

_NOTHING = "Nothing can be made out."
"""For a video in which the detector found nothing, and the pixels bore no caption out."""


def caption(
    video: results.Video,
    version: results.Version,
    paragraph: bool,
    settings: Settings,
    database: Database,
    models: Models,
) -> results.Caption:
    top_k = None if paragraph else settings.top_k
    roles = ("decoder", "narrator") if paragraph else ("decoder",)
    key = captions.CaptionKey(version.id, top_k, " ".join(hub.identity(r, settings) for r in roles))
    stored = captions.stored_caption(database, key)
    if stored is None:
        looked = version.stages.get("objects") or "corrections" in version.settings
        if not (version.entities or looked):
            raise InputError(f"{video.name}: {_why_nothing(version)}")
        text, spans, told = _paragraph(version, database, models) if paragraph else ("", [], [])
        if not text:  # a paragraph of a video in which nothing sure happens is its sentence
            (text, spans), told = _sentence(version, settings.top_k, database, models), [0]
        text = with_capitals(text, capitals(captions.frame_captions(database, version.id)))
        text, spans = with_proper_names(text, spans, captions.proper_names(database, version.id))
        times = captions.chapter_times(database, version.id, told) if paragraph else []
        stored = captions.store_caption(database, key, version.created_at, text, spans, times)
    text, citations, chapters = stored
    return results.Caption(
        video=video.video,
        version=version.version,
        text=text,
        citations=citations,
        chapters=chapters,
    )


def _why_nothing(version: results.Version) -> str:
    if is_quick(version):
        return "it has had only a quick ingest. Ingest it in full."
    if version.stages.get("captions") == {}:
        return "it was ingested without captions or objects. `reelgraph summarize` needs neither."
    return "its frame captions name nothing to write about. `reelgraph show` prints them."


def _paragraph(version: results.Version, database: Database, models: Models) -> Story:
    entities, events = captions.events(database, version.id)
    if not events:  # so the narrator is not loaded
        return Story("", [], [])
    return write_paragraph(events, entities, models.decoder, models.narrator)


def _sentence(
    version: results.Version, top_k: int, database: Database, models: Models
) -> tuple[str, list[Span]]:
    if not version.entities:
        return _NOTHING, []
    subgraph = captions.top_subgraph(database, version.id, top_k)
    if not subgraph.frames:
        return _NOTHING, []
    return write_caption(subgraph, top_k, models.decoder, pixel_check(version, database, models))


def pixel_check(version: results.Version, database: Database, models: Models) -> PixelCheck | None:
    """By the model that encoded this version's frames, whichever is set now."""
    pictures = search_keys.pictures(database, version.id)

    def check(sentences: Sequence[str]) -> list[list[float]]:
        import numpy as np

        from reelgraph.ingest.pictures import fits

        encoder = models.image_encoder_named(version.settings["image_encoder"])
        return fits(sentences, np.array(pictures), encoder)

    return check if pictures else None
