"""Subtitles as passages, which FFmpeg reads from a file of their own or from a video's track."""

import html
import io
import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import av
from av.stream import Disposition
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from reelgraph.errors import InputError
from reelgraph.ingest.speech.subtitle_files import language_code, language_in_name
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.packets import opened
from reelgraph.scene.passages import SUBTITLES, Passage
from reelgraph.settings import MAX_CUE_CHARACTERS, MAX_SUBTITLE_BYTES

log = logging.getLogger(__name__)

_TAGGED = ("srt", "subrip", "webvtt")
"""FFmpeg's decoders of these drop whatever stands in angle brackets, so the packets are read."""
_MARKUP = re.compile(
    r"</?(?:[ibusc]|font|v|lang|ruby|rt)(?:[ .][^<>\n]{0,200})?>"
    r"|<[\d:.]+>|\{\\[^{}]{0,200}\}|\x1b\[[\d;]*m|\u2060",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w+;")
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_TELEMETRY_SECONDS = 0.2
"""A drone's or a camera's subtitles log its settings, in cues that are too brief to be read."""

_Cue = tuple[float, float, str]


def from_file(path: Path, duration: float) -> list[Passage]:
    """Of a video that lasts this long."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_SUBTITLE_BYTES + 1)
        if len(content) > MAX_SUBTITLE_BYTES:
            raise InputError(f"{path}: it is over the limit of {MAX_SUBTITLE_BYTES // 10**6} MB.")
        if b"\n" not in content:  # FFmpeg would lose the first cue of such a WebVTT file
            content = content.replace(b"\r", b"\n")
        options = {"protocol_whitelist": "none", "format_whitelist": "srt,webvtt"}
        with av.open(io.BytesIO(content), "r", container_options=options) as container:
            cues = [_cue(packet, 0) for packet in container.demux() if packet.size]
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: it is not UTF-8 text. Save it as UTF-8.") from error
    except av.FFmpegError as error:
        raise InputError(f"{path}: it holds no SubRip or WebVTT subtitles in UTF-8.") from error
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}.") from error
    if fault := _fault(cues):
        raise InputError(f"{path}: {fault}.")
    if late := sum(start >= duration for start, _, _ in cues):
        cause = f"{path}: {late} of its cues begin after the video's end, at {duration:g} s"
        if late == len(cues):
            raise InputError(f"{cause}.")
        log.warning("%s, and are left out.", cause)
    if not (passages := [*_passages(cues, duration, language_in_name(path))]):
        raise InputError(f"{path}: it has no cue with any text.")
    return passages


def from_track(video: VideoFile, language: str | None) -> list[Passage]:
    """Of the best track that has text. One that is forced has only the foreign lines."""
    if not video.has_subtitles:
        return []
    with opened(video.path) as source:
        tracks = [track for track in source.container.streams.subtitles if _is_whole_text(track)]
        cues: dict[int, list[_Cue]] = {track.index: [] for track in tracks}
        damaged = set()
        for packet, _, _ in source.packets() if tracks else ():
            try:
                if packet.stream.index in cues:
                    cues[packet.stream.index].append(_cue(packet, video.zero))
            except (av.FFmpegError, UnicodeDecodeError):
                damaged.add(packet.stream.index)
        wanted = language or (source.sound and language_code(source.sound.language))

        def rank(track: SubtitleStream) -> tuple[bool, bool]:
            default = Disposition.default in track.disposition
            return bool(wanted and language_code(track.language) == wanted), default

        for track in sorted(tracks, key=rank, reverse=True):
            own = cues[track.index]
            passages = [*_passages(own, video.duration, language_code(track.language))]
            if track.index in damaged:
                log.warning(
                    "%s: a track of subtitles is damaged, and is not used.", video.path.name
                )
            elif passages and not _fault(own):
                return passages
    return []


def _is_whole_text(track: SubtitleStream) -> bool:
    partial = track.disposition & (Disposition.forced | Disposition.comment)
    return not partial and track.codec_context is not None and track.codec.text_sub


def _cue(packet: "av.Packet[Any]", zero: float) -> _Cue:
    if packet.stream.codec_context.name in _TAGGED:
        plain = _MARKUP.sub("", bytes(packet).decode())
        text = _ENTITY.sub(lambda found: html.unescape(found[0]), plain)
    else:
        parts: Iterable[Any] = packet.decode()
        text = "\n".join(part.dialogue.decode() for part in parts if isinstance(part, AssSubtitle))
    start, length = ((n or 0) * (packet.time_base or 0) for n in (packet.pts, packet.duration))
    return float(start) - zero, float(start + length) - zero, _UNPRINTABLE.sub(" ", text)


def _fault(cues: list[_Cue]) -> str | None:
    if any(len(text) > MAX_CUE_CHARACTERS for _, _, text in cues):
        return f"a cue is over the limit of {MAX_CUE_CHARACTERS:,} characters"
    lengths = sorted(end - start for start, end, text in cues if text.strip())
    # In subtitles that roll, every second cue is brief.
    if len(lengths) > 10 and lengths[len(lengths) * 3 // 4] < _TELEMETRY_SECONDS:
        return "its cues are too brief to be read, as a camera's log is"
    return None


def _passages(cues: Iterable[_Cue], duration: float, language: str | None) -> Iterator[Passage]:
    """A line that has only rolled up from the cue before is not repeated."""
    last: list[str] = []
    reached = -1.0
    for start, end, text in sorted(cues, key=lambda cue: cue[0]):
        lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
        rolls = len(lines) > 1 or end - start < _TELEMETRY_SECONDS
        rolled = rolls and lines[:1] == last[-1:] and start <= reached + 0.001
        last, reached = lines, end
        if lines[rolled:] and end > 0 and start < duration:
            start, end = (round(min(max(time, start, 0), duration), 3) for time in (start, end))
            yield Passage(SUBTITLES, start, end, " ".join(lines[rolled:]), language)
