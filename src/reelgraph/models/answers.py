"""How a local vision model's answer is begun and ended, whichever back end runs it."""

import re

MAX_TOKENS = 48
ANSWER_START = "A"
"""Begun for it, a small model's answer is a caption, not "The image shows..."."""


def whole_sentences(answer: str) -> str:
    """Drop a last sentence that the token limit cut short."""
    text = " ".join(answer.split())
    finished = re.match(r".*[.!?](?=\s|$)", text)
    return finished[0] if finished else text
