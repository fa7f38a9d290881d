"""A video's objects: each sampled frame's detections, the tracks, and the frames they earn."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from PIL.Image import Image

from reelgraph.ingest.objects.following import follow
from reelgraph.ingest.objects.looks import LIKELY, looks, wanted
from reelgraph.ingest.objects.stretches import Shot, Stretch, still_stretches
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.kept import PICTURE_SIDE
from reelgraph.ingest.video.sampling import Sample, with_frames_at
from reelgraph.models.roles import Detector
from reelgraph.results import Progress
from reelgraph.scene.boxes import Detection
from reelgraph.scene.graph import Frame, Track
from reelgraph.scene.kinds import group_of

_CLOSEST_LOOKS, _MOST_LOOKS = 0.14, 30_000
MOST_DETECTIONS = 20_000
"""In all of a version's frames, so that one transaction can store it. The faintest give way."""
_STILL_SECONDS = 0.5


def find_objects(
    video: VideoFile,
    sample: Sample,
    detector: Detector,
    progress: Progress,
) -> tuple[list[Frame], list[Track]]:
    frames, survey, budget = sample
    step = max(_CLOSEST_LOOKS, video.duration / _MOST_LOOKS)
    planned = [list(own) for _, own in groupby(frames, lambda frame: frame.shot)]
    shots = [still_stretches(survey, own, step) for own in planned]
    pictures = _pictures(video, [each for shot in shots for each in wanted(shot)], progress)
    earned = 0

    def may_sample(time: float) -> bool:
        """What is left of the budget is spread over the video, not spent on its beginning."""
        nonlocal earned
        allowed = earned < math.ceil((budget - len(frames)) * time / video.duration)
        earned += allowed
        return allowed

    found: list[Frame] = []
    tracks: list[Track] = []
    for own, shot in zip(planned, shots, strict=True):
        looker = _OnSlides(detector) if all(frame.only_text for frame in own) else detector
        detections, new = follow(shot, looks(shot, pictures, survey, looker), may_sample)
        found += [
            replace(
                frame,
                detections=_renumbered(detections[frame.time], range(len(tracks), 2**31)),
                still=_is_still(shot, frame.time),
                only_text=frame.only_text and all(d.track is None for d in detections[frame.time]),
            )
            for frame in with_frames_at(own, detections.keys() - {frame.time for frame in own})
        ]
        tracks += new
    next(pictures, None)
    return _thinned(found, tracks)


class _OnSlides:
    """For a shot of bare text. A look that finds no speaker in a corner is the last."""

    def __init__(self, detector: Detector) -> None:
        self._detector, self.kinds, self._is_bare = detector, detector.kinds, False

    def detect(self, pictures: Sequence[Image], side: int) -> list[list[Detection]]:
        if self._is_bare:
            return [[] for _ in pictures]
        found = self._detector.detect(pictures, side)
        self._is_bare = not any(
            d.score >= LIKELY and group_of(d.kind) for own in found for d in own
        )
        return found


def _pictures(
    video: VideoFile, stretches: Sequence[Stretch], progress: Progress
) -> Iterator[Image]:
    label = f"Detecting in {video.path.name}"
    times = [each.time for each in stretches]
    for done, (_, picture) in enumerate(video.pictures(times, PICTURE_SIDE)):
        progress(label, done, len(times))
        if stretches[done].frame is not None:
            video.kept.add(times[done], picture)
        yield picture
    progress(label, len(times), len(times))


def _is_still(shot: Shot, time: float) -> bool:
    own = shot.stretches[bisect_right(shot.stretches, time, key=lambda each: each.start) - 1]
    return len(shot.stretches) == 1 or own.end - own.start >= _STILL_SECONDS


def _thinned(frames: Sequence[Frame], tracks: Sequence[Track]) -> tuple[list[Frame], list[Track]]:
    """A frame keeps the surest of its tracked detections, and then of the others."""
    counts = sorted(len(frame.detections or ()) for frame in frames)
    most = bisect_right(
        range(1, counts[-1] + 1), MOST_DETECTIONS, key=lambda cap: sum(min(cap, n) for n in counts)
    )
    kept = [sorted(f.detections or (), key=lambda d: d.track is None)[:most] for f in frames]
    shown = sorted({each.track for own in kept for each in own if each.track is not None})
    numbers = {old: new for new, old in enumerate(shown)}
    return [
        replace(frame, detections=_renumbered(own, numbers))
        for frame, own in zip(frames, kept, strict=True)
    ], [tracks[number] for number in shown]


def _renumbered(
    detections: Sequence[Detection], numbers: Mapping[int, int] | range
) -> tuple[Detection, ...]:
    return tuple(d if d.track is None else replace(d, track=numbers[d.track]) for d in detections)
