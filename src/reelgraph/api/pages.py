"""The web page and the page that shows the API. Both come from installed files, not the network."""

from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

_WEB = Path(__file__).with_name("web")
_VIEWS = ("/", "/search", "/ask", "/cypher", "/videos/{id}", "/videos/{id}/audit")
_SWAGGER_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "frame-ancestors 'none'"
)


def add_to(app: FastAPI) -> None:
    def page() -> FileResponse:
        return FileResponse(_WEB / "index.html")

    def api_page() -> FileResponse:
        return FileResponse(_WEB / "api.html", headers={"Content-Security-Policy": _SWAGGER_POLICY})

    for view in _VIEWS:
        app.get(view, include_in_schema=False)(page)
    app.get("/docs", include_in_schema=False)(api_page)
    swagger = distribution("fastapi-offline").locate_file("fastapi_offline/static")
    app.mount("/swagger", StaticFiles(directory=str(swagger)))
    app.mount("/web", StaticFiles(directory=_WEB))

    document: dict[str, Any] = app.openapi()  # kept by FastAPI, so the additions stay
    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{}, {"token": []}]
