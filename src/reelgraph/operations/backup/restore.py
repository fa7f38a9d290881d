"""Restoring a backup: all of it is checked first, and then each version is stored whole."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from reelgraph import results
from reelgraph.errors import InputError
from reelgraph.graphstore import transfer, writes
from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.operations.backup.archive import Reader, reading
from reelgraph.operations.backup.format_1 import Format1Version
from reelgraph.operations.backup.records import VideoRecord, version_record
from reelgraph.results import Progress
from reelgraph.settings import Settings

_NAME_BYTES = 250


@dataclass(frozen=True)
class _Saved:
    row: Row
    """As `transfer.read_video` gives one."""
    thumbnails: list[str]
    upload: str | None

    @property
    def id(self) -> str:
        return str(self.row["video"]["id"])


def restore(
    path: Path,
    overwrite: bool,
    settings: Settings,
    database: Database,
    thumbnails: Thumbnails,
    progress: Progress,
) -> list[results.Restored]:
    with reading(path) as reader:
        videos = checked(reader, settings, progress)
        if not overwrite:
            _refuse([v for v in videos if _differs(transfer.read_video(database, v.id), v)], path)
        outcomes = []
        for done, video in enumerate(videos):
            progress("Restoring", done, len(videos))
            with thumbnails.changing(video.id) as folder:
                stored = transfer.read_video(database, video.id)
                if _differs(stored, video) and not overwrite:  # since a moment ago
                    _refuse([video], path)
                outcomes.append(_put(video, stored, reader, folder, database))
        progress("Restoring", len(videos), len(videos))
    return outcomes


def checked(reader: Reader, settings: Settings, progress: Progress) -> list[_Saved]:
    videos = []
    for done, (video, members) in enumerate(reader.videos.items()):
        progress("Checking the backup", done, len(reader.videos))
        record = reader.record(f"{video}/video.json", VideoRecord)
        if record.video.id != video:
            raise reader.refusal(f"{video}/video.json is another video's")
        row = record.model_dump(exclude_none=True)
        row["video"].setdefault("added_at", record.versions[0].created_at)
        for version in row["versions"]:
            _rows(reader, video, version)
        pictures = [f"{video}/{name}" for name in members if name.startswith("thumbnails/")]
        for name in pictures:
            reader.read(name)
        upload = next((f"{video}/{name}" for name in members if name.startswith("upload/")), None)
        if upload:
            name = Path(record.video.path or "").name
            if not (reader.read(upload).startswith(video) and 0 < len(name.encode()) < _NAME_BYTES):
                raise reader.refusal(f"{upload} is not that video's file")
            row["video"]["path"] = str(settings.uploads / Path(upload).name / name)
        videos.append(_Saved(row, pictures, upload))
    progress("Checking the backup", len(videos), len(videos))
    return videos


def _rows(reader: Reader, video: str, version: Row) -> Row:
    name = f"{video}/v{version['number']}.json"
    if reader.format == 1:
        with reader.validating(name):
            record = version_record().model_validate(reader.record(name, Format1Version).upgraded())
    else:
        record = reader.record(name, version_record())
    if record.id != version["id"]:
        raise reader.refusal(f"{name} is another version's")
    return record.model_dump(exclude={"id"}, exclude_none=True)


def _differs(stored: Row | None, saved: _Saved) -> bool:
    """Lacking some versions is no difference: that is how a restore that was cut off leaves it."""
    return stored is not None and not (
        _chosen(stored) == _chosen(saved.row)
        and all(version in saved.row["versions"] for version in stored["versions"])
    )


def _chosen(row: Row) -> Row:
    """All but what no user chooses: the dates, which an older backup lacks, and a lost file."""
    video = row["video"] | dict.fromkeys(("added_at", "recorded_at", "missing"))
    return row | {"video": video, "versions": None}


def _refuse(differing: list[_Saved], path: Path) -> None:
    if differing:
        names = ", ".join(video.row["video"]["name"] for video in differing[:5])
        raise InputError(
            f"The library has {len(differing)} video(s) otherwise than {path} does: {names}. "
            "Replace them with --overwrite, or restore into another library with --home."
        )


def _put(
    video: _Saved, stored: Row | None, reader: Reader, folder: Path, database: Database
) -> results.Restored:
    files = {name: folder / Path(name).name for name in video.thumbnails}
    if video.upload:
        files[video.upload] = Path(video.row["video"]["path"])
    for name, target in files.items():
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            with (partial := target.with_name(".part")).open("wb") as file:
                reader.read(name, file)
            partial.replace(target)

    status: Literal["restored", "replaced", "unchanged"] = "restored"
    kept = stored["versions"] if stored else []
    if _differs(stored, video):
        for version in kept:  # but for the current one, which goes as its successor comes
            writes.remove_version(database, video.id, version["number"])
        status, kept = "replaced", []
    lacking = [version for version in video.row["versions"] if version not in kept]
    for version in sorted(lacking, key=lambda each: each["number"] != video.row["current"]):
        transfer.write_version(database, video.row, version, _rows(reader, video.id, version))
    return results.Restored(
        video=video.id,
        name=video.row["video"]["name"],
        versions=[version["number"] for version in video.row["versions"]],
        status=status if lacking else "unchanged",
    )
