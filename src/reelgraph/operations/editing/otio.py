"""A sequence in OpenTimelineIO's own form, in which each clip keeps its file's rate."""

from fractions import Fraction
from typing import Any

from opentimelineio import adapters, schema
from opentimelineio.opentime import RationalTime, TimeRange

from reelgraph.operations.editing.sequence import Edit, Sequence


def text(sequence: Sequence, signature: str) -> str:
    picture, sound = schema.Track("V1"), schema.Track("A1", kind=schema.TrackKind.Audio)
    for edit in sequence.edits:
        media = edit.media
        whole = frame_range(media.start, media.frames, media.rate)
        used = frame_range(media.start + edit.first, edit.frames, media.rate)
        picture.append(clip(edit, whole, used, marked=used))
        sound.append(clip(edit, whole, used) if media.channels else gap(used))
    tracks = [picture, sound] if sound.find_clips() else [picture]
    whole_timeline = timeline(sequence, tracks, {"reelgraph": signature})
    return str(adapters.write_to_string(whole_timeline, "otio_json"))


def timeline(sequence: Sequence, tracks: list[Any], metadata: dict[str, Any]) -> Any:
    start = RationalTime(sequence.start, float(sequence.rate))
    return schema.Timeline(sequence.name, tracks, start, metadata)


def clip(edit: Edit, whole: Any, used: Any, marked: Any = None) -> Any:
    """`whole` is the file's range, `used` the clip's, and `marked` that of its note."""
    file = schema.ExternalReference(edit.url) if edit.url else schema.MissingReference()
    file.name, file.available_range = edit.name, whole
    made = schema.Clip(edit.name, file, used)
    if edit.note and marked is not None:
        made.markers.append(schema.Marker(edit.note, marked))
    return made


def gap(used: Any) -> Any:
    return schema.Gap(duration=used.duration)


def frame_range(first: float | Fraction, frames: int, rate: Fraction) -> Any:
    return TimeRange(RationalTime(float(first), float(rate)), RationalTime(frames, float(rate)))
