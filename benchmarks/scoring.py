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

from reelgraph.scene.text.words import is_function_word, stem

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
    draws = _draws(len(truth))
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


def print_coverage(rows: Mapping[str, Sequence[str]], references: Sequence[Sequence[str]]) -> None:
    """The share of a video's references' distinct content words that its caption has too."""
    wanted = [_content(" ".join(own)) for own in references]
    draws, first = _draws(len(wanted)), None
    print("| Caption | Words | Covered | As a multiple | Its content words that references have |")
    for name, row in rows.items():
        said = [*map(_content, row)]
        shared = np.array([len(own & true) for own, true in zip(said, wanted, strict=True)])
        covered = shared / [*map(len, wanted)]
        first = covered if first is None else first
        low, high = np.percentile(covered[draws].mean(1) / first[draws].mean(1), [2.5, 97.5])
        print(
            f"| {name} | {np.mean([len(text.split()) for text in row]):.1f} | {covered.mean():.1%} "
            f"| {covered.mean() / first.mean():.2f} ({low:.2f} to {high:.2f}) "
            f"| {shared.sum() / sum(map(len, said)):.0%} |"
        )


def _content(text: str) -> set[str]:
    return {stem(word) for word in words(text).split() if not is_function_word(word)}


def _draws(count: int) -> np.ndarray:
    return np.random.default_rng(0).integers(count, size=(_DRAWS, count))
