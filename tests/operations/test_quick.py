"""The quick pass, and the full one after it."""

import pytest

from reelgraph import Library, SettingsError
from reelgraph.models.footage import footage
from tests.mock_server import chat

CLIP = footage("carphone_pristine.mp4")


def test_pictures_are_searched_at_once_and_not_encoded_again(remote, server):
    steps = []
    settings = remote | {"image_encoder": None}
    with Library(**settings, progress=lambda label, *_: steps.append(label)) as library:
        assert library.ingest(CLIP, quick=True)[0].version == 1
        assert [name.split()[0] for name in library._models._loaded] == ["image_encoder"]
        assert "Encoding frames" in steps
        assert library.show(CLIP).entities == []
        assert library.search("a man in a suit talking in a car")[0].name == CLIP.name
        assert library.search("a giraffe") == []

        steps.clear()
        server.script += [chat("A man in a car.")] * 4
        assert library.caption(CLIP.name).version == 2
        assert "Encoding frames" not in steps
        (again,) = library.ingest(CLIP, quick=True)
        assert (again.status, again.version, library.find(CLIP).version) == ("unchanged", 2, 2)


def test_it_is_refused_where_it_makes_no_sense():
    with pytest.raises(SettingsError, match="both quick and extract"):
        Library().ingest(CLIP, quick=True, extract="speech")
    with pytest.raises(SettingsError, match="no image_encoder"):
        Library(image_encoder="none").ingest(CLIP, quick=True)
