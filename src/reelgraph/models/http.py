"""What the downloads and the captioner's endpoint share: a client, and reading its failures.

The client is httpx2, as Hugging Face's is, so all three follow the same proxy variables and trust
the same certificates: the system's, or those that SSL_CERT_FILE or SSL_CERT_DIR names.
"""

import ssl
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from math import ceil
from urllib.request import getproxies

import httpx2

from reelgraph.errors import SettingsError, one_line

PASSING_FAULTS = {408, 429, 500, 502, 503, 504}
"""The statuses after which the same request may succeed."""


def new_client(timeout: float) -> httpx2.Client:
    try:
        return httpx2.Client(timeout=timeout)
    except (ValueError, httpx2.InvalidURL):  # whose message may hold the proxy's password
        raise SettingsError(
            "Cannot use the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY. Give it as "
            "SCHEME://HOST:PORT, where the scheme is http, https, socks5 or socks5h."
        ) from None
    except OSError as error:
        raise SettingsError(
            f"Cannot read the certificates that SSL_CERT_FILE names: {one_line(error)}."
        ) from error


def retry_after(response: httpx2.Response) -> float | None:
    """The seconds that the server asks us to wait. It may give them as a number or as a date."""
    asked = response.headers.get("Retry-After", "")
    if asked.isdecimal():
        return float(asked)
    try:
        date = parsedate_to_datetime(asked)
    except (ValueError, OverflowError):
        return None
    left = date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)
    return max(0, ceil(left.total_seconds()))


def connection_remedy(error: BaseException, otherwise: str) -> str:
    """What to do about a request that got no answer."""
    if any(isinstance(each, ssl.SSLCertVerificationError) for each in causes(error)):
        return (
            "If you trust the server, add its certificate's issuer to the system's store, or name "
            "a file that holds it in SSL_CERT_FILE."
        )
    if getproxies().keys() & {"http", "https", "all"}:
        return f"{otherwise} A proxy is set: check it too, or list the host in NO_PROXY."
    return otherwise


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """An error, and then each that led to it."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
