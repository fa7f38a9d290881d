"""What every request must pass before a route sees it, and the headers of every answer."""

import hashlib
import hmac
import ipaddress
import re
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reelgraph.api.dependencies import PREFIX
from reelgraph.api.error_responses import failure
from reelgraph.settings import Settings

COOKIE = "reelgraph"
_BODY_BYTES = {f"{PREFIX}/search": 50_000_000}
_OTHER_BODY_BYTES = 2_000_000
_FORM_BYTES = 10_000
"""Room for what a multipart form has around its file."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; media-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def cookie_value(settings: Settings) -> str:
    """Stands for the token where a page cannot send a header: in `img` and `video` elements."""
    token = settings.token.get_secret_value() if settings.token else ""
    return hmac.new(token.encode(), b"cookie", hashlib.sha256).hexdigest()


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, settings: Settings, host: str) -> None:
        self._app, self._settings = app, settings
        self._names = {name.lower() for name in ("localhost", host, *settings.allowed_hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, received = Request(scope), 0
        limit = _BODY_BYTES.get(scope["path"], _OTHER_BODY_BYTES)
        too_large = f"The request is over the limit of {limit / 1e6:g} MB."
        if scope["path"] == f"{PREFIX}/videos":
            limit = round(self._settings.upload_megabytes * 1e6) + _FORM_BYTES
            too_large = (
                f"The file is over upload_megabytes, {self._settings.upload_megabytes:g} MB."
            )

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:  # a body need not say its length
                raise HTTPException(413, too_large)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refusal = self._refusal(request)
        if not refusal and int(request.headers.get("content-length", 0)) > limit:
            refusal = failure(413, too_large)
        return await (refusal or self._app)(scope, counted, with_headers)

    def _refusal(self, request: Request) -> Response | None:
        host, path = request.headers.get("host", "").lower(), request.scope["path"]
        if not self._is_ours(host):
            return failure(403, f"The host {host!r} is not among this server's allowed_hosts.")
        if not path.startswith(PREFIX):
            return None
        origin = request.headers.get("origin", f"http://{host}").lower()
        # A browser sends no Origin when a page merely embeds or links, but it does send this.
        site = request.headers.get("sec-fetch-site", "none")
        if origin not in (f"http://{host}", f"https://{host}") or site not in (
            "none",
            "same-origin",
        ):
            return failure(403, "Other sites' pages may not use this server.")
        if path != f"{PREFIX}/health" and not self._has_token(request):
            return failure(401, "Send the server's token, as `Authorization: Bearer TOKEN`.")
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this server, but not a bare address."""
        name = re.sub(r":\d*$", "", host).strip("[]")
        with suppress(ValueError):
            return ipaddress.ip_address(name).is_loopback or bool(self._settings.token)
        return name in self._names

    def _has_token(self, request: Request) -> bool:
        if not self._settings.token:
            return True
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        wanted = self._settings.token.get_secret_value()
        if scheme.lower() != "bearer":
            given, wanted = request.cookies.get(COOKIE, ""), cookie_value(self._settings)
        return hmac.compare_digest(given.strip().encode("latin-1", "replace"), wanted.encode())
