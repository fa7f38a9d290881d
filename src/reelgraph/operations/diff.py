"""What differs between two versions. Entities are compared by name, as ids are a version's own."""

from collections import defaultdict
from typing import Any, Literal

from reelgraph.errors import NotFoundError
from reelgraph.graphstore import passages
from reelgraph.graphstore.database import Database
from reelgraph.operations import lookup
from reelgraph.results import Change, Contents, Version, Video

_Kind = Literal["setting", "frame", "entity", "relation", "passage"]


def version_before(database: Database, video: Video, new: Version, number: int | None) -> Version:
    """The version of that number, or by default the one before `new`, or else the newest."""
    if number is None:
        others = [v.version for v in lookup.versions(database, video) if v.id != new.id]
        if not others:
            raise NotFoundError(f"{video.name} has only one version, so nothing to compare.")
        number = max((other for other in others if other < new.version), default=others[-1])
    return lookup.find_version(database, video, number)


def changes(
    database: Database, old: tuple[Version, Contents], new: tuple[Version, Contents]
) -> list[Change]:
    before, after = _facts(database, *old), _facts(database, *new)
    return [
        Change(kind=kind, name=name, old=before[kind].get(name), new=after[kind].get(name))
        for kind in before
        for name in before[kind] | after[kind]
        if before[kind].get(name) != after[kind].get(name)
    ]


def _facts(database: Database, version: Version, contents: Contents) -> dict[_Kind, dict[str, Any]]:
    """Lists, because several frames may share a time, and several entities a name."""
    names = {entity.id: entity.name for entity in contents.entities}
    frames, entities, relations = defaultdict(list), defaultdict(list), defaultdict(list)
    for frame in contents.frames:
        frames[str(frame.time)].append(frame.caption)
    for entity in contents.entities:
        entities[entity.name].append(
            {"merge_count": entity.merge_count, "attributes": sorted(entity.attributes)}
        )
    for r in contents.relations:
        relations[f"{names[r.subject]} {r.predicate} {names[r.object]}"].append(
            {"support": r.support}
        )
    said = defaultdict(list)
    for passage in passages.shown(database, version.id):
        said[f"{passage.source} {passage.start}"].append(passage.text)
    settings = version.settings | {
        f"{stage}.{key}": value
        for stage, entry in version.stages.items()
        for key, value in entry.items()
        if key not in version.settings
    }
    return {
        "setting": settings,
        "frame": frames,
        "entity": entities,
        "relation": relations,
        "passage": said,
    }
