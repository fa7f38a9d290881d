"""Caption scores by pycocoevalcap, on lower-cased words, and which words of a text are nouns."""

import re
import shutil
from collections.abc import Mapping, Sequence

import numpy as np
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.meteor.meteor import Meteor
from pycocoevalcap.rouge.rouge import Rouge
from textblob.en import tag

_DRAWS = 2000


def words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def nouns(text: str) -> list[str]:
    """By TextBlob's tagger, which has no part in the product."""
    return [word for word, kind in tag(words(text), tokenize=False) if kind.startswith("NN")]


def print_scores(
    rows: Mapping[str, Sequence[str]], references: Sequence[Sequence[str]], against: Sequence[str]
) -> None:
    """A Markdown table, with 95% bootstrap intervals of CIDEr and of its lead over some rows."""
    truth = {at: [words(text) for text in own] for at, own in enumerate(references)}
    tried = {name: {at: [words(t)] for at, t in enumerate(row)} for name, row in rows.items()}
    cider = {name: 100 * Cider().compute_score(truth, row)[1] for name, row in tried.items()}
    draws = np.random.default_rng(0).integers(len(truth), size=(_DRAWS, len(truth)))
    meteor = Meteor() if shutil.which("java") else None

    def interval(scores: np.ndarray, sign: str) -> str:
        low, high = np.percentile(scores[draws].mean(axis=1), [2.5, 97.5])
        return f"{scores.mean():{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"

    leads = [f"Lead over {name}" for name in against]
    print("|", " | ".join(["Caption", "CIDEr", *leads, "BLEU-4", "ROUGE-L", "METEOR"]), "|")
    for name, row in tried.items():
        cells = [
            name,
            interval(cider[name], ""),
            *(interval(cider[name] - cider[other], "+") for other in against),
            f"{100 * Bleu().compute_score(truth, row, verbose=0)[0][3]:.1f}",
            f"{100 * Rouge().compute_score(truth, row)[0]:.1f}",
            f"{100 * meteor.compute_score(truth, row)[0]:.1f}" if meteor else "needs Java",
        ]
        print("|", " | ".join(cells), "|", flush=True)
