"""Tags, from what a user typed to what a video has."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from reelgraph.errors import SettingsError
from reelgraph.graphstore import reads, writes
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.values import MOST_TAG_CHARACTERS, MOST_TAGS
from reelgraph.results import Video

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
"""These come along with pasted text. The joiners stay, since emoji and Persian need them."""


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def cleaned(typed: str | Iterable[str]) -> list[str]:
    """In lower case and one Unicode form, with single spaces. Commas divide tags."""
    tags = []
    for text in [typed] if isinstance(typed, str) else typed:
        plain = unicodedata.normalize("NFKC", visible(text))
        # Python keeps the dot of a Turkish capital I as a second dot over the small one.
        small = plain.replace("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "i").lower()
        pieces = (" ".join(piece.split()) for piece in small.split(","))
        if not (own := [_checked(piece) for piece in pieces if piece]):
            raise SettingsError("Cannot use an empty tag.")
        tags += own
    if len(tags := _distinct(tags)) > MOST_TAGS:
        raise SettingsError(f"Cannot use more than {MOST_TAGS} tags at once.")
    return tags


def retag(
    database: Database, videos: Sequence[Video], tags: Sequence[str], remove: bool
) -> list[Video]:
    """Add `cleaned` tags to all the videos or to none, or else remove them."""
    if remove and not tags:
        raise SettingsError("Cannot use remove with no tag. Name the tags to remove.")
    names, unwanted = {video.video: video.name for video in videos}, {*map(str.upper, tags)}

    def changed(video: str, own: list[str]) -> list[str]:
        if remove:
            return [tag for tag in own if tag.upper() not in unwanted]
        if len(joined := _distinct([*own, *tags])) > MOST_TAGS:
            raise SettingsError(
                f"Cannot give {names[video]} more than {MOST_TAGS} tags. Nothing was changed."
            )
        return joined

    if tags and names:
        writes.change_tags(database, names, changed)
    return reads.videos_by_id(database, [*names])


def _checked(tag: str) -> str:
    if len(tag := unicodedata.normalize("NFC", tag)) > MOST_TAG_CHARACTERS:
        raise SettingsError(
            f"Cannot use the tag {tag[:40]!r}...: it is over {MOST_TAG_CHARACTERS} characters."
        )
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in tag):
        raise SettingsError(f"Cannot use the tag {tag!r}: it holds a character that is not text.")
    return tag


def _distinct(tags: Sequence[str]) -> list[str]:
    """The first spelling stays. Only in capitals are "straße" and "strasse" the same."""
    return sorted({tag.upper(): tag for tag in reversed(tags)}.values())
