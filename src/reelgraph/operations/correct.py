"""Making a correction: a new version from the current one, with no look at the video."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from reelgraph import results
from reelgraph.errors import InputError, NotFoundError, SettingsError
from reelgraph.generation.event_sentences import known_sentences, with_sentences
from reelgraph.graphstore import corrections, reads, writes
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.graphstore.version_rows import NewVersion
from reelgraph.ingest.times import seconds_in
from reelgraph.models.roles import Models
from reelgraph.operations import lookup
from reelgraph.operations.tags import visible
from reelgraph.scene.corrections.anchors import anchored
from reelgraph.scene.corrections.applying import corrected
from reelgraph.scene.corrections.correction import Action, Correction
from reelgraph.scene.corrections.draft import UnfitError
from reelgraph.scene.corrections.original import Original
from reelgraph.scene.events import find_events
from reelgraph.scene.graph import Consolidated
from reelgraph.scene.slides import shown_slides, slide_events
from reelgraph.scene.text.words import WORD

_MOST_NAME_CHARACTERS = 100
_NEEDS = {"rename": "a name", "remove": None, "merge": "another entity", "split": "a time"}


def correct(
    video: results.Video,
    action: str,
    entity: str,
    argument: str | float | None,
    database: Database,
    thumbnails: Thumbnails,
    models: Models,
) -> results.Ingested:
    kind = _checked_action(action, argument)
    name = _checked_name(str(argument)) if kind == "rename" else None
    time = _checked_time(argument) if kind == "split" and argument is not None else None
    with thumbnails.changing(video.video) as folder:
        current = lookup.find_version(database, video, None)
        audits = reads.audit(database, current.id, folder)
        meant = [entity, str(argument)] if kind == "merge" else [entity]
        first, *others = found = [_only(audits, each, video.name) for each in meant]
        if first in others:
            raise InputError(f"Cannot merge {_label(first)} with itself. Name two entities.")
        number, is_new = current.version, name != first.name
        if is_new:
            stored = corrections.whole(database, current)
            before = Consolidated(stored.frames, stored.graph, stored.tracks)
            correction = Correction(
                1 + len(corrections.stored(database, video.video)),
                kind,
                anchored(before, [int(each.entity.rpartition("-e")[2]) for each in found]),
                first.name,
                others[0].name if others else None,
                name,
                time,
            )
            try:
                after = corrected(before, correction)
            except UnfitError as error:
                named = " and ".join(map(_label, found))
                raise InputError(f"Cannot {kind} {named} in {video.name}: {error}.") from None
            new = writes.NewVideo(video.video, video.name, video.duration)
            version = _successor(stored, after, correction.number, models)
            number, _ = writes.store_version(database, new, version, correction)
    return results.Ingested(
        video=video.video,
        name=video.name,
        version=number,
        status="ingested" if is_new else "unchanged",
        partial=current.partial,
        malformed=current.malformed,
    )


def _successor(stored: NewVersion, after: Consolidated, number: int, models: Models) -> NewVersion:
    """The decoder is loaded only for the sentences that change."""
    frames, graph, tracks = after
    slides = [*slide_events(frames, graph, shown_slides(frames, stored.passages))]
    events = find_events(frames, graph, tracks, slides)
    known = known_sentences(stored.events, stored.frames, stored.graph)
    return replace(
        stored,
        frames=frames,
        graph=graph,
        tracks=tracks,
        events=with_sentences(events, frames, graph, lambda: models.decoder, known),
        original=Original.of(*stored.original.restored(stored.frames, stored.tracks), after),
        settings=stored.settings | {"corrections": [*stored.corrections, number]},
    )


def _checked_action(action: str, argument: str | float | None) -> Action:
    known: dict[str, Action] = {each: each for each in get_args(Action)}
    if not (kind := known.get(action.strip().lower())):
        raise SettingsError(
            f"Cannot use the action {action[:40]!r}: choose rename, remove, merge or split."
        )
    if (argument is None) != (_NEEDS[kind] is None):
        needs = f"and then {_NEEDS[kind]}" if _NEEDS[kind] else "and nothing else"
        raise SettingsError(f"Cannot {kind} with that: give an entity, {needs}.")
    return kind


def _checked_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(visible(typed).split()))
    if len(name) > _MOST_NAME_CHARACTERS:
        raise SettingsError(f"Cannot use a name of over {_MOST_NAME_CHARACTERS} characters.")
    if not WORD.search(name) or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise SettingsError(f"Cannot use the name {name!r}: it must be text, with a word in it.")
    return name


def _checked_time(typed: str | float) -> float:
    try:
        return seconds_in(typed)
    except ValueError as error:
        raise SettingsError(f"Cannot use that time: {error}.") from None


def _only(audits: Sequence[results.Audit], reference: str, video: str) -> results.Audit:
    first, *others = found = lookup.find_entities([*audits], reference, video)
    if others:
        some = "; ".join(f"{_label(each)} from {each.frames[0].time:g} s" for each in found[:8])
        raise NotFoundError(
            f"{reference!r} fits {len(found)} entities of {video}: {some}. Name one by its id."
        )
    return first


def _label(audit: results.Audit) -> str:
    return f"{audit.name} ({audit.entity.rpartition('-')[2]})"
