"""The frame captions of a video that is not yet stored."""

from contextlib import suppress

from reelgraph.ingest.captions.views import View
from reelgraph.ingest.journal import Journal


class CaptionJournal(Journal):
    def read(self) -> dict[View, str]:
        captions = {}
        for line in self.lines():
            with suppress(ValueError):  # an earlier release wrote it, in another form
                time, context, nobody, caption = line
                captions[View(time, tuple(context), nobody)] = caption
        return captions

    def add(self, view: View, caption: str) -> None:
        self.append([*view, caption])
