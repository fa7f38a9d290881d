"""Train the decoder's adapter: `python -m training.train_decoder COCO_TSV WORK_FOLDER`."""

import argparse
import json
import math
import pickle
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

from reelgraph.ingest.captions.parser import parse_captions
from reelgraph.models.roles import Models
from reelgraph.scene.embedding import phrases
from reelgraph.scene.graph import SceneGraph
from reelgraph.scene.text.words import WORD, stem
from reelgraph.settings import BUILTIN, Settings
from training.decoder_examples import decoder_pairs
from training.finetune import finetune

_PEOPLE = re.compile(r"\b(man|men|woman|women|person|people|boy|girl|child|children)\b")
_LONGEST_CAPTION = 14
_CHECKPOINT_CAPTIONS = 1024
_COUNTED_WORDS = 1000
_UNSEEN_USES = 20
"""Added to each word's count, so that no rare word outweighs the rest of a sentence."""


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("coco", type=Path, help="lines of an image's id, a tab and a caption")
    options.add_argument("work", type=Path, help="takes the checkpoints and the adapter")
    options.add_argument("--images", type=int, default=2600, help="images whose captions to parse")
    options.add_argument("--parser", default=BUILTIN, help="the parser that makes the graphs")
    options.add_argument("--examples", type=int, default=8000)
    options.add_argument(
        "--graph-attention", action="store_true", help="train the paper's encoder instead"
    )
    arguments = options.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)

    models = Models(Settings(parser=arguments.parser))
    images = choose_images(arguments.coco, arguments.images)
    graphs = parse({c for image in images for c in image}, models, arguments.work / "graphs.pickle")
    parsed = [[(c, graphs[c]) for c in image if graphs[c].mentions] for image in images]
    vectors = models.encoder.encode(phrases(graphs.values()))
    rarity = word_rarity(arguments.coco)
    (arguments.work / "rarity.json").write_text(json.dumps(rarity) + "\n")
    pairs = decoder_pairs([image for image in parsed if image], vectors, rarity, arguments.examples)
    print(f"{len(pairs)} examples from {len(graphs)} captions")
    adapter = arguments.work / ("graph-decoder" if arguments.graph_attention else "decoder")
    finetune(pairs, adapter, adapter.with_suffix(".pt"), arguments.graph_attention)


def word_rarity(coco: Path) -> dict[str, float]:
    """The inverse frequency of the commonest stems, by the images that they are said of."""
    said = defaultdict(set)
    for line in coco.read_text(encoding="utf-8").splitlines():
        image, _, caption = line.partition("\t")
        said[image].update(map(stem, WORD.findall(caption)))
    uses = Counter(key for keys in said.values() for key in sorted(keys))
    return {
        key: round(math.log(len(said) / (count + _UNSEEN_USES)), 1)
        for key, count in uses.most_common(_COUNTED_WORDS)
    }


def choose_images(coco: Path, count: int) -> list[list[str]]:
    """The captions of `count` images. Most videos show people, so most of these images do."""
    by_image = defaultdict(list)
    for line in coco.read_text(encoding="utf-8").splitlines():
        image, _, caption = line.lower().partition("\t")
        if len(caption.split()) <= _LONGEST_CAPTION and "." not in caption.rstrip(" ."):
            by_image[image].append(caption.rstrip(" ."))
    chance = random.Random(0)
    images = [captions[:5] for captions in by_image.values() if len(captions) >= 4]
    images.sort(key=lambda own: chance.random() / (3 if _PEOPLE.search(own[0]) else 1))
    return images[:count]


def parse(captions: set[str], models: Models, checkpoint: Path) -> dict[str, SceneGraph]:
    """Each caption's graph, going on from where an earlier run stopped."""
    graphs = pickle.loads(checkpoint.read_bytes()) if checkpoint.exists() else {}
    left = sorted(captions - graphs.keys(), key=lambda caption: (len(caption), caption))
    for start in range(0, len(left), _CHECKPOINT_CAPTIONS):
        batch = left[start : start + _CHECKPOINT_CAPTIONS]
        for caption, result in zip(batch, parse_captions(batch, models.parser), strict=True):
            graphs[caption] = result.graph
        checkpoint.with_suffix(".part").write_bytes(pickle.dumps(graphs))
        checkpoint.with_suffix(".part").replace(checkpoint)
        print(f"parsed {start + len(batch)}/{len(left)}")
    return {caption: graphs[caption] for caption in sorted(captions)}


if __name__ == "__main__":
    main()
