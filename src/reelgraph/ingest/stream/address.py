"""A stream's address. Cameras take secrets in its path and query too, so only its host is shown."""

import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from reelgraph.errors import SettingsError

_SCHEMES = ("rtsp", "rtsps", "http", "https")


def looks_like_address(text: str) -> bool:
    """A mistyped one too, which must not be printed as the name of a folder."""
    return bool(re.search(r"^\s*[a-z][a-z0-9+.-]+:/|:.*@|\?.*=", text, re.IGNORECASE))


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    host: str
    """With its port, if that was given."""

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            parts = urlsplit(text := text.strip())
            host, port = parts.hostname, parts.port
            # An @ further on means that the password was cut in two, and its start read as a host.
            whole = text.count("@") == parts.netloc.count("@") and not re.search(r"\s", text)
        except ValueError:
            host, whole = None, False
        if not (host and whole and parts.scheme in _SCHEMES):
            raise SettingsError(
                "Cannot use that address: write it as rtsp://USER:PASSWORD@HOST:PORT/PATH, or with "
                "rtsps, http or https. In a password, write / as %2F, ? as %3F, # as %23, @ as %40 "
                "and a space as %20."
            )
        url = parts.scheme + text[len(parts.scheme) :]  # FFmpeg knows only lower case
        return cls(url, f"{host}:{port}" if port else host)
