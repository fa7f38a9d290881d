"""A version's summary. It quotes what is stored, so it is made anew each time."""

from reelgraph import results
from reelgraph.graphstore import passages, reads
from reelgraph.graphstore.database import Database
from reelgraph.models.roles import Models
from reelgraph.operations.timeline import timeline
from reelgraph.scene.passages import SPOKEN
from reelgraph.settings import Settings


def summarize(
    database: Database,
    contents: results.Contents,
    version: str,
    settings: Settings,
    models: Models,
) -> results.Summary:
    from reelgraph.generation.summary import Summarizer

    return Summarizer(
        contents,
        timeline(reads.events(database, version)),
        passages.shown(database, version),
        passages.meanings(database, version, SPOKEN, settings.search_encoder),
        lambda: models.search_encoder,
    ).summary()
