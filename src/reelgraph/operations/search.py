"""A search from end to end: the query's models, the indexes' candidates, and their ranking."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import islice
from pathlib import Path

from reelgraph import results
from reelgraph.errors import InputError, SettingsError
from reelgraph.generation.agreement import shipped_rarity
from reelgraph.graphstore import passages, search_keys
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.search_keys import Place, Probe
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.ingest.captions.parser import parse_captions
from reelgraph.ingest.identity import holds_video, storable
from reelgraph.ingest.picture_file import read_picture
from reelgraph.models.fitted import FORMER_IMAGE_ENCODER
from reelgraph.models.roles import Models
from reelgraph.operations import lookup
from reelgraph.operations.passage_search import PassageSearch
from reelgraph.scene.candidates import CandidateFrame
from reelgraph.scene.text.words import WORD
from reelgraph.search.matching import matched_phrases
from reelgraph.search.moments import moments, runs
from reelgraph.search.signals import REACH, Judged, Query, judge
from reelgraph.settings import MAX_MOMENTS, MAX_SEARCH_CHARACTERS, Settings

log = logging.getLogger(__name__)

FEWEST_CANDIDATES = 60
_CANDIDATES_PER_MOMENT = 3


def checked(text: str | None, image: str | os.PathLike[str] | None, limit: int) -> str | Path:
    """What is to be searched for."""
    if not 1 <= limit <= MAX_MOMENTS:
        raise SettingsError(f"Cannot use limit: it must be from 1 to {MAX_MOMENTS:,}.")
    if image is not None and text is None:
        return Path(image)
    if image is not None or text is None:
        raise SettingsError("Search for either a text or an image.")
    if len(text) > MAX_SEARCH_CHARACTERS:
        raise InputError(f"The text is over {MAX_SEARCH_CHARACTERS:,} characters. Shorten it.")
    return " ".join(storable(text).split())


def with_clips(
    moments: list[results.Moment], folder: Path, find: Callable[[str], results.Video]
) -> list[results.Moment]:
    """Cut each moment out. One whose video has no file, or no longer, gets a warning instead."""
    from reelgraph.ingest.video.clips import cut
    from reelgraph.ingest.video.file import VideoFile

    paths = {video: find(video).path for video in {moment.video for moment in moments}}
    files = {v: VideoFile(Path(p)) for v, p in paths.items() if p and holds_video(Path(p), v)}
    done = []
    for found in moments:
        if file := files.get(found.video):
            folder.mkdir(parents=True, exist_ok=True)
            name = re.sub(r"[^\w-]+", "_", Path(found.name).stem)[:50]
            target = folder / f"{name}-{found.video[:8]}-{found.start:.2f}-{found.end:.2f}.mp4"
            cut(file, found.start, found.end, target)
            found = replace(found, clip=str(target))
        else:
            log.warning(
                "%s has no file to cut a clip from. Ingest it from where it is.", found.name
            )
        done.append(found)
    return done


class Search:
    """One query. Its cost depends on the number of candidates, not on the library's size."""

    def __init__(
        self, wanted: str | Path, settings: Settings, database: Database, models: Models
    ) -> None:
        self._settings, self._database, self._models = settings, database, models
        self._frames: list[CandidateFrame] = []
        self._asked: set[Place] = set()
        used = search_keys.models_in_use(database)
        seeing = ((n, models.image_encoder_named(n)) for n in _image_encoders(settings, used))
        self._query, self._probe = Query(), Probe()
        if isinstance(wanted, Path):
            picture = read_picture(wanted)
            self._probe = Probe({n: e.encode_pictures([picture])[0].tolist() for n, e in seeing})
        elif (used or passages.any_current(database)) and WORD.search(wanted):
            (parse,) = parse_captions([wanted], models.parser)
            self._query = Query(wanted, parse.graph)
            self._probe = Probe(
                {name: encoder.encode_texts([wanted])[0].tolist() for name, encoder in seeing},
                {settings.search_encoder: models.search_encoder.encode([wanted])[wanted].tolist()},
                [*WORD.findall(wanted), *search_keys.facts(parse.graph)],
            )

    def moments(
        self, limit: int, within: str | None, thumbnails: Thumbnails
    ) -> list[results.Moment]:
        count = max(FEWEST_CANDIDATES, _CANDIDATES_PER_MOMENT * limit)
        found = self.seen(count, limit, within, thumbnails)
        if self._query.text:
            worded = PassageSearch(
                self._database, thumbnails, self._query.text, self._probe.meaning
            )
            found = worded.moments(count, limit, self._settings.min_score, within) + found
        distinct: dict[tuple[str, float, float], results.Moment] = {}
        for moment in sorted(found, key=lambda moment: -moment.score):
            distinct.setdefault((moment.video, moment.start, moment.end), moment)
        return [*distinct.values()][:limit]

    def seen(
        self, count: int, limit: int, within: str | None, thumbnails: Thumbnails
    ) -> list[results.Moment]:
        """The moments whose frames fit."""
        judged = self.candidates(count, within)
        reach = REACH
        while True:
            found = runs(judged, self._settings.min_score, limit)
            # A moment that runs to the end of what was read may go on beyond it.
            places = [
                (each.candidate.version, each.candidate.position) for run in found for each in run
            ]
            if not self._read(places, reach, if_within=REACH):
                break
            judged, reach = self._judged(), 2 * reach
        # Across the library, one scene's many events would crowd other videos out.
        each = [moments(run, judged, thumbnails.folder(run[0].candidate.video)) for run in found]
        return [moment for own in each for moment in islice(own, limit if within else 1)]

    def candidates(self, count: int, within: str | None) -> list[Judged]:
        self._read(search_keys.candidates(self._database, self._probe, count, within), REACH, REACH)
        return self._judged()

    def _read(self, places: Iterable[Place], reach: int, if_within: int) -> bool:
        """Read around each place that has an unread frame close by. Says if there were any."""
        edges = [place for place in places if _around([place], if_within) - self._asked]
        unread = _around(edges, reach) - self._asked
        self._asked |= unread
        frames = search_keys.candidate_frames(self._database, self._probe, unread) if unread else []
        self._frames += frames
        return bool(frames)

    def _judged(self) -> list[Judged]:
        graphs = [self._query.graph, *(candidate.frame.graph for candidate in self._frames)]
        phrases = sorted(matched_phrases(graphs)) if self._query.graph.mentions else []
        vectors = self._models.encoder.encode(phrases) if phrases else {}
        return judge(self._query, self._frames, vectors, shipped_rarity())


