"""The file of a multipart form, written straight to its folder as it arrives."""

import re
import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header
from starlette.requests import ClientDisconnect

_NAME_BYTES = 200


async def receive_file(request: Request, folder: Path) -> Path:
    """The folder exists only once the whole file is in it."""
    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind != b"multipart/form-data" or not options.get(b"boundary"):
        raise HTTPException(415, "Send a multipart form with the video in the field `file`.")
    partial = folder.with_suffix(".part")
    partial.mkdir(parents=True)
    try:
        with ExitStack() as files:
            form = _Form(partial, files)
            parser = form.parser(options[b"boundary"])
            async for chunk in request.stream():
                await run_in_threadpool(parser.write, chunk)
        if not (form.name and form.whole):
            raise HTTPException(422, "The form has no whole file in the field `file`.")
        return partial.rename(folder) / form.name
    except (FormParserError, ClientDisconnect) as error:
        raise HTTPException(400, "The form is malformed or was cut off.") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)


class _Form:
    def __init__(self, folder: Path, files: ExitStack) -> None:
        self.name, self.whole = "", False
        self._folder, self._files = folder, files
        self._headers = b""
        self._file: BinaryIO | None = None

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_value": self._header,
                "on_header_end": self._header_end,
                "on_part_data": self._data,
                "on_part_end": self._part_end,
            },
        )

    def _header(self, data: bytes, start: int, end: int) -> None:
        self._headers += data[start:end]

    def _header_end(self) -> None:
        (kind, options), self._headers = parse_options_header(self._headers), b""
        if kind != b"form-data" or options.get(b"name") != b"file":
            return
        if self.name:
            raise HTTPException(422, "Send one file at a time.")
        self.name = _file_name(options.get(b"filename", b""))
        self._file = self._files.enter_context((self._folder / self.name).open("wb"))

    def _data(self, data: bytes, start: int, end: int) -> None:
        if self._file:
            self._file.write(data[start:end])

    def _part_end(self) -> None:
        self.whole |= self._file is not None
        self._file = None


def _file_name(given: bytes) -> str:
    """The client's name, without its folders and within what a disk allows."""
    last = re.split(rb"[/\\]", given.replace(b"%22", b'"'))[-1]
    name = re.sub(r"[\x00-\x1f]", "", last[-_NAME_BYTES:].decode(errors="ignore"))
    return name if name.strip(".") else "upload"
