"""Which files of subtitles go with a video, by their names: `talk.srt`, or `talk.en.vtt`."""

import os
import unicodedata
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

SUFFIXES = (".srt", ".vtt")
_MARKS = ("sdh", "cc", "hi", "default", "auto", "orig")
"""What players allow in a name beside the language."""
_LONGEST_CODE = 3


def subtitles_beside(video: Path, language: str | None) -> list[Path]:
    """The best first: the language that is set, then the name with none, then English."""
    with suppress(OSError):
        listed = _by_stem(video.parent.absolute(), video.parent.stat().st_mtime_ns)
        names = {name for stem in (video.stem, video.name) for name in listed.get(_key(stem), ())}
        order = [*dict.fromkeys([language, None, "en"])]

        def rank(path: Path) -> tuple[int, int, str]:
            own = language_in_name(path)
            return order.index(own) if own in order else len(order), len(path.name), path.name

        return sorted(filter(os.path.isfile, (video.with_name(name) for name in names)), key=rank)
    return []


def stems(path: Path) -> list[str]:
    """What its video may be called, the longest first: `talk.en`, and then `talk`."""
    found = [path.stem]
    while "." in found[-1]:
        rest, _, tag = found[-1].rpartition(".")
        if not (tag.lower() in _MARKS or language_code(tag)):
            break
        found.append(rest)
    return found


def language_in_name(path: Path) -> str | None:
    tags = [stem.rpartition(".")[2] for stem in stems(path)[:-1]]
    return next(filter(None, map(language_code, reversed(tags))), None)


def language_code(tag: str | None) -> str | None:
    """`de` for `de`, `de-AT`, `deu` or `ger`. Most short words are some rare language's code."""
    if not (tag and len(tag.replace("_", "-").partition("-")[0]) <= _LONGEST_CODE):
        return None
    from langcodes import Language, tag_is_valid

    code = Language.get(tag).language if tag_is_valid(tag) else None
    return code if code and len(code) < _LONGEST_CODE else None


@lru_cache(maxsize=16)
def _by_stem(folder: Path, changed: int) -> dict[str, list[str]]:
    """Kept, or a folder of many videos would be listed again for each."""
    names = defaultdict(list)
    for name in os.listdir(folder):
        for stem in stems(Path(name)) if name.lower().endswith(SUFFIXES) else ():
            names[_key(stem)].append(name)
    return names


def _key(stem: str) -> str:
    return unicodedata.normalize("NFC", stem).casefold()