def _image_encoders(settings: Settings, used: set[str]) -> list[str]:
    """Those to ask, of the models in use. The default stands for the former default too."""
    ours = {settings.image_encoder}
    if settings.image_encoder == Settings.model_fields["image_encoder"].default:
        ours.add(FORMER_IMAGE_ENCODER)
        if FORMER_IMAGE_ENCODER in used:
            log.info(
                "Some videos were encoded by the older %s, which makes search slower. "
                "`reelgraph consolidate` encodes one again.",
                FORMER_IMAGE_ENCODER,
            )
    if others := sorted(used - ours - {settings.search_encoder}):
        log.warning(
            "Some videos were encoded by %s, so search sees less of them. "
            "`reelgraph consolidate` encodes one again.",
            ", ".join(others),
        )
    return sorted(ours & used)


def _around(places: Iterable[Place], reach: int) -> set[Place]:
    return {
        (version, near)
        for version, at in places
        for near in range(max(0, at - reach), at + reach + 1)
    }


@dataclass(frozen=True)
class Request:
    """The arguments of `Library.search`."""

    text: str | None = None
    image: str | os.PathLike[str] | None = None
    like: str | None = None
    video: str | os.PathLike[str] | None = None
    in_: str | Sequence[str] | None = None
    tag: str | Sequence[str] | None = None
    folder: str | os.PathLike[str] | None = None
    since: str | date | None = None
    until: str | date | None = None
    limit: int = 10
    clips: str | os.PathLike[str] | None = None


def search(
    request: Request, settings: Settings, database: Database, thumbnails: Thumbnails, models: Models
) -> list[results.Moment]:
    find = partial(lookup.find_video, database)
    wanted = checked(request.text, request.image, request.limit)
    within = request.video and lookup.find_version(database, find(request.video), None).id
    found = Search(wanted, settings, database, models).moments(
        request.limit, within or None, thumbnails
    )
    return found if request.clips is None else with_clips(found, Path(request.clips), find)
