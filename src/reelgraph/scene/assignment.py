"""The Hungarian assignment, among only the pairs that may be matched."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from reelgraph.scene.embedding import Vectors


def assign(gains: Vectors) -> list[tuple[int, int]]:
    """The pairs of a row and a column that gain most in all. Only a positive gain is a match."""
    # A pair that cannot match scores as a dummy does, lest two of them outweigh a true match.
    rows, columns = linear_sum_assignment(np.maximum(gains, 0), maximize=True)
    return [(int(p), int(q)) for p, q in zip(rows, columns, strict=True) if gains[p, q] > 0]
