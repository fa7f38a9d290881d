"""Each kind of picture reads as the plain one does, as a query and as a still to ingest."""

import numpy as np
import pytest
from PIL import ExifTags, Image

from reelgraph.errors import InputError
from reelgraph.ingest.picture_file import read_picture
from reelgraph.ingest.video.file import VideoFile
from reelgraph.results import STILL_SECONDS
from tests.clips import HEIGHT, WIDTH, place, write_heic

PLAIN = Image.fromarray(place(1))
GREYS = np.asarray(PLAIN.convert("L"))
LEFT = np.broadcast_to(np.arange(WIDTH) < WIDTH // 2, GREYS.shape)


def _on_its_side(path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    PLAIN.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif)


def _cut_out(path):
    Image.merge("RGBA", [*PLAIN.split(), Image.fromarray(LEFT).convert("L")]).save(path)


def _with_a_depth_map(path):
    PLAIN.save(path, "MPO", save_all=True, append_images=[Image.fromarray(place(2))])


DEEP = Image.fromarray(GREYS.astype(np.uint16) * 257)
CUT_OUT = np.where(LEFT[..., None], PLAIN, 128)
KINDS = {
    **{f"still.{suffix}": (PLAIN.save, PLAIN) for suffix in ("jpg", "png", "webp", "avif", "gif")},
    "50%d.jpg": (PLAIN.save, PLAIN),
    "print.jpg": (PLAIN.convert("CMYK").save, PLAIN),
    "exif-rotated.jpg": (_on_its_side, PLAIN),
    "portrait.jpeg": (_with_a_depth_map, PLAIN),
    "phone.HEIC": (lambda path: write_heic(path, place(1)), PLAIN),
    "grey-8-bit.png": (Image.fromarray(GREYS).save, GREYS[..., None]),
    "grey-16-bit.png": (DEEP.save, GREYS[..., None]),
    "grey-16-bit.tiff": (DEEP.save, GREYS[..., None]),
    "grey-16-bit.pgm": (DEEP.save, GREYS[..., None]),
    "float.tiff": (Image.fromarray(GREYS / np.float32(255)).save, GREYS[..., None]),
    "cut-out.png": (_cut_out, CUT_OUT),
    "cut-out.gif": (_cut_out, CUT_OUT),
}


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_picture_reads_as_a_viewer_shows_it(name, tmp_path):
    write, expected = KINDS[name]
    write(tmp_path / name)
    still = VideoFile(tmp_path / name)
    assert (still.duration, still.partial) == (STILL_SECONDS, False)
    for picture in (read_picture(tmp_path / name), next(still.pictures([0], WIDTH))[1]):
        assert (picture.mode, picture.size) == ("RGB", (WIDTH, HEIGHT))
        assert np.abs(np.asarray(picture, int) - np.asarray(expected)).mean() < 4


@pytest.mark.parametrize("name", ["still.jpg", "still.webp", "still.avif", "phone.HEIC"])
@pytest.mark.parametrize("read", [read_picture, VideoFile])
def test_half_a_picture_is_refused_by_its_name(name, read, tmp_path):
    KINDS[name][0](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(InputError, match=name):
        read(path)


def test_a_photograph_is_held_to_the_limit_on_pixels(tmp_path):
    Image.new("1", (12_000, 6000)).save(tmp_path / "huge.png")
    with pytest.raises(InputError, match="12000x6000, over the limit of 70 megapixels"):
        VideoFile(tmp_path / "huge.png")
