"""A video's summary and titled chapters, quoted from what is said, shown and done in it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np

from reelgraph.generation.event_chapters import main_first, titled_chapters
from reelgraph.generation.quotes import Quote, as_text, best, spoken_quotes
from reelgraph.generation.titles import key_phrases
from reelgraph.generation.topics import chapter_starts
from reelgraph.models.roles import Encoder
from reelgraph.results import Contents, Event, Passage, Summary, TitledChapter
from reelgraph.scene.embedding import Vectors, unit
from reelgraph.scene.passages import SCREEN, SPOKEN, shared_seconds
from reelgraph.scene.slides import shortened, slide_title

_MOST_SENTENCES, _FEWEST_SENTENCES, _IN_A_CHAPTER = 8, 3, 2
_STANDS_ALONE = 0.45
_TALKING = 0.25
"""Where someone speaks for less than this share of a chapter, its main event is told too."""
_SHORTEST_SHOWN = 4
"""Words. Less text on screen is a label, and no sentence."""


@dataclass(frozen=True)
class _Span:
    start: float
    end: float

    def holds(self, part: Quote | Event) -> bool:
        return self.start <= (part.start + part.end) / 2 < self.end


@dataclass(frozen=True)
class Summarizer:
    contents: Contents
    events: Sequence[Event]
    passages: Sequence[Passage]
    known: Mapping[str, Sequence[float]]
    """The encoder's vectors for some of the texts."""
    encoder: Callable[[], Encoder]
    """It is loaded only for a video that has passages."""

    def summary(self) -> Summary:
        spans = self._spans()
        told = [self._told(span, _IN_A_CHAPTER) for span, _ in spans]
        chapters = [
            TitledChapter(
                start=span.start,
                end=span.end,
                title=title or self._slide_title(span) or self._title(span, quotes),
                text=text,
                citations=citations,
            )
            for (span, title), quotes in zip(spans, told, strict=True)
            for text, citations in [as_text(quotes)]
        ]
        longest = sorted((span for span, _ in spans), key=lambda span: span.start - span.end)
        each = math.ceil(_FEWEST_SENTENCES / max(len(spans), 1))
        quotes = {q.text: q for span in longest[:_MOST_SENTENCES] for q in self._told(span, each)}
        text, citations = as_text(sorted(quotes.values(), key=lambda quote: quote.start))
        return Summary(
            video=self.contents.video,
            version=self.contents.version,
            text=text,
            chapters=chapters,
            citations=citations,
        )

    @cached_property
    def _spoken(self) -> list[Quote]:
        return [*spoken_quotes([each for each in self.passages if each.source in SPOKEN])]

    @cached_property
    def _shown(self) -> list[Quote]:
        return [Quote.of([each], each.text) for each in self.passages if each.source == SCREEN]

    @cached_property
    def _slides(self) -> list[tuple[_Span, str]]:
        """Those that follow each other under one title are one."""
        titled = [(event, title) for event in self.events if (title := slide_title(event))]
        runs = (([e for e, _ in own], title) for title, own in groupby(titled, lambda s: s[1]))
        return [(_Span(own[0].start, own[-1].end), title) for own, title in runs]

    def _spans(self) -> list[tuple[_Span, str]]:
        """Each chapter, with its title if that is its main event."""
        seen = titled_chapters(self.contents, self.events)
        if not (self._spoken or self._slides) and (seen or not self.passages):
            return [(_Span(chapter.start, chapter.end), chapter.text) for chapter in seen]
        # A video that is known only by imported captions may have subtitles that outlast them.
        end = max([self.contents.duration, *(passage.end for passage in self.passages)])
        starts = chapter_starts(
            [quote.start for quote in self._spoken],
            self._meanings(self._spoken),
            [(span.start, span.end) for span, _ in self._slides],
            [chapter.start for chapter in seen],
            end,
        )
        return [(_Span(*ends), "") for ends in pairwise([*starts, end])]

    def _told(self, span: _Span, count: int) -> list[Quote]:
        """What is said comes first. Where little is, what is shown or done fills in."""
        title = self._slide_title(span)
        about = self.encoder().encode([title])[title] if title else None

        def choose(quotes: Sequence[Quote]) -> list[Quote]:
            return best(quotes, self._meanings(quotes), count, about) if quotes else []

        said = [*filter(span.holds, self._spoken)]
        shown = [*filter(span.holds, self._shown)]
        whole = [quote for quote in said if quote.fitness >= _STANDS_ALONE]
        chosen = choose(whole)
        if sum(quote.end - quote.start for quote in whole) < _TALKING * (span.end - span.start):
            written = [q for q in shown if title and len(q.text.split()) >= _SHORTEST_SHOWN]
            chosen += (choose(written) or self._done(span))[: max(count - len(chosen), count > 1)]
        chosen = chosen or choose(said or shown)
        return sorted(chosen, key=lambda quote: quote.start)

    def _done(self, span: _Span) -> list[Quote]:
        """Its events, the main one first and each sentence once."""
        own = [e for e in self.events if span.holds(e) or span.start == e.start == e.end]
        quotes: dict[str, Quote] = {}
        for event in main_first(own):
            quotes.setdefault(event.sentence, Quote.of_event(event))
        return [*quotes.values()]

    def _slide_title(self, span: _Span) -> str:
        """That of the first slide which begins in it, if slides fill a good part of it."""
        shown = [(own, title) for own, title in self._slides if shared_seconds(own, span) > 0]
        filled = sum(shared_seconds(own, span) for own, _ in shown) / (span.end - span.start or 1)
        opening = (title for own, title in shown if span.start - 1 <= own.start < span.end - 1)
        return next(opening, "") if filled >= _TALKING else ""

    def _title(self, span: _Span, quotes: Sequence[Quote]) -> str:
        """Its key phrases, or else its main event or sentence."""
        said = [*filter(span.holds, self._spoken)]
        if said and all(quote.source != "event" for quote in quotes):
            topic, texts = unit(self._meanings(said).sum(axis=0)), [quote.text for quote in said]
            if title := key_phrases(texts, said[0].language, topic, self.encoder()):
                return title
        first = max(quotes, key=lambda quote: quote.source == "event", default=None)
        return shortened(first.text) if first else "Nothing is said"

    def _meanings(self, quotes: Sequence[Quote]) -> Vectors:
        new = [quote.text for quote in quotes if quote.text not in self.known]
        vectors = {**self.known, **(self.encoder().encode(new) if new else {})}
        return np.array([vectors[quote.text] for quote in quotes]) if quotes else np.zeros((0, 1))
