"""The last moment at which an ingestion can be called off with nothing stored."""

from collections.abc import Callable
from contextvars import ContextVar

before_commit: ContextVar[Callable[[], None]] = ContextVar("before_commit", default=lambda: None)
"""Called just before the library changes. A caller may set one that raises, to call it off."""
