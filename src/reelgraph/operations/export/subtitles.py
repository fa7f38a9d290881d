"""Events, chapters or speech as WebVTT or SubRip subtitles."""

import html
import io
import re
from collections.abc import Sequence

from pysubs2 import SSAEvent, SSAFile, make_time
from pysubs2.formats.subrip import SubripFormat
from pysubs2.formats.webvtt import WebVTTFormat

from reelgraph.operations.export.exported import Exported
from reelgraph.operations.export.text import printable
from reelgraph.results import Chapter, Passage
from reelgraph.scene.passages import SPOKEN

_BRIEFEST_CUE = 1
"""Seconds, for an event of no length, which a player would skip."""
_JOINER = "\u2060"
"""An invisible character. Put inside markup, it keeps a reader from taking that for markup."""


class _SubRip(SubripFormat):
    @staticmethod
    def ms_to_timestamp(ms: int) -> str:
        """pysubs2 stops the clock short of 100 hours, which a video's last cue can reach."""
        hours, rest = divmod(ms, make_time(h=1))
        return f"{hours:02}{SubripFormat.ms_to_timestamp(rest).removeprefix('00')}"


class _WebVTT(WebVTTFormat):
    @staticmethod
    def ms_to_timestamp(ms: int) -> str:
        return _SubRip.ms_to_timestamp(ms).replace(",", ".")


def write(format: str, cues: str, exported: Exported) -> str:
    subtitles = SSAFile()
    for cue in _cues(cues, exported):
        end = cue.end if cue.end > cue.start else cue.start + _BRIEFEST_CUE
        text = _escaped(printable(cue.text), format)
        subtitles.append(SSAEvent(start=make_time(s=cue.start), end=make_time(s=end), text=text))
    file = io.StringIO()
    # Without keep_ssa_tags, whatever stands in braces is dropped.
    (_WebVTT if format == "vtt" else _SubRip).to_file(subtitles, file, format, keep_ssa_tags=True)
    return file.getvalue()


def _cues(kind: str, exported: Exported) -> Sequence[Chapter | Passage]:
    if kind == "events":
        return [Chapter(start=e.start, end=e.end, text=e.sentence) for e in exported.events()]
    return exported.chapters() if kind == "chapters" else exported.passages(SPOKEN)


def _escaped(text: str, format: str) -> str:
    r"""pysubs2 escapes nothing. It reads `\N` as a line break, and drops a cue with `{\p1}`."""
    if format == "vtt":
        return html.escape(text, quote=False).replace("\\", f"\\{_JOINER}")
    return re.sub(r"[<{\\]|--", rf"\g<0>{_JOINER}", text)  # SubRip has no escapes
