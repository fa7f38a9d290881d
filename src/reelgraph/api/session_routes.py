"""Routes with which a browser checks its cookie, and gives it up."""

from fastapi import APIRouter, Response
from pydantic import BaseModel

from reelgraph.api.dependencies import PREFIX, Served
from reelgraph.api.security import COOKIE

router = APIRouter(tags=["library"])


class Session(BaseModel):
    signed_in: bool
    """False on a server that has no token."""


@router.get("/session")
def check_session(served: Served) -> Session:
    """Whether a token let this request in."""
    return Session(signed_in=bool(served.settings.token))


@router.delete("/session", status_code=204)
def end_session(response: Response) -> None:
    """Take the cookie from this browser."""
    response.delete_cookie(COOKIE, path=PREFIX, httponly=True, samesite="strict")
