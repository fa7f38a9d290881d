"""Text that any exported file can hold."""

import re

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def printable(text: str) -> str:
    """With a space for each control character, line breaks included."""
    return _UNPRINTABLE.sub(" ", text)
