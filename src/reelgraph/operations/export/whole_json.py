"""A whole version as JSON: what `show` prints, with audits, events, chapters and tracks."""

import json
from dataclasses import asdict

from reelgraph.operations.export.chapters import titled_chapters
from reelgraph.operations.export.exported import Exported


def write(exported: Exported) -> str:
    contents, events = exported.contents(), exported.events()
    more = {
        "audits": exported.audits(),
        "events": events,
        "chapters": titled_chapters(contents, events),
        "tracks": exported.tracks(),
    }
    return json.dumps(vars(contents) | more, default=asdict, indent=2) + "\n"
