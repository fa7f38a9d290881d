"""Replies as compact JSON, small enough for an assistant's context whatever they hold."""

import dataclasses
import json
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, TypeVar

_Item = TypeVar("_Item")

PAGE_CHARACTERS = 12_000
HEADING_CHARACTERS = 3500
"""For all that a reply has beside its pages."""
_LEFT_OUT = {"thumbnail", "clip", "boxes", "mention_id", "step", "joined"}
"""Files that a client cannot open, and detail that is long and that Cypher can give."""
_DIGITS = 3
_CHARACTERS_AN_ENTRY = 8


def fields(result: Any) -> dict[str, Any]:
    """A result as its command's JSON has it, but shorter."""
    return dataclasses.asdict(
        result, dict_factory=lambda pairs: {k: _rounded(v) for k, v in pairs if k not in _LEFT_OUT}
    )


def reply(heading: dict[str, Any], **pages: dict[str, Any]) -> str:
    return _json(_fitted(heading, HEADING_CHARACTERS) | pages)


def page(
    items: Sequence[_Item],
    offset: int,
    limit: int,
    shown: Callable[[_Item], dict[str, Any]] = fields,
    *,
    room: int = PAGE_CHARACTERS,
) -> dict[str, Any]:
    """The items from `offset` that fit in `room`. Only one that fills it alone is abridged."""
    taken: list[dict[str, Any]] = []
    for item in map(shown, items[offset : offset + limit]):
        if not taken:
            item = _fitted(item, room)
        elif len(_json(item)) > room:
            break
        taken.append(item)
        room -= len(_json(item)) + 1
    return page_of(taken, offset, len(items))


def page_of(taken: list[dict[str, Any]], offset: int, total: int) -> dict[str, Any]:
    end = offset + len(taken)
    return {"total": total, "next_offset": end if end < total else None, "items": taken}


def abridged(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + _more(len(text) - most)


def _fitted(item: dict[str, Any], room: int) -> dict[str, Any]:
    """With its longest texts, lists and maps cut short, as far as it takes to fit."""
    fitted, most = item, room
    while len(_json(fitted)) > room:
        fitted, most = _cut(item, most), most * 3 // 4
    return fitted


def _cut(value: Any, most: int) -> Any:
    """A list loses its end sooner than a text does, so that what is left of it can be read."""
    if isinstance(value, str):
        return abridged(value, most)
    if isinstance(value, list):
        kept = [_cut(each, most) for each in value[: most // _CHARACTERS_AN_ENTRY]]
        return kept + [_more(len(value) - len(kept))] * (len(kept) < len(value))
    if isinstance(value, dict):
        pairs = {abridged(key, most): _cut(each, most) for key, each in islice(value.items(), most)}
        return pairs | ({_more(len(value) - most): None} if len(value) > most else {})
    return value


def _more(count: int) -> str:
    return f"…[{count} more]"


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_rounded, value)]
    return round(value, _DIGITS) if isinstance(value, float) else value


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
