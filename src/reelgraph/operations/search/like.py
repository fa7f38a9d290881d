"""The stored frame that `VIDEO@TIME` names, as something to search for."""

from reelgraph import results
from reelgraph.errors import InputError, NotFoundError, SettingsError
from reelgraph.graphstore import search_keys
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.search_keys import Place, Probe
from reelgraph.ingest.times import seconds_in
from reelgraph.operations import lookup
from reelgraph.operations.search.probes import Asked, Probes
from reelgraph.search.query import Query

_ROUNDING_SECONDS = 0.5


def liked_frame(like: str, database: Database, probes: Probes) -> tuple[Place, Asked]:
    """A frame that has no picture, as an imported one may not, goes by its caption."""
    video, time = _video_and_time(like, database)
    if time > video.duration + _ROUNDING_SECONDS:
        raise InputError(f"{video.name} ends at {video.duration:.2f} s, before {time:.2f} s.")
    version = lookup.find_version(database, video, None).id
    frame = search_keys.frame_at(database, version, time)
    place = (version, frame["position"])
    if not frame["picture"]:
        return place, probes.of_text(frame["caption"])
    return place, Asked(Query(loosely=True), [Probe({frame["image_encoder"]: frame["picture"]})])


def _video_and_time(like: str, database: Database) -> tuple[results.Video, float]:
    """A name may hold an @ too. With no time, the middle is meant."""
    name, at, time = like.rpartition("@")
    try:
        seconds = seconds_in(time) if at else None
    except ValueError as error:
        try:
            video = lookup.find_video(database, like)
        except NotFoundError:
            raise SettingsError(f"Cannot use like, which is VIDEO@TIME: {error}.") from None
        return video, video.duration / 2
    video = lookup.find_video(database, name.strip() if at else like)
    return video, video.duration / 2 if seconds is None else seconds
