"""How a vision model's answer is begun and ended, whichever back end runs it."""

import re

MAX_TOKENS = 48
ANSWER_START = "A"
"""Begun for it, a small model's answer is a caption, not "The image shows..."."""

_OPENS = r"<(?:think|thinking|thought)>|\[THINK\]|◁think▷"
_CLOSES = r"</(?:think|thinking|thought)>|\[/THINK\]|◁/think▷"
_ANSWER_MARKS = r"</?answer>|<\|(?:begin|end)_of_box\|>"


def without_thinking(reply: str) -> str:
    """What a reasoning model answered, without the thoughts that it wrote first."""
    rest = re.sub(rf"(?s)(?:{_OPENS}).*?(?:{_CLOSES}|\Z)", " ", reply)
    rest = re.split(_CLOSES, rest)[-1]  # a chat template may have opened the thoughts itself
    return " ".join(re.sub(_ANSWER_MARKS, "", rest).split())


def whole_sentences(answer: str) -> str:
    """Drop a last sentence that the token limit cut short."""
    text = " ".join(answer.split())
    finished = re.match(r".*[.!?](?=\s|$)", text)
    return finished[0] if finished else text
