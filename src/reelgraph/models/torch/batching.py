"""Batches for a model in torch: as large as memory allows, and of one shape once compiled."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
from transformers import CompileConfig, EncoderDecoderCache, StaticCache

from reelgraph.errors import one_line
from reelgraph.models.torch.runtime import is_out_of_memory

log = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")

ROWS_BEFORE_COMPILING = 512
"""Compiling takes a minute or so, which a short job would not win back."""


class AdaptiveBatcher:
    """When memory runs out the batch is halved, and stays so."""

    def __init__(self, name: str, size: int) -> None:
        self._name = name
        self.size = size

    def map(
        self, run: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item]
    ) -> list[Result]:
        results: list[Result] = []
        while batch := items[len(results) :][: self.size]:
            try:
                results += run(batch)
            except RuntimeError as error:
                if self.size == 1 or not is_out_of_memory(error):
                    raise
                self.size = max(1, min(self.size, len(batch)) // 2)
                log.warning("%s ran out of memory, so it takes %d at once.", self._name, self.size)
            else:
                continue
            # cuBLAS and cuDNN cannot use memory that torch has cached. The failed batch's tensors
            # join that cache only here, once the error has let go of them.
            torch.cuda.empty_cache()
        return results


class Generator(AdaptiveBatcher):
    """Runs `generate`. In a long job on CUDA, each step after the first replays a CUDA graph.

    That takes a cache of fixed size, and inputs that always have the same shape.
    """

    def __init__(self, name: str, model: Any, size: int, cache_tokens: int = 0) -> None:
        super().__init__(name, size)
        self._model = model
        self._cache_tokens = cache_tokens
        self._rows = 0
        self._cache: Any = None
        self._cache_shape = (0, 0, 0)
        self.compiling = CompileConfig(dynamic=False) if model.device.type == "cuda" else None

    def generate(
        self,
        prepare: Callable[[list[Item], bool], Any],
        items: Sequence[Item],
        max_tokens: int,
        beams: int = 1,
    ) -> list[list[int]]:
        """`beams` rows of new tokens for each item. `prepare` is told whether shapes are fixed."""

        def run(batch: Sequence[Item]) -> list[Any]:
            # torch keeps its CUDA graphs for each thread, and a server's threads come and go.
            main = threading.current_thread() is threading.main_thread()
            if self.compiling and main and beams == 1 and self._rows >= ROWS_BEFORE_COMPILING:
                filled = [*batch, *[batch[-1]] * (self.size - len(batch))]
                if rows := self._compiled(prepare(filled, True), max_tokens):
                    return [[row] for row in rows[: len(batch)]]
            options = {"num_beams": beams, "num_return_sequences": beams}
            rows = self._tokens(prepare(list(batch), False), max_tokens, **options)
            self._rows += len(batch)
            return [rows[at : at + beams] for at in range(0, len(rows), beams)]

        return [row for own in self.map(run, items) for row in own]

    def _compiled(self, inputs: Any, max_tokens: int) -> list[list[int]] | None:
        try:
            cache = self._empty_cache(inputs, max_tokens)
            options = {"num_beams": 1, "cache": cache, "compile_config": self.compiling}
            return self._tokens(inputs, max_tokens, **options)
        except Exception as error:  # it needs Triton, a C compiler, and a model that suits it
            self._cache = None
            if is_out_of_memory(error):
                raise
            log.warning("Cannot compile %s, so it stays slower: %s.", self._name, one_line(error))
            self.compiling = None
            return None

    def _empty_cache(self, inputs: Any, max_tokens: int) -> Any:
        """The last call's, if it fits. A graph holds addresses, and is recorded anew for others."""
        rows, given = inputs["input_ids"].shape if "input_ids" in inputs else (self.size, 1)
        read = given if self._model.config.is_encoder_decoder else 0
        written = max(self._cache_tokens, self._cache_shape[2], (1 if read else given) + max_tokens)
        if self._cache is not None and self._cache_shape == (rows, read, written):
            self._cache.reset()
            return self._cache
        config = self._model.config.get_text_config(decoder=True)
        self._cache_shape = rows, read, written
        self._cache = StaticCache(config=config, max_cache_len=written)
        if read:
            cross = StaticCache(config=config, max_cache_len=read)
            self._cache = EncoderDecoderCache(self._cache, cross)
        return self._cache

    def _tokens(self, inputs: Any, max_tokens: int, **options: Any) -> list[list[int]]:
        rows = self._model.generate(**inputs, max_new_tokens=max_tokens, do_sample=False, **options)
        if "input_ids" in inputs and not self._model.config.is_encoder_decoder:
            rows = rows[:, inputs["input_ids"].shape[1] :]
        return list(rows.tolist())
