"""What the captioner is shown for each frame, and which question it is asked."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reelgraph.scene.graph import Frame
from reelgraph.scene.kinds import PERSON, may_be_named
from reelgraph.settings import Settings

_NO_ACTOR = "What is shown? Answer with one very short sentence of at most eight words."
"""Asked what is happening, a captioner supplies someone to do it. This has as many tokens as that
question, so that frames of both sorts share a batch."""
_USUALLY_TOGETHER = 4
_LONGEST_GAP = 5
"""Seconds. Frames that are further apart do not show one action."""


class View(NamedTuple):
    """All that a frame's caption depends on, apart from the settings."""

    time: float
    context: tuple[float, ...] = ()
    """The times of the other frames that are shown with it."""
    nobody: bool = False
    """Whether the detector looked, and found no person."""

    @classmethod
    def of(cls, frame: Frame) -> "View":
        found = frame.detections
        people = any(each.kind == PERSON and may_be_named(each) for each in found or ())
        return cls(frame.time, frame.context, found is not None and not people)

    def prompt(self, settings: Settings) -> str:
        """A prompt of the user's own is asked of every frame."""
        return _NO_ACTOR if self.nobody and settings.is_default("prompt") else settings.prompt

    def asked(self, settings: Settings) -> "View":
        """Without what makes no difference under these settings."""
        return self._replace(nobody=self.prompt(settings) != settings.prompt)


def frames_together(settings: Settings) -> int:
    """Other models and servers may take only one picture at a time."""
    ours = settings.is_default("captioner") and not settings.captioner_url
    return settings.frames_together or (_USUALLY_TOGETHER if ours else 1)


def needs_caption(frame: Frame) -> bool:
    return not frame.only_text and frame.caption_from is None


def windows(frames: Sequence[Frame], settings: Settings) -> Iterator[list[View]]:
    """The frames' views, in runs of neighbours. The middle frame of a run is shown with the rest.

    The others are shown alone, so that their captions can still check that one.
    """
    for run in _runs([*filter(needs_caption, frames)]):
        count = math.ceil(len(run) / frames_together(settings))
        for at in range(count):
            own = run[len(run) * at // count : len(run) * (at + 1) // count]
            views = [View.of(frame).asked(settings)._replace(context=()) for frame in own]
            if not all(frame.still for frame in own):
                middle = views[len(own) // 2]
                others = tuple(view.time for view in views if view is not middle)
                views[len(own) // 2] = middle._replace(context=others)
            yield views


def _runs(frames: Sequence[Frame]) -> list[list[Frame]]:
    runs: list[list[Frame]] = []
    for frame in frames:
        if runs and _goes_on(runs[-1][-1], frame):
            runs[-1].append(frame)
        else:
            runs.append([frame])
    return runs


def _goes_on(before: Frame, after: Frame) -> bool:
    near = after.start <= before.end and after.time - before.time <= _LONGEST_GAP
    return near and before.shot == after.shot and View.of(before).nobody == View.of(after).nobody
