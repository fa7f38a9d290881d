"""The decoder's training examples, made from the parsed captions of still images.

There are two kinds, as in use. One asks for a caption back from its own graph. In the other, an
image's captions stand in for a video's frames: they are consolidated and cut to a top k, and the
target is another caption of the image. A target never says more than its brief, because one that
does teaches the decoder to invent.
"""

import random
import re
from collections.abc import Iterator, Mapping, Sequence

from reelgraph.generation.agreement import Agreement
from reelgraph.generation.brief import Brief, linearise, whole_brief
from reelgraph.generation.planning import merged_brief
from reelgraph.scene.consolidation import consolidate
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import SceneGraph
from reelgraph.scene.subgraph import SubgraphFrame
from reelgraph.scene.text.phrases import without_camera_talk
from reelgraph.scene.text.words import WORD, is_plural, unsupported
from reelgraph.settings import Settings
from training.subgraphs import top_subgraph

Image = Sequence[tuple[str, SceneGraph]]
Pair = tuple[str, str]

_MERGED_SHARE = 0.25
_OTHER_SHOT_SHARE = 0.35
_FINITE = re.compile(r"\b(is|are|has|have|was|were|that|who|there)\b")


def decoder_pairs(
    images: Sequence[Image], vectors: Mapping[str, Vectors], rarity: Mapping[str, float], count: int
) -> list[Pair]:
    chance = random.Random(0)
    targets = {c: _sentence(c, _brief(graph)) for image in images for c, graph in image}
    single = [
        (facts, targets[caption])
        for image in images
        for caption, graph in image
        if _says_just(targets[caption], facts := linearise(_brief(graph)))
    ]
    chance.shuffle(single)
    merged = list(_merged(images, targets, vectors, rarity, chance))
    chance.shuffle(merged)
    merged.sort(key=lambda each: not each[0])
    pairs = [pair for _, pair in merged[: round(count * _MERGED_SHARE)]]
    return pairs + single[: count - len(pairs)]


def _merged(
    images: Sequence[Image],
    targets: Mapping[str, str],
    vectors: Mapping[str, Vectors],
    rarity: Mapping[str, float],
    chance: random.Random,
) -> Iterator[tuple[bool, Pair]]:
    """With each pair, whether its target was held out. Few are both held out and supported."""
    defaults = Settings()
    for image in images:
        for held_out, _ in image:
            own = [each for each in image if each[0] != held_out] or image
            frames = [*own, *chance.choices(own, k=chance.randint(0, 3))]
            if chance.random() < _OTHER_SHOT_SHARE:
                frames += chance.choices(chance.choice(images), k=chance.randint(1, 2))
            graphs = [graph for _, graph in frames]
            video = consolidate(graphs, vectors, defaults.threshold)
            subgraph = top_subgraph(graphs, video, chance.randint(2, 4))
            facts = linearise(merged_brief(subgraph))
            agreement = Agreement(subgraph, rarity)
            fitting = [
                (caption == held_out, agreement(WORD.findall(targets[caption])), targets[caption])
                for caption, _ in image
                if not unsupported(targets[caption], facts) and not re.match(r"there\b", caption)
            ]
            if fitting:
                other, _, target = max(fitting)
                yield other, (facts, target)


def _brief(graph: SceneGraph) -> Brief:
    return whole_brief(SubgraphFrame(graph, tuple(range(len(graph.mentions)))))


def _says_just(sentence: str, facts: str) -> bool:
    plain = not re.match(r"(there|this|these|it)\b", sentence)
    lost = {*unsupported(" ".join(dict.fromkeys(WORD.findall(facts))), sentence)}
    return plain and not (lost or unsupported(sentence, facts))


def _sentence(caption: str, brief: Brief) -> str:
    """Give a picture's label a verb, as a video's caption has: "a man (is) riding a horse"."""
    text = without_camera_talk(" ".join(caption.split())).rstrip(" .")
    if not re.search(r"\b(is|are)\b", re.sub(r"\b(that|who) (is|are)\b", "", text)):
        text = re.sub(r" (that|who) (?=is |are )", " ", text, count=1)
    own = [fact for fact in brief.facts if fact.first == 0]
    verbs = [f for f in own if f.is_action] or [f for f in own if f.wording.startswith("wearing")]
    verbs = verbs or [f for f in own if re.match(r"\w{3,}ed (in|on|at|with|by|next)\b", f.wording)]
    if verbs and not _FINITE.search(text) and not verbs[0].wording.split()[0].endswith("s"):
        subjects = [
            f for f in brief.facts if (f.wording, f.second) == (verbs[0].wording, verbs[0].second)
        ]
        subject = brief.entities[0].wording
        joined = len(subjects) > 1 or text.startswith(f"{subject} and ")
        verb = "are" if joined or is_plural(subject) else "is"
        words = re.escape(verbs[0].wording)
        text = re.sub(rf"(?:,| and| while)? (?={words}\b)", f" {verb} ", text, count=1)
    return f"{text}."
