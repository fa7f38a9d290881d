"""Train the parser's adapter: `python -m training.train_parser FACTUAL_FOLDER WORK_FOLDER`."""

import argparse
from pathlib import Path

from reelgraph.ingest.captions.parser import parser_input
from training.finetune import finetune
from training.parser_examples import Splicer, read_examples, target_text


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("factual", type=Path, help="the folder that holds train.csv")
    options.add_argument("work", type=Path, help="takes the checkpoint and the adapter")
    options.add_argument(
        "--examples", type=int, default=56_000, help="FACTUAL rows, repeats included"
    )
    options.add_argument("--spliced", type=int, default=12_000, help="long examples to add")
    arguments = options.parse_args()

    factual = read_examples(arguments.factual / "train.csv")
    splicer = Splicer(factual, seed=0)
    examples = [factual[at % len(factual)] for at in range(arguments.examples)]
    examples += [splicer.splice() for _ in range(arguments.spliced)]
    pairs = [(parser_input(example.caption), target_text(example.graph)) for example in examples]
    arguments.work.mkdir(parents=True, exist_ok=True)
    finetune(pairs, arguments.work / "parser", arguments.work / "parser.pt")


if __name__ == "__main__":
    main()
