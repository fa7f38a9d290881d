"""A user's picture as a viewer shows it: upright, in 8-bit colour and on a plain background."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from pi_heif import register_heif_opener
from PIL import Image, ImageOps

from reelgraph.errors import InputError, one_line

register_heif_opener()

_BACKGROUND = (128, 128, 128)
"""Shows through what is transparent. Titles and logos are mostly black or white."""
_FAULTS = (
    *(OSError, ValueError, EOFError, SyntaxError, RuntimeError, struct.error),
    Image.DecompressionBombError,
)


def read_picture(path: Path) -> Image.Image:
    """Of an animation, the first picture."""
    with reading(path), Image.open(path) as file:
        return as_shown(file)


def is_animated(path: Path) -> bool:
    with suppress(*_FAULTS), Image.open(path) as file:
        return getattr(file, "is_animated", False)
    return False


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns what Pillow and its decoders raise into a refusal of the file."""
    try:
        yield
    except _FAULTS as error:
        raise InputError(
            f"{path}: cannot read it as a picture ({one_line(error)}). "
            "Give a whole JPEG, PNG, WebP, HEIC or AVIF."
        ) from error


def as_shown(stored: Image.Image) -> Image.Image:
    picture = ImageOps.exif_transpose(stored)
    if picture.mode.startswith(("I", "F")):  # Pillow would clip these greys at 255, not scale them
        greys = np.asarray(picture, np.float32)
        white = max(1 if picture.mode == "F" else 0xFFFF, float(greys.max()))
        picture = Image.fromarray((greys.clip(0) * (255 / white)).round().astype(np.uint8))
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        return on_background(picture, picture.getchannel("A"))
    return picture.convert("RGB")


def on_background(picture: Image.Image, opacity: Image.Image) -> Image.Image:
    plain = Image.new("RGB", picture.size, _BACKGROUND)
    plain.paste(picture, mask=opacity)
    return plain
