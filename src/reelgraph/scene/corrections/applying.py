"""Making corrections to a consolidated video."""

from collections.abc import Sequence

from reelgraph.scene.corrections import actions
from reelgraph.scene.corrections.anchors import find
from reelgraph.scene.corrections.correction import Correction
from reelgraph.scene.corrections.draft import Draft, UnfitError
from reelgraph.scene.graph import Consolidated


def corrected(video: Consolidated, correction: Correction) -> Consolidated:
    """Raises `UnfitError` if the video lacks its entities, or they cannot be changed so."""
    draft = Draft(video)
    entity = draft.gather(find(video, correction.anchors), correction.number)
    match correction.action:
        case "rename":
            actions.rename(draft, entity, correction.name or correction.entity)
        case "remove":
            actions.remove(draft, entity)
        case "merge":
            actions.merge(draft, entity, correction.entity)
        case "split":
            actions.split(draft, entity, correction.time or 0)
    return draft.done()


def with_corrections(
    video: Consolidated, corrections: Sequence[Correction]
) -> tuple[Consolidated, list[int]]:
    """With those that fit, in turn. The numbers of the others come second."""
    unfit = []
    for correction in corrections:
        try:
            video = corrected(video, correction)
        except UnfitError:
            unfit.append(correction.number)
    return video, unfit
