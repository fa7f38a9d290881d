"""A backup's file: a ZIP whose manifest has the SHA-256 sum of every other member.

Nothing is compressed. Pictures and vectors would hardly shrink, and so no archive can unpack into
more than its own size.
"""

import hashlib
import io
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

from pydantic import BaseModel, ValidationError

from reelgraph.errors import InputError, one_line
from reelgraph.graphstore.migrations import current_format
from reelgraph.graphstore.values import THUMBNAIL, VIDEO_ID

Record = TypeVar("Record", bound=BaseModel)

_MANIFEST = "reelgraph-backup.json"
_MEMBER = re.compile(
    rf"({VIDEO_ID})/(video\.json|v[0-9]+\.json|thumbnails/{THUMBNAIL}|upload/[0-9a-f]{{1,64}})"
)
_MAX_JSON_BYTES = 500_000_000
_CHUNK_BYTES = 1 << 20
_UNKNOWN = "this release does not know that field, and would lose it. Upgrade Reelgraph"


class _Format(BaseModel):
    format: int


class _Manifest(_Format, extra="forbid"):
    members: dict[str, str] = {}


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.manifest = _Manifest(format=current_format())

    def add_record(self, name: str, record: BaseModel) -> None:
        content = record.model_dump_json(exclude_none=True).encode()
        if len(content) > _MAX_JSON_BYTES:
            raise InputError(f"{name} is too large for a backup. Remove that version.")
        self.add(name, io.BytesIO(content))

    def add(self, name: str, source: IO[bytes]) -> None:
        with self._archive.open(name, "w", force_zip64=True) as member:
            self.manifest.members[name] = _copy(source, member)


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """An earlier backup at `path` stays until the new one is whole and on disk."""
    if os.path.exists(path) and not _is_backup(path):
        raise InputError(
            f"{path} exists and is no backup, so it was left alone. Name another file."
        )
    if not path.parent.is_dir():
        raise InputError(f"{path}: its folder does not exist.")
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as file:
            with zipfile.ZipFile(file, "w") as archive:
                yield (writer := Writer(archive))
                archive.writestr(_MANIFEST, writer.manifest.model_dump_json())
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class Reader:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path, self._archive = path, archive
        members = archive.infolist()
        if _MANIFEST not in archive.namelist():
            raise self.refusal("it is not a backup of Reelgraph's")
        if any(m.compress_type != zipfile.ZIP_STORED or m.flag_bits & 1 for m in members):
            raise self.refusal("another program has compressed or encrypted it")
        if sum(member.file_size for member in members) > path.stat().st_size:
            raise self.refusal("its members claim more bytes than it has")
        self._sums: dict[str, str] = {}
        self.format = self.record(_MANIFEST, _Format).format
        if not 1 <= self.format <= current_format():
            raise self.refusal(f"its format, {self.format}, needs a newer release of Reelgraph")
        manifest = self.record(_MANIFEST, _Manifest)
        if sorted(archive.namelist()) != sorted([_MANIFEST, *manifest.members]):
            raise self.refusal("it does not hold the members that its manifest lists")
        self._sums = manifest.members
        self.videos: dict[str, list[str]] = defaultdict(list)
        """Each video's members, by their names within its folder."""
        for name in self._sums:
            if not (found := _MEMBER.fullmatch(name)):
                raise self.refusal(f"it holds {name[:80]!r}, which no backup does")
            self.videos[found[1]].append(found[2])

    def record(self, name: str, kind: type[Record]) -> Record:
        if name not in self._archive.NameToInfo:
            raise self.refusal(f"it lacks {name}")
        if self._archive.getinfo(name).file_size > _MAX_JSON_BYTES:
            raise self.refusal(f"{name} is over {_MAX_JSON_BYTES // 10**6} MB")
        self.read(name, content := io.BytesIO())
        with self.validating(name):
            return kind.model_validate_json(content.getvalue())

    @contextmanager
    def validating(self, name: str) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            fault = error.errors(include_input=False)[0]
            place = " ".join([name, *map(str, fault["loc"])])[:200]
            cause = _UNKNOWN if fault["type"] == "extra_forbidden" else fault["msg"]
            raise self.refusal(f"{place}: {cause}") from None

    def read(self, name: str, target: IO[bytes] | None = None) -> str:
        """Check a member, copying it if there is a target, and return its sum."""
        with _damage_refused(self._path):
            member = self._archive.open(name)
        with member:
            try:
                found = _copy(member, target)
            except (zipfile.BadZipFile, EOFError):
                found = ""
        if not found or found != self._sums.get(name, found):
            raise self.refusal(f"{name} is damaged")
        return found

    def refusal(self, cause: str) -> InputError:
        return InputError(f"Cannot restore {self._path}: {cause}.")


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    if not os.path.isfile(path):
        raise InputError(f"{path}: no such file.")
    with _damage_refused(path):
        archive = zipfile.ZipFile(path)
    with archive:
        yield Reader(path, archive)


@contextmanager
def _damage_refused(path: Path) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, NotImplementedError, OSError, OverflowError, ValueError) as error:
        raise InputError(
            f"Cannot restore {path}: it is damaged, cut off or no backup ({one_line(error)})."
        ) from error


def _is_backup(path: Path) -> bool:
    try:
        with reading(path):
            return True
    except InputError:
        return False


def _copy(source: IO[bytes], target: IO[bytes] | None) -> str:
    digest = hashlib.sha256()
    while chunk := source.read(_CHUNK_BYTES):
        digest.update(chunk)
        if target:
            target.write(chunk)
    return digest.hexdigest()
