"""A search from end to end: what is asked, the moments of frames and of passages, and files."""

from functools import partial
from pathlib import Path

from reelgraph import results
from reelgraph.graphstore import filters
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.search_scope import Scope
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.models.roles import Models
from reelgraph.operations import editing, lookup
from reelgraph.operations.filters import video_filter
from reelgraph.operations.search.frames import FrameSearch
from reelgraph.operations.search.like import liked_frame
from reelgraph.operations.search.passages import PassageSearch
from reelgraph.operations.search.probes import Probes
from reelgraph.operations.search.request import PICTURE, Request
from reelgraph.settings import Settings

__all__ = ["Request", "search"]

_FEWEST_CANDIDATES = 60
_CANDIDATES_PER_MOMENT = 3


def search(
    request: Request, settings: Settings, database: Database, thumbnails: Thumbnails, models: Models
) -> list[results.Moment]:
    request.check()
    editing.check_targets(request.clips, request.timeline)
    scope = _scope(request, database)
    probes = Probes(settings, database, models)
    count = max(_FEWEST_CANDIDATES, _CANDIDATES_PER_MOMENT * request.limit)
    sources = request.sources - {PICTURE}
    frames = partial(FrameSearch, database, models, scope, count, sources)
    best = (request.limit, settings.min_score)
    if request.image is not None:
        found = frames(probes.of_picture(Path(request.image))).moments(*best, thumbnails)
    elif request.like is not None:
        place, asked = liked_frame(request.like, database, probes)
        found = frames(asked).moments(*best, thumbnails, other_than=place)
    else:
        found, text = [], request.words
        probes.load_for(text, PICTURE in request.sources)
        if sources:
            worded = PassageSearch(database, thumbnails, scope, count, sources)
            found += worded.moments(text, probes.meaning, *best)
        if PICTURE in request.sources:
            found += frames(probes.of_text(text)).moments(*best, thumbnails)
    distinct: dict[tuple[str, float, float], results.Moment] = {}
    for moment in sorted(found, key=lambda moment: -moment.score):
        distinct.setdefault((moment.video, moment.start, moment.end), moment)
    found = [*distinct.values()][: request.limit]
    return editing.save_found(found, request.clips, request.timeline, database)


def _scope(request: Request, database: Database) -> Scope:
    wanted = video_filter(request.tag, request.folder, request.since, request.until)
    passing = None if wanted is None else filters.current_versions(database, wanted)
    if request.video is None:
        return Scope(passing)
    own = lookup.find_version(database, lookup.find_video(database, request.video), None).id
    return Scope([own] if passing is None or own in passing else [], one_video=True)
