"""Decoding in a thread of its own, while the pictures before are put to use."""

from collections import deque
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

Item = TypeVar("Item")


def ahead(items: Generator[Item], most: int) -> Generator[Item]:
    """The same items and errors, made up to `most` ahead of their turn. No item may be None."""
    if not most:
        yield from items
        return
    with closing(items), ThreadPoolExecutor(1, "decoder") as thread:

        def another() -> Item | None:
            return next(items, None)

        coming = deque(thread.submit(another) for _ in range(most))
        try:
            while (item := coming.popleft().result()) is not None:
                coming.append(thread.submit(another))
                yield item
        finally:
            thread.shutdown(cancel_futures=True)
