"""The paper's graph encoder: a T5 encoder whose attention follows the graph's edges.

It reads the same tokens as the plain decoder, so the two differ in the mask alone. A token sees
its own entity or fact, those next to it in the graph, and the end-of-text token, which is the
global node. The paper averages a phrase's tokens into one; that is left out, since the decoder
could then not spell a rare word again.
"""

from itertools import pairwise
from typing import Any

import torch

from reelgraph.models.torch.seq2seq import Seq2Seq
from reelgraph.settings import Settings


class GraphDecoder(Seq2Seq):
    """For an adapter that was trained with `--graph-attention`."""

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(name, settings)
        follow_edges(self._model, self._tokenizer)


def follow_edges(model: Any, tokenizer: Any) -> None:
    def mask(encoder: Any, arguments: Any, named: dict[str, Any]) -> Any:
        rows = named["input_ids"]
        sees = torch.stack([adjacency(tokenizer.convert_ids_to_tokens(r)) for r in rows.tolist()])
        hidden = torch.zeros(sees.shape).masked_fill(~sees, torch.finfo(torch.float32).min)
        return arguments, named | {"attention_mask": hidden[:, None].to(rows.device)}

    model.encoder.register_forward_pre_hook(mask, with_kwargs=True)


def adjacency(tokens: list[str]) -> torch.Tensor:
    """Which token sees which, in a linearised brief and its padding."""
    end = tokens.index("</s>")
    owners = [0] * len(tokens)
    edges: set[tuple[int, int]] = set()
    entities: dict[str, int] = {}
    chain: list[int] = []
    start = 0
    for at, token in enumerate(tokens[: end + 1]):
        if token.strip("▁") not in ("|", ";", "</s>"):
            continue
        words = "".join(tokens[start:at]).rpartition(":")[2].replace("▁", " ").split() or [""]
        owner = start + 1
        if len(chain) != 1:  # an entity, which is named by its last word when it comes again
            owner = entities.get(words[0], owner) if len(words) == 1 else owner
            entities[words[-1]] = owner
        owners[start : at + 1] = [owner] * (at + 1 - start)
        chain.append(owner)
        if "|" not in token:
            edges |= {*pairwise(chain), *pairwise(reversed(chain))}
            chain = []
        start = at + 1
    near = torch.eye(len(tokens) + 1, dtype=torch.bool)
    for edge in edges:
        near[edge] = True
    sees = near[owners][:, owners]
    sees[:, end] = sees[end, :end] = True
    sees[: end + 1, end + 1 :] = False
    return sees
