import pytest

from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.answers import Question
from reelgraph.models.footage import footage
from reelgraph.models.roles import Models
from reelgraph.settings import Settings


@pytest.fixture(scope="package")
def reference():
    """The default models as transformers runs them on the CPU."""
    return Models(Settings.load(backend="transformers", device="cpu"))


@pytest.fixture(scope="package")
def pictures():
    """A man in a car, a rabbit and a street."""
    moments = {"carphone_pristine.mp4": 3, "bigbuckbunny.mp4": 4.5, "bikes.mp4": 1.5}
    return [next(VideoFile(footage(name)).pictures([at], 768))[1] for name, at in moments.items()]


@pytest.fixture(scope="package")
def questions(pictures):
    """Each picture alone, and then the first two together."""
    return [Question(own, Settings().prompt) for own in (*([p] for p in pictures), pictures[:2])]
