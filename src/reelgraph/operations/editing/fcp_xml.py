"""A sequence as Final Cut Pro 7 XML, by OpenTimelineIO's adapter.

Premiere and Resolve are reported to read a clip's `in` and `out` at the sequence's rate, whatever
the clip states. So the clips are given that rate, and only their files keep their own.
"""

import math
from collections import defaultdict
from typing import Any
from xml.etree import ElementTree

from opentimelineio import adapters, schema

from reelgraph.operations.editing import otio
from reelgraph.operations.editing.sequence import Edit, Sequence, timecode_rate

_MOST_CHANNELS = 2


def text(sequence: Sequence, signature: str) -> str:
    channels = min(_MOST_CHANNELS, max(edit.media.channels for edit in sequence.edits))
    kinds = [schema.TrackKind.Video, *[schema.TrackKind.Audio] * channels]
    tracks = [schema.Track(kind=kind) for kind in kinds]
    for at, edit in enumerate(sequence.edits):
        for channel, track in enumerate(tracks):
            track.append(_item(edit, channel, at * len(tracks) + channel + 1, sequence))
    timebase = round(sequence.rate)
    rate = {"timebase": timebase, "ntsc": "FALSE" if timebase == sequence.rate else "TRUE"}
    form = {
        "timecode": _timecode(sequence.drop_frame),
        "media": {"video": {"format": _picture(sequence.size, rate=rate)}},
    }
    timeline = otio.timeline(sequence, tracks, {"fcp_xml": form})
    root = ElementTree.fromstring(adapters.write_to_string(timeline, "fcp_xml"))
    _mend(root, sequence)
    ElementTree.indent(root)
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE xmeml>\n<!-- {signature} -->'
    return f"{head}\n{ElementTree.tostring(root, 'unicode')}\n"


def _item(edit: Edit, channel: int, number: int, sequence: Sequence) -> Any:
    """The picture for channel 0, and else one channel of the sound, as this format wants it."""
    media, rate = edit.media, timecode_rate(edit.media.rate)
    start, length = (math.floor(each * rate / media.rate) for each in (media.start, media.frames))
    first, frames = edit.at(sequence.rate)
    used = otio.frame_range(start * sequence.rate / rate + first, frames, sequence.rate)
    if channel > media.channels:
        return otio.gap(used)
    marked = None if channel else otio.frame_range(first, frames, sequence.rate)
    clip = otio.clip(edit, otio.frame_range(start, max(1, length), rate), used, marked)
    source = {"sourcetrack": {"mediatype": "audio", "trackindex": channel}} if channel else {}
    still = {"stillframe": "TRUE"} if edit.still else {}
    # Without an id of its own, a clip that is used twice is written only once.
    clip.metadata["fcp_xml"] = {"@id": f"clipitem-{number}", "enabled": "TRUE", **source, **still}
    sound = {"audio": {"channelcount": media.channels}} if media.channels else {}
    clip.media_reference.metadata["fcp_xml"] = {
        "timecode": _timecode(media.drop_frame),
        "media": {"video": _picture(edit.size), **sound},
    }
    return clip


def _mend(root: ElementTree.Element, sequence: Sequence) -> None:
    """The adapter links no sound to its picture, repeats `rate`, and has the wrong `duration`."""
    together = defaultdict(list)
    for kind in ("video", "audio"):
        for track, items in enumerate(root.iterfind(f".//sequence/media/{kind}/track"), 1):
            for at, item in enumerate(items.iterfind("clipitem"), 1):
                link = ElementTree.Element("link")
                place = {"mediatype": kind, "trackindex": track, "clipindex": at}
                for tag, value in {"linkclipref": item.get("id"), **place}.items():
                    ElementTree.SubElement(link, tag).text = str(value)
                together[item.findtext("start")].append((item, link))
    for edit, group in zip(sequence.edits, together.values(), strict=True):
        whole = math.ceil(edit.media.frames * sequence.rate / edit.media.rate)
        for item, _ in group:
            for repeated in item.findall("rate")[1:]:
                item.remove(repeated)
            for duration in item.iterfind("duration"):
                duration.text = str(max(whole, sum(edit.at(sequence.rate))))
            item.extend([link for _, link in group if len(group) > 1])


def _picture(size: tuple[int, int], **more: Any) -> dict[str, Any]:
    shape = {"width": size[0], "height": size[1], "pixelaspectratio": "square"}
    return {"samplecharacteristics": shape | more}


def _timecode(drop_frame: bool) -> dict[str, str]:
    return {"displayformat": "DF" if drop_frame else "NDF"}
