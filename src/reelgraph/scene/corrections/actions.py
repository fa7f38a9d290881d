"""What each sort of correction does to the entity at a position in a draft."""

import re
from dataclasses import replace

from reelgraph.scene import paths
from reelgraph.scene.corrections.draft import Draft, UnfitError
from reelgraph.scene.graph import CAPTION, Mention, MentionKey, SceneGraph
from reelgraph.scene.kinds import PERSON, kind_named
from reelgraph.scene.telling import without_mentions
from reelgraph.scene.text.proper_names import as_noun
from reelgraph.scene.text.traits import are_unlike, general_name
from reelgraph.scene.text.words import counted, ends_with, indefinite, is_plural, with_article

_SURE = 0.5
_NUMBER = re.compile(r"\b(two|three|four|five|six|both|couple|pair|\d+)\b")
_INSTANT = 0.001


def rename(draft: Draft, at: int, name: str) -> None:
    """A noun takes the place of the frames' own. A proper name is the entity's alone."""
    entity = draft.entities[at]
    is_person = entity.kind == PERSON or bool(general_name(entity.common_name))
    noun = as_noun(name, is_person)
    kind = (noun and entity.kind and entity.kind != PERSON and kind_named(noun)) or entity.kind
    for key in entity.mentions:
        _single_out(draft, key)
        m = draft.mention(key)
        draft.edit(key, doubted=tuple(each for each in m.doubted if each != m.name))
        if noun:
            draft.edit(key, name=noun, wording=_reworded(m, noun), kind=m.kind and kind)
            # A man who is now a "doctor" is still a man.
            if not (is_person and general_name(noun)) or are_unlike(m, Mention(noun)):
                _deny(draft, key.frame, m.name)
    # The user's word outweighs the pixels', which were also asked about another noun.
    stands = not noun and (entity.confidence or 0) >= _SURE
    draft.entities[at] = replace(
        entity,
        name=noun or name,
        noun=None if noun else entity.common_name,
        kind=kind,
        confidence=entity.confidence if stands else None,
    )


def remove(draft: Draft, at: int) -> None:
    keys = draft.entities[at].mentions
    for key in keys:
        _single_out(draft, key)
        _deny(draft, key.frame, (m := draft.mention(key)).name)
        frame = draft.frames[key.frame]
        found = frame.detections and tuple(d for d in frame.detections if d.box != m.box)
        graph = without_mentions(frame.graph, {key.position})
        draft.frames[key.frame] = replace(frame, graph=graph, detections=found)
    draft.drop(keys)


def merge(draft: Draft, at: int, name: str) -> None:
    """Gathering has made them one. It goes by the first one's name, or by a proper name."""
    entity = draft.entities[at]
    if not entity.noun and any(draft.mention(key).name == name for key in entity.mentions):
        draft.entities[at] = replace(entity, name=name)


def split(draft: Draft, at: int, time: float) -> None:
    """From that time on it is another entity, which has no proper name."""
    entity = draft.entities[at]
    before = [key for key in entity.mentions if draft.frames[key.frame].time < time]
    after = entity.mentions[len(before) :]
    if not (before and after):
        first, last = (draft.frames[entity.mentions[end].frame].time for end in (0, -1))
        seen = f"its frames are from {first:g} s to {last:g} s, so give a time between those"
        raise UnfitError(seen if first < last else f"only the frame at {first:g} s shows it")
    tracks = [{draft.mention(key).track for key in side} for side in (before, after)]
    for number in tracks[0] & tracks[1]:
        if number is not None:
            _cut_track(draft, number, time)
    draft.edit(after[0])
    draft.entities.append(replace(entity, noun=None))
    draft.regroup(at, before)
    draft.regroup(-1, after)


def _cut_track(draft: Draft, number: int, time: float) -> None:
    track, parts = draft.tracks[number], []
    for start, end in ((track.start, round(time - _INSTANT, 3)), (time, track.end)):
        if not (path := paths.within(track.times, track.boxes, start, end)):
            raise UnfitError(f"it is followed only from {track.start:g} s to {track.end:g} s")
        times, boxes = zip(*path, strict=True)
        parts.append(replace(track, times=times, boxes=boxes))
    draft.tracks[number], new = replace(parts[0], leaves=False), len(draft.tracks)
    draft.tracks.append(replace(parts[1], enters=False))
    draft.renumber_tracks(lambda own: new if own == number else own, since=time)


def _deny(draft: Draft, at: int, name: str) -> None:
    frame = draft.frames[at]
    draft.frames[at] = replace(frame, denied=tuple(sorted({*frame.denied, name})))


def _reworded(mention: Mention, noun: str) -> str:
    if ends_with(mention.wording, mention.name) and is_plural(noun) == is_plural(mention.name):
        return with_article(mention.wording.removesuffix(mention.name) + noun)
    return mention.wording and indefinite(noun)


def _single_out(draft: Draft, key: MentionKey) -> None:
    """Of "three men", one box becomes "a man" and the others "two men", who all do the same."""
    graph, own = draft.frames[key.frame].graph, draft.mention(key)
    mentions = [*graph.mentions]
    alike = [n for n, m in enumerate(mentions) if m.name == own.name and m.box]
    lead = next((n for n in alike if is_plural(mentions[n].wording)), None)
    unworded = [n for n in alike if CAPTION in mentions[n].sources and not mentions[n].wording]
    if lead is None or is_plural(own.name) or key.position not in (lead, *unworded):
        return
    told, others = mentions[lead], [n for n in (lead, *unworded) if n != key.position]
    wordings = {key.position: indefinite(own.name)}
    if others:
        vague = len(others) > 1 and not _NUMBER.search(told.wording)
        wordings[others[0]] = told.wording if vague else counted(own.name, len(others))
    relations = {(r.subject, r.predicate, r.object): r for r in graph.relations}
    for place, wording in wordings.items():
        mentions[place] = replace(mentions[place], wording=wording, remark=told.remark)
        for r in (r for r in graph.relations if r.wording and lead in r.ends):
            s, o = (place if end == lead else end for end in (r.subject, r.object))
            if (s, r.predicate, o) in relations:
                relations[s, r.predicate, o] = replace(r, subject=s, object=o)
    draft.redraw(key.frame, SceneGraph(tuple(mentions), tuple(relations.values())))
