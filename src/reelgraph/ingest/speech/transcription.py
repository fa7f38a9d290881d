"""A video's speech, transcribed a few minutes at a time."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Iterator

from reelgraph.ingest.journal import Journal
from reelgraph.ingest.speech.listener import Listener
from reelgraph.ingest.speech.sentences import spoken_passages
from reelgraph.models.roles import Transcriber
from reelgraph.models.transcripts import Hints, Transcript, Word
from reelgraph.results import Progress
from reelgraph.scene.passages import Passage

log = logging.getLogger(__name__)


def transcribe(
    listener: Listener,
    transcriber: Callable[[], Transcriber],
    hints: Hints,
    journal: Journal,
    progress: Progress,
) -> list[Passage]:
    """The transcriber is loaded only if someone speaks, in a window that the journal lacks."""
    video = listener.video
    label, total = f"Transcribing {video.path.name}", math.ceil(video.duration) + 1
    known = {
        start: Transcript(language, [Word(*word) for word in words])
        for start, language, words in journal.lines()
    }
    if known:
        log.info("%s: going on after %.0f s of speech.", video.path.name, max(known))

    def transcripts() -> Iterator[Transcript]:
        spoken: Counter[str] = Counter()
        for batch in listener.batches():
            progress(label, int(batch[0].start), total)
            if new := [window for window in batch if window.start not in known]:
                usual = hints._replace(usual=max(+spoken, key=spoken.__getitem__, default=None))
                heard = transcriber().transcribe([window.samples for window in new], usual)
                for window, (language, words) in zip(new, heard, strict=True):
                    known[window.start] = Transcript(language, [*window.placed(words)])
                    journal.append([window.start, *known[window.start]])
            for transcript in (known.pop(window.start) for window in batch):
                spoken[transcript.language] += len(transcript.words)
                yield transcript
        progress(label, total, total)

    passages = [*spoken_passages(transcripts(), video.duration)]
    if listener.sound.damaged:
        log.warning(
            "%s: some or all of its sound cannot be decoded, so speech may be missing.",
            video.path.name,
        )
    return passages
