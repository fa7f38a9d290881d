"""The frame captions of a video that is not yet stored."""

from reelgraph.ingest.captions.views import View
from reelgraph.ingest.journal import Journal


class CaptionJournal(Journal):
    def read(self) -> dict[View, str]:
        return {
            View(time, tuple(context), nobody): caption
            for time, context, nobody, caption in self.lines()
        }

    def add(self, view: View, caption: str) -> None:
        self.append([*view, caption])
