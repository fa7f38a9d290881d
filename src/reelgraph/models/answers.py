"""A question to a vision model, and how answers are begun, ended and batched by any back end."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar

from PIL.Image import Image

_Item = TypeVar("_Item")

MAX_TOKENS = 48
ANSWER_START = "A"
"""Begun for it, a small model's answer is a caption, not "The image shows..."."""

_OPENS = r"<(?:think|thinking|thought)>|\[THINK\]|◁think▷"
_CLOSES = r"</(?:think|thinking|thought)>|\[/THINK\]|◁/think▷"
_ANSWER_MARKS = r"</?answer>|<\|(?:begin|end)_of_box\|>"


class Question(NamedTuple):
    pictures: Sequence[Image]
    """One, or a few in order of time. A model behind an endpoint may be given none."""
    prompt: str
    for_caption: bool = True
    """Whether the answer is begun with `ANSWER_START`, where that can be done."""


def without_thinking(reply: str) -> str:
    """What a reasoning model answered, without the thoughts that it wrote first."""
    rest = re.sub(rf"(?s)(?:{_OPENS}).*?(?:{_CLOSES}|\Z)", " ", reply)
    rest = re.split(_CLOSES, rest)[-1]  # a chat template may have opened the thoughts itself
    return " ".join(re.sub(_ANSWER_MARKS, "", rest).split())


def whole_sentences(answer: str) -> str:
    """Drop a last sentence that the token limit cut short, and a word that went round and round."""
    text = re.sub(r"\b(\w+)(?: \1\b){2,}", r"\1", " ".join(answer.split()))
    finished = re.match(r".*[.!?](?=\s|$)", text)
    return finished[0] if finished else text


def in_like_batches(
    items: Sequence[_Item],
    shape: Callable[[_Item], Hashable],
    answer: Callable[[list[_Item]], list[str]],
) -> list[str]:
    """An answer for each item. Those of one shape are answered together, with no padding."""
    groups = defaultdict(list)
    for at, item in enumerate(items):
        groups[shape(item)].append(at)
    answers: dict[int, str] = {}
    for own in groups.values():
        answers.update(zip(own, answer([items[at] for at in own]), strict=True))
    return [answers[at] for at in range(len(items))]
