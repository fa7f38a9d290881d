"""Tools that ask about the whole library. Their docstrings are what the assistant reads."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from reelgraph import results
from reelgraph.errors import SettingsError
from reelgraph.library import Library
from reelgraph.mcp_server.arguments import Date, Folder, Limit, Offset, Tag, Within, stored_video
from reelgraph.mcp_server.replies import fields, page, reply
from reelgraph.settings import MAX_MOMENTS

_BEST_FRAMES = 3


@dataclass(frozen=True)
class QueryTools:
    library: Library

    def search(
        self,
        text: Annotated[str | None, Field(description="Plain words, with no operators.")] = None,
        like: Annotated[
            str | None, Field(description="In place of text, a moment to look like: VIDEO@SECONDS.")
        ] = None,
        video: Within = None,
        in_: Annotated[
            str | list[str] | None,
            Field(alias="in", description="Any of picture, speech and screen. By default, all."),
        ] = None,
        tag: Tag = None,
        folder: Folder = None,
        since: Date = None,
        until: Date = None,
        min_score: Annotated[
            float | None, Field(ge=0, le=1, description="0 gives the nearest misses too.")
        ] = None,
        offset: Offset = 0,
        limit: Limit = 5,
    ) -> str:
        """Find the moments at which something is seen, said or shown on screen.

        They come best first, each with its video, its span and its evidence. An empty list means
        that nothing matches.
        """
        if (text is None) == (like is None):
            raise SettingsError("Give either text or like.")
        moments = self.library.search(
            text,
            like=None if like is None else self._moment(like),
            video=self._id(video),
            in_=in_,
            tag=tag,
            folder=folder,
            since=since,
            until=until,
            min_score=min_score,
            limit=min(offset + limit + 1, MAX_MOMENTS),
        )
        found = page(moments, offset, limit, _with_best_frames)
        del found["total"]  # only enough were sought to know whether there are more
        return reply({}, moments=found)

    def ask(
        self, question: str, video: Within = None, offset: Offset = 0, limit: Limit = 10
    ) -> str:
        """Answer a question about one video or the whole library, with the evidence for it.

        It knows how many, when, in what order, and what was said or shown. `answer` is null if
        nothing bears one out.
        """
        answer = self.library.ask(question, video=self._id(video))
        heading = {"question": answer.question, "answer": answer.answer, "cypher": answer.cypher}
        return reply(heading, evidence=page(answer.evidence, offset, limit))

    def cypher(
        self,
        query: str,
        parameters: Annotated[
            dict[str, Any] | None, Field(description="The values of the query's $names.")
        ] = None,
        offset: Offset = 0,
        limit: Limit = 50,
    ) -> str:
        """Run a Cypher query that only reads the Neo4j graph.

        The resource reelgraph://schema has the nodes and their properties, and
        reelgraph://cookbook has queries to start from. Begin at CURRENT, or older versions match
        too: MATCH (v:Video)-[:CURRENT]->()-[:HAS_ENTITY]->(e {kind: "person"}) RETURN v.name,
        count(e). Each page runs the query again, so give it an ORDER BY. `truncated` says that it
        has more rows than all the pages hold.
        """
        rows = self.library.cypher(query, parameters)
        return reply({"truncated": rows.truncated}, rows=page(rows, offset, limit, dict))

    def _id(self, video: str | None) -> str | None:
        return None if video is None else stored_video(self.library, video).video

    def _moment(self, like: str) -> str:
        """With the video's id in place of its name, which may hold an @ too."""
        timed = re.fullmatch(r"(.*)(@[\d\s:.,hms]*)", like, re.DOTALL)
        video, time = timed.groups() if timed else (like, "")
        return f"{self._id(video)}{time}"


def _with_best_frames(moment: results.Moment) -> dict[str, Any]:
    shown = fields(moment)
    del shown["evidence"]["frames"][_BEST_FRAMES:], shown["evidence"]["signals"]
    return shown
