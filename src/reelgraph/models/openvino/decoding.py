"""Choosing tokens one after another, as transformers' `generate` does by default."""

from collections.abc import Callable

import numpy as np

from reelgraph.models.openvino.checkpoint import Floats, Tokens

Step = Callable[[Tokens, Tokens, int], Floats]
"""Scores the next tokens. It is given the last ones, the row of its previous answer that each
continues, and their place in the output. A row that has ended is not continued."""


def padded_for_threads(step: Step, threads: int) -> Step:
    """Repeat the last row until the threads can share the rows equally.

    Otherwise OpenVINO splits a row's attention among threads, which changes its last bits.
    Rounding to 8 bits magnifies those until an answer depends on its batch.
    """

    def padded(tokens: Tokens, rows: Tokens, at: int) -> Floats:
        filled = np.arange(len(rows) + -len(rows) % threads).clip(max=len(rows) - 1)
        return step(tokens[filled], rows[filled], at)[: len(rows)]

    return padded


def greedy(scores: Floats, step: Step, end: int, max_tokens: int) -> list[list[int]]:
    """An output for each row of the first tokens' `scores`."""
    outputs: list[list[int]] = [[] for _ in scores]
    owners = np.arange(len(scores))
    for at in range(max_tokens):
        best = scores.argmax(1)
        rows = np.flatnonzero(best != end)
        owners = owners[rows]
        for owner, token in zip(owners, best[rows].tolist(), strict=True):
            outputs[owner].append(token)
        if not len(rows) or at == max_tokens - 1:
            break
        scores = step(best[rows], rows, at)
    return outputs


def beam_search(
    scores: Floats, step: Step, end: int, max_tokens: int, beams: int
) -> list[list[int]]:
    """The outputs for one text, best first by the mean log probability of their tokens."""
    from scipy.special import log_softmax  # a search needs no beams, and SciPy is slow to import

    running: list[list[int]] = [[]]
    sums = np.zeros(1, np.float32)
    finished: list[tuple[float, list[int]]] = []
    for length in range(1, max_tokens + 1):
        totals = (sums[:, None] + log_softmax(scores, axis=1)).ravel()
        # Twice as many, so that enough go on however many end.
        best = np.argpartition(totals, -2 * beams)[-2 * beams :]
        best = best[np.argsort(-totals[best])]
        rows, tokens = np.divmod(best, scores.shape[1])
        longer = [[*running[row], token] for row, token in zip(rows, tokens.tolist(), strict=True)]
        ended = (tokens == end) | (length == max_tokens)
        finished += [(totals[best[at]] / length, longer[at]) for at in range(beams) if ended[at]]
        finished = sorted(finished, reverse=True)[:beams]
        kept = np.flatnonzero(~ended)[:beams]
        running, sums = [longer[at] for at in kept], totals[best[kept]]
        if not running or (len(finished) == beams and sums[0] / length <= finished[-1][0]):
            break
        scores = step(tokens[kept], rows[kept], length - 1)
    return [tokens for _, tokens in finished]
