"""A whole version as JSON: what `show` prints, with audits, events and chapters."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from reelgraph.operations.export.chapters import titled_chapters
from reelgraph.results import Audit, Contents, Event


def write(contents: Contents, audits: Sequence[Audit], events: Sequence[Event]) -> str:
    more = {"audits": audits, "events": events, "chapters": titled_chapters(contents, events)}
    return json.dumps(vars(contents) | more, default=asdict, indent=2) + "\n"
