"""Routes that only the web page uses. They are no part of the API, and change with the page."""

import json
from dataclasses import dataclass
from typing import Annotated, Any, Self

from fastapi import APIRouter
from pydantic import BaseModel, Field, Json, JsonValue, model_validator

from reelgraph import results
from reelgraph.api.dependencies import Served, Version, VideoId
from reelgraph.api.layout import Layout, lay_out

router = APIRouter(prefix="/page", include_in_schema=False)

_ROWS_SHOWN = 1000
_MOST_BOXES = 120
_MOST_LINES = 160
"""The page's fuller drawing has 40 nodes, and 80 labels with a line to each side."""

_Side = Annotated[float, Field(ge=1, le=2000)]


class Drawing(BaseModel):
    sizes: Annotated[list[tuple[_Side, _Side]], Field(min_length=1, max_length=_MOST_BOXES)]
    lines: Annotated[list[tuple[int, int]], Field(max_length=_MOST_LINES)]

    @model_validator(mode="after")
    def _joins_boxes(self) -> Self:
        boxes = range(len(self.sizes))
        if not all(one in boxes and other in boxes and one != other for one, other in self.lines):
            raise ValueError("a line must join two of the boxes")
        return self


class Typed(BaseModel):
    query: str
    parameters: Json[dict[str, JsonValue]]
    """As text, since JavaScript would round a long number."""


@dataclass(frozen=True)
class Shown:
    """One run of a query in all its forms, so that they cannot disagree."""

    columns: list[str]
    cells: list[list[str]]
    """Of the first rows."""
    rows: int
    truncated: bool
    csv: str
    nodes: list[results.Node]
    links: list[results.Link]


@dataclass(frozen=True)
class Slider:
    stops: list[int]
    top_k: int
    """That of a caption for which none is given."""


@router.post("/layout")
def layout(drawing: Drawing) -> Layout:
    return lay_out(drawing.sizes, drawing.lines)


@router.post("/cypher")
def console(served: Served, typed: Typed) -> Shown:
    rows = served.library.cypher(typed.query, typed.parameters, graph=True)
    cells = [[_text(row[column]) for column in rows.columns] for row in rows[:_ROWS_SHOWN]]
    return Shown(rows.columns, cells, len(rows), rows.truncated, rows.csv(), rows.nodes, rows.links)


@router.get("/videos/{id}/slider")
def slider(served: Served, video: VideoId, version: Version = None) -> Slider:
    return Slider(served.library.top_ks(video, version=version), served.settings.top_k)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
