"""A model's latest answers. Videos and searches name the same things again and again."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

Answer = TypeVar("Answer")


class Recent(Generic[Answer]):
    """Also lets one thread at a time at the model, whose tokenizer is not safe to share."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._answers: OrderedDict[str, Answer] = OrderedDict()
        self._lock = threading.Lock()

    def answers(
        self, texts: Sequence[str], ask: Callable[[list[str]], Iterable[Answer]]
    ) -> list[Answer]:
        with self._lock:
            if new := [text for text in dict.fromkeys(texts) if text not in self._answers]:
                self._answers.update(zip(new, ask(new), strict=True))
            for text in texts:
                self._answers.move_to_end(text)
            found = [self._answers[text] for text in texts]
            while len(self._answers) > self._size:
                self._answers.popitem(last=False)
            return found
