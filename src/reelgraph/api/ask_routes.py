"""The route that answers questions."""

from typing import Annotated

from fastapi import APIRouter, Query

from reelgraph import results
from reelgraph.api.dependencies import Served, checked_id
from reelgraph.settings import MAX_QUESTION_CHARACTERS

router = APIRouter(tags=["library"])


@router.get("/ask")
def ask(
    served: Served,
    q: Annotated[str, Query(max_length=MAX_QUESTION_CHARACTERS, description="The question.")],
    video: Annotated[
        str | None, Query(description="Ask about only the video with this id.")
    ] = None,
) -> results.Answer:
    """An answer with its evidence. Where nothing bears one out, `answer` is null."""
    return served.library.ask(q, video=None if video is None else checked_id(video))
