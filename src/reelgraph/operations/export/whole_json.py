"""A whole version as JSON: that of `show`, with audits, events, chapters, tracks and passages."""

import json
from dataclasses import asdict

from reelgraph.operations.export.exported import Exported


def write(exported: Exported) -> str:
    more = {
        "audits": exported.audits(),
        "events": exported.events(),
        "chapters": exported.chapters(),
        "tracks": exported.tracks(),
        "passages": exported.passages(),
    }
    return json.dumps(vars(exported.contents()) | more, default=asdict, indent=2) + "\n"
