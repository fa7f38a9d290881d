"""A question on its way to an answer: what it is about, and what it has to work with."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from reelgraph import results
from reelgraph.errors import QueryError
from reelgraph.generation.answers import support
from reelgraph.graphstore import questions
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.queries import run_query
from reelgraph.graphstore.questions import Scope
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.models.roles import Models
from reelgraph.operations.search import Request, search
from reelgraph.scene.sightings import Sighting, clipped
from reelgraph.scene.sought import Names
from reelgraph.scene.text.clauses import Clause
from reelgraph.scene.text.periods import in_seconds
from reelgraph.scene.text.questions import Reading
from reelgraph.settings import Settings

MOST_EVIDENCE = 50


@dataclass
class Inquiry:
    question: str
    reading: Reading
    within: tuple[results.Video, results.Version] | None
    settings: Settings
    database: Database
    thumbnails: Thumbnails
    models: Models
    look: Callable[["Inquiry", Clause], list[Sighting]] | None = None
    """Another way to find an action, where the graph lacks it."""
    cypher: str | None = None
    """The last query that was run for it."""

    @property
    def video(self) -> str | None:
        return self.within[0].video if self.within else None

    @property
    def scope(self) -> Scope:
        return Scope(self.video, self.reading.period)

    @property
    def wider_scope(self) -> Scope:
        """For what is said and done, which takes longer than an instant."""
        return Scope(self.video, self.reading.period and self.reading.period.widened())

    @cached_property
    def names(self) -> Names:
        return questions.names(self.database, self.video)

    def run(self, cypher: str) -> results.Rows:
        """As `reelgraph cypher` would run it."""
        self.cypher = cypher
        rows = run_query(self.database, cypher, {}, self.settings)
        if rows.truncated:
            raise QueryError(
                f"The answer needs more than {len(rows):,} rows. "
                "Ask about one video, or raise query_rows."
            )
        return rows

    def sightings(self, cypher: str) -> list[Sighting]:
        return questions.read_sightings(self.run(cypher))

    def whole_videos(self) -> list[results.Support]:
        """Each that the question is about, from its start to its end."""
        return [
            results.Support(
                video=row["video"],
                name=row["name"],
                start=0,
                end=row["duration"],
                source="graph",
                text=f"It lasts {in_seconds(row['duration'])}.",
            )
            for row in self.run(questions.durations(self.video))
        ]

    def search(
        self, text: str, places: Sequence[str], limit: int, min_score: float | None = None
    ) -> list[results.Moment]:
        request = Request(text=text, video=self.video, in_=places, limit=limit)
        settings = self.settings.changed(min_score=min_score)
        return search(request, settings, self.database, self.thumbnails, self.models)

    def reply(
        self, text: str, evidence: Iterable[Sighting | results.Support], cypher: str | None
    ) -> results.Answer:
        period = self.reading.period
        own = (support(clipped(e, period)) if isinstance(e, Sighting) else e for e in evidence)
        kept = [*dict.fromkeys(own)][:MOST_EVIDENCE]
        return results.Answer(question=self.question, answer=text, cypher=cypher, evidence=kept)
