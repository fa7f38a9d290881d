"""A query's vectors, by each of the encoders whose vectors the library holds."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from reelgraph.generation.agreement import shipped_rarity
from reelgraph.graphstore import corrections, search_keys
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.search_keys import Probe
from reelgraph.ingest.captions.parser import parse_captions
from reelgraph.ingest.picture_file import read_picture
from reelgraph.models.fitted import FORMER_IMAGE_ENCODER
from reelgraph.models.roles import Models
from reelgraph.scene.graph import SceneGraph
from reelgraph.scene.indexed import indexed_phrases
from reelgraph.scene.text.words import WORD
from reelgraph.search.proper_names import with_names, without_names
from reelgraph.search.query import Query, Wanted, understood
from reelgraph.settings import Settings

log = logging.getLogger(__name__)

_REMEDY = "`reelgraph reindex` encodes them again."


@dataclass(frozen=True)
class Asked:
    query: Query = field(default_factory=Query)
    probes: Sequence[Probe] = ()
    """One for each of the query's parts, or none if nothing can match."""
    showing: Mapping[str, list[int]] | None = None
    """If it has proper names, the positions of the frames that show them, by version."""


@dataclass(frozen=True)
class Probes:
    settings: Settings
    database: Database
    models: Models

    def load_for(self, text: str, with_frames: bool) -> None:
        """Begin to load the models that a search for the text will need."""
        models, uses = self.models, dict[str, Callable[[], object]]()
        if with_frames and self.settings.image_encoder in self._encoders["picture"]:
            uses["image_encoder"] = lambda: models.image_encoder.encode_texts([text])
        if self.settings.search_encoder in self._encoders["meaning"]:
            uses["search_encoder"] = lambda: models.search_encoder
            if with_frames:
                uses |= {"parser": lambda: models.parser, "encoder": lambda: models.encoder}
        models.begin(**uses)

    def of_text(self, text: str) -> Asked:
        if not (WORD.search(text) and any(self._encoders.values())):
            return Asked()
        plain, named = without_names(text, corrections.proper_names(self.database))
        query = understood(plain, self._parsed, shipped_rarity())
        query = with_names(query, text, named) if named else query
        names = [name for each in named if each.rank is not None for name in each.names]
        showing = corrections.frames_showing(self.database, names) if names else None
        return Asked(query, [*map(self._probe, query.parts)], showing)

    def of_picture(self, file: Path) -> Asked:
        picture = read_picture(file)
        vectors = {
            name: self.models.image_encoder_named(name).encode_pictures([picture])[0].tolist()
            for name in self._encoders["picture"]
        }
        return Asked(probes=[Probe(vectors)])

    def meaning(self, text: str) -> dict[str, list[float]]:
        """Format 1 encoded captions with the model that compares names."""
        return {
            name: getattr(self.models, role).encode([text])[text].tolist()
            for role in ("encoder", "search_encoder")
            if (name := getattr(self.settings, role)) in self._encoders["meaning"]
        }

    def _probe(self, wanted: Wanted) -> Probe:
        pictures = {
            name: self.models.image_encoder_named(name).encode_texts([wanted.prompt])[0].tolist()
            for name in self._encoders["picture"]
        }
        phrases = [wanted.text, *WORD.findall(wanted.text), *indexed_phrases(wanted.graph)]
        things = {
            name: self.models.image_encoder_named(name).encode_texts(wanted.things).tolist()
            for name in {*pictures} - {FORMER_IMAGE_ENCODER}  # whose weights have no use for them
        }
        return Probe(pictures, self.meaning(wanted.prompt), phrases, things)

    def _parsed(self, texts: Sequence[str]) -> list[SceneGraph]:
        return [parse.graph for parse in parse_captions(texts, self.models.parser)]

    @cached_property
    def _encoders(self) -> dict[str, list[str]]:
        """Those to ask, for each kind of vector. A default stands for the former default too."""
        settings, used = self.settings, search_keys.models_in_use(self.database)
        former = {settings.encoder} - {settings.search_encoder}
        if settings.is_default("image_encoder"):
            former.add(FORMER_IMAGE_ENCODER)
        ours = {settings.image_encoder, settings.search_encoder, *former}
        every = {name for names in used.values() for name in names}
        if others := ", ".join(sorted(every - ours)):
            log.warning(
                "Some videos were encoded by %s, so search sees less of them. %s", others, _REMEDY
            )
        elif older := ", ".join(sorted(every & former)):
            log.info(
                "Some videos were encoded by the older %s, so search is slower and finds less. %s",
                older,
                _REMEDY,
            )
        return {kind: sorted(names & ours) for kind, names in used.items()}
