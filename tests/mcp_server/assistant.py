"""The SDK's own client, talking to `reelgraph mcp` in a process of its own."""

import json
import os
import sys
from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

MOST_CHARACTERS = 16_000
"""What docs/mcp.md promises of a reply."""


class Assistant:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def request(self, method, *arguments):
        return self._portal.call(partial(getattr(self._client, method), *arguments))

    def call(self, tool, **arguments):
        return json.loads(self._text(tool, arguments, failed=False))

    def error(self, tool, **arguments):
        return self._text(tool, arguments, failed=True)

    def pages(self, tool, key, **arguments):
        offset, pages = 0, []
        while offset is not None:
            page = self.call(tool, **arguments, offset=offset)[key]
            pages.append(page["items"])
            offset = page["next_offset"]
        return pages

    def _text(self, tool, arguments, failed):
        result = self.request("call_tool", tool, arguments)
        (content,) = result.content
        assert result.is_error == failed, content.text
        assert len(content.text) <= MOST_CHARACTERS
        return content.text


@contextmanager
def connected(folder, *flags, mode="auto", **settings):
    """The server runs in `folder`."""
    variables = {f"REELGRAPH_{name.upper()}": str(value) for name, value in settings.items()}
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "reelgraph", "mcp", *flags],
        env=os.environ | variables,
        cwd=folder,
    )
    with (
        (folder / "log").open("w") as log,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(
            Client(stdio_client(command, log), mode=mode, read_timeout_seconds=600)
        ) as client,
    ):
        yield Assistant(portal, client)
    assert "Traceback" not in (folder / "log").read_text(), (folder / "log").read_text()
