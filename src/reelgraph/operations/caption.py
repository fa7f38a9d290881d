"""A version's caption: the stored one, or else one written from its subgraph and stored."""

from collections.abc import Sequence

from reelgraph import results
from reelgraph.errors import InputError
from reelgraph.generation.paragraph import write_paragraph
from reelgraph.generation.sentence import PixelCheck, write_sentence
from reelgraph.graphstore import captions, search_keys
from reelgraph.graphstore.database import Database
from reelgraph.models import hub
from reelgraph.models.roles import Models
from reelgraph.settings import Settings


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
        if not version.entities:
            raise InputError(
                f"{video.name}: its frame captions name nothing to write about. "
                "`reelgraph show` prints them."
            )
        if paragraph:
            entities, events = captions.events(database, version.id)
            text, spans, told = write_paragraph(events, entities, models.decoder, models.narrator)
            times = captions.chapter_times(database, version.id, told)
        else:
            subgraph = captions.top_subgraph(database, version.id, top_k)
            pixels = pixel_check(version, database, models)
            (text, spans), times = write_sentence(subgraph, models.decoder, pixels), []
        stored = captions.store_caption(database, key, version.created_at, text, spans, times)
    text, citations, chapters = stored
    return results.Caption(
        video=video.video,
        version=version.version,
        text=text,
        citations=citations,
        chapters=chapters,
    )


def pixel_check(version: results.Version, database: Database, models: Models) -> PixelCheck | None:
    """By the model that encoded this version's frames, whichever is set now."""
    pictures = search_keys.pictures(database, version.id)

    def check(sentences: Sequence[str]) -> list[float]:
        import numpy as np

        from reelgraph.ingest.pictures import fits

        encoder = models.image_encoder_named(version.settings["image_encoder"])
        return fits(sentences, np.array(pictures), encoder)

    return check if pictures else None
