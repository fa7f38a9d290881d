"""What is taken from a video's pictures before any is captioned: frames, tracks and screen text."""

from collections.abc import Callable
from typing import NamedTuple

from reelgraph.ingest.passage_limit import fewer_shown
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.kept import KeptPictures
from reelgraph.ingest.video.sampling import BlankError, Sample, sample
from reelgraph.ingest.video.shots import Onlooker
from reelgraph.models.roles import Models
from reelgraph.results import Progress
from reelgraph.scene.graph import Frame, Track
from reelgraph.scene.passages import Passage
from reelgraph.settings import Settings


class Seen(NamedTuple):
    frames: list[Frame]
    """A video that is blank throughout has none."""
    tracks: list[Track]
    passages: list[Passage] | None = None
    """None if the screen was not read this time."""


def look_through(
    file: VideoFile,
    settings: Settings,
    models: Models,
    progress: Progress,
    detected: Callable[[], Seen | None] = lambda: None,
) -> Seen:
    """`detected` gives an earlier version's frames and tracks. They hold if neither has slides."""
    models.make_room(file.duration, "text_reader", "detector")
    if "objects" in settings.extract:  # the other stages need too few pictures to keep them all
        file.kept = KeptPictures(settings.home)
    if "screen" in settings.extract:
        chosen, passages = _sampled_and_read(file, settings, models, progress)
    else:
        chosen, passages = _sampled(file, settings, progress), []
    if chosen is None or "objects" not in settings.extract:
        return Seen(chosen.frames if chosen else [], [], passages)
    earlier = detected()
    if earlier and all(frame.slide is None for frame in (*earlier.frames, *chosen.frames)):
        return earlier._replace(passages=passages)
    from reelgraph.ingest.objects.detection import find_objects

    frames, tracks = find_objects(file, chosen, models.detector, progress)
    file.kept = file.kept.only(frame.time for frame in frames)
    return Seen(frames, tracks, passages)


def _sampled(
    file: VideoFile, settings: Settings, progress: Progress, onlooker: Onlooker | None = None
) -> Sample | None:
    try:
        return sample(file, settings, progress, onlooker)
    except BlankError:
        return None


def _sampled_and_read(
    file: VideoFile, settings: Settings, models: Models, progress: Progress
) -> tuple[Sample | None, list[Passage]]:
    from reelgraph.ingest.screen.paragraphs import screen_passages
    from reelgraph.ingest.screen.reading import ScreenReading
    from reelgraph.ingest.screen.slides import find_slides, with_slides

    reading = ScreenReading(lambda: models.text_reader)
    chosen = _sampled(file, settings, progress, reading.glance)
    lines = reading.finish(file.duration)
    passages = fewer_shown(screen_passages(lines), file.path.name)
    return chosen and with_slides(chosen, find_slides(lines), reading.shows_only_text), passages
