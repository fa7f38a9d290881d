"""Putting the application together, and running it on a socket."""

import asyncio
import ipaddress
import logging
import socket
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from reelgraph.api import (
    ask_routes,
    correction_routes,
    editing_routes,
    error_responses,
    job_routes,
    page_routes,
    pages,
    query_routes,
    session_routes,
    video_routes,
)
from reelgraph.api.dependencies import PREFIX, Services
from reelgraph.api.jobs import Jobs
from reelgraph.api.security import SecurityMiddleware
from reelgraph.api.watching import watching
from reelgraph.errors import InputError, SettingsError
from reelgraph.library import Library
from reelgraph.settings import Settings

log = logging.getLogger(__name__)

_CLOSING_SECONDS = 3
_ROUTES = (
    job_routes,
    correction_routes,
    video_routes,
    editing_routes,
    page_routes,
    query_routes,
    session_routes,
    ask_routes,
)


def run(
    host: str, port: int, home: Path | None, config: Path | None, watch: Sequence[str] = ()
) -> None:
    settings = Settings.load(config, home=home)
    with (
        _listener(host, port, settings) as listener,
        Jobs(settings) as jobs,
        Library(home, config=config, progress=jobs.report) as library,
        watching(library, watch),
    ):
        library.db_start()
        jobs.start(library)
        address, port = listener.getsockname()[:2]
        app = application(Services(settings, library, jobs), host)
        log.info("Serving on http://%s:%d", f"[{address}]" if ":" in address else address, port)
        options = uvicorn.Config(
            app,
            log_level="warning",
            timeout_graceful_shutdown=_CLOSING_SECONDS,
            ws="none",
            lifespan="off",
        )
        logging.getLogger("uvicorn.error").addFilter(_is_a_fault)
        uvicorn.Server(options).run([listener])


def _is_a_fault(record: logging.LogRecord) -> bool:
    """Stopping cuts off the requests that are still open, such as a player's, and that is none."""
    cancelled = record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError)
    return not (cancelled or "graceful shutdown exceeded" in str(record.msg))


def application(services: Services, host: str) -> FastAPI:
    app = FastAPI(
        title="Reelgraph",
        version=version("reelgraph"),
        docs_url=None,
        redoc_url=None,
        responses=error_responses.RESPONSES,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.services = services
    for module in _ROUTES:
        app.include_router(module.router, prefix=PREFIX)
    pages.add_to(app)
    error_responses.add_to(app)
    app.add_middleware(SecurityMiddleware, settings=services.settings, host=host)
    return app


def _listener(host: str, port: int, settings: Settings) -> socket.socket:
    try:
        found = socket.getaddrinfo(
            host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )
    except (socket.gaierror, UnicodeError) as error:
        raise SettingsError(f"Cannot use the host {host!r}: {error}.") from error
    family, _, _, _, address = min(found)  # IPv4 first
    if not (settings.token or ipaddress.ip_address(address[0]).is_loopback):
        raise SettingsError(
            f"Other machines can reach {address[0]}, so it needs a token. "
            "Set REELGRAPH_TOKEN to a long random text."
        )
    try:
        return socket.create_server(address, family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host} port {port}: {error.strerror}. Choose another --port."
        ) from error
