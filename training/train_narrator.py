"""Train the narrator: `python -m training.train_narrator COCO_TSV PARAGRAPHS_TSV WORK_FOLDER`."""

import argparse
from pathlib import Path

from training.finetune import finetune
from training.narrator_examples import narrator_pairs

_RANK = 8


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("coco", type=Path, help="lines of an image's id, a tab and a caption")
    options.add_argument("paragraphs", type=Path, help="the same, of Visual Genome's paragraphs")
    options.add_argument("work", type=Path, help="takes the checkpoint and the adapter")
    options.add_argument("--examples", type=int, default=3200)
    arguments = options.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    pairs = narrator_pairs(texts(arguments.coco), texts(arguments.paragraphs), arguments.examples)
    finetune(pairs, arguments.work / "narrator", arguments.work / "narrator.pt", rank=_RANK)


def texts(file: Path) -> list[str]:
    return [line.partition("\t")[2] for line in file.read_text(encoding="utf-8").splitlines()]


if __name__ == "__main__":
    main()
