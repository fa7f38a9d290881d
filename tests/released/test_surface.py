"""A program that was written against a release keeps working. Additions pass; a removal fails."""

from pathlib import Path

import pytest

from reelgraph import Library
from tests.released.surface import REQUIRED, surface

RELEASES = sorted(Path(__file__).parent.glob("surface-*.txt"))


def breaks(release):
    """What has gone since the release, and what its things now ask of a caller besides."""
    then, now = set(release.read_text().splitlines()), surface()
    gone = {line for line in then - now if not line.startswith(REQUIRED)}
    demands = {line for line in now - then if line.startswith(REQUIRED)}
    return sorted(gone | {line for line in demands if line.partition(": ")[2] in then})


@pytest.mark.parametrize("release", RELEASES, ids=lambda file: file.stem)
def test_all_that_was_released_is_still_there(release):
    assert breaks(release) == []


def test_a_removal_or_a_new_demand_is_a_break_and_an_addition_is_none(monkeypatch):
    monkeypatch.setattr(Library, "novelty", lambda self, needed: None, raising=False)
    monkeypatch.setattr(Library, "find", lambda self, video, optional=None: None)
    assert breaks(RELEASES[0]) == []
    monkeypatch.setattr(Library, "find", lambda self, video, needed: None)
    monkeypatch.delattr(Library, "doctor")
    assert breaks(RELEASES[0]) == ["method Library.doctor", "requires needed: method Library.find"]
