"""Frame captions from a server that speaks OpenAI's chat API, such as Ollama, vLLM or llama.cpp."""

import base64
import io
import logging
import re
from collections.abc import Sequence
from time import sleep
from typing import Any

import httpx2
from PIL.Image import Image

from reelgraph.errors import ModelError, one_line
from reelgraph.models.answers import Question, without_thinking
from reelgraph.models.http import PASSING_FAULTS, connection_remedy, new_client, retry_after
from reelgraph.settings import Settings, without_secrets

log = logging.getLogger(__name__)

_PAUSES = (0.5, 2.0, 4.0)
"""Seconds before each retry, unless the server asks for another wait."""
_LONGEST_PAUSE = 30.0
_SHORT_REPLY, _LONG_REPLY = 256, 4096
"""Limits in tokens. A reasoning model's thoughts count towards them."""
_ABOUT_LIMIT = r"max_(completion_|new_|output_)?tokens|context (length|size|window)"
_CUT_OFF = ("length", "model_length", "max_tokens")

_Options = dict[str, int]


class EndpointCaptioner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._label = f"The captioner at {without_secrets(settings.captioner_url or '')}"
        self._options: _Options = {"temperature": 0, "max_tokens": _SHORT_REPLY}
        """As last accepted. The API has no way to ask which options a model takes."""

    def caption(self, questions: Sequence[Question]) -> list[str]:
        with new_client(self._settings.captioner_timeout) as client:
            if key := self._settings.captioner_key:
                client.headers["Authorization"] = f"Bearer {key.get_secret_value().strip()}"
            return [self._caption(client, self._request(each)) for each in questions]

    def _request(self, question: Question) -> dict[str, Any]:
        content = [
            *({"type": "image_url", "image_url": {"url": _url(p)}} for p in question.pictures),
            {"type": "text", "text": question.prompt},
        ]
        return {
            "model": self._settings.captioner,
            "messages": [{"role": "user", "content": content}],
        }

    def _caption(self, client: httpx2.Client, request: dict[str, Any]) -> str:
        """No part of a cut-off reply is kept, since it may be thoughts with no opening mark."""
        caption, self._options = self._ask(client, request, self._options)
        if caption is None and self._options.get("max_tokens") == _SHORT_REPLY:
            longer = self._options | {"max_tokens": _LONG_REPLY}
            caption, self._options = self._ask(client, request, longer)
        if caption is None and "temperature" in self._options:
            # At a temperature of 0, a model that has begun to repeat itself never stops.
            log.warning("%s did not finish, so it is asked at its own temperature.", self._label)
            caption, _ = self._ask(client, request, _without(self._options, "temperature"))
        if caption is None:
            raise ModelError(
                f"{self._label} was cut off by a limit on the length of its reply. Ask for a "
                "shorter answer in prompt, turn the model's thinking off, or raise the server's "
                "context length."
            )
        return caption

    def _ask(
        self, client: httpx2.Client, request: dict[str, Any], options: _Options
    ) -> tuple[str | None, _Options]:
        """The caption, or None if it was cut off, and the options that the server accepted."""
        asked = options
        while not (response := self._post(client, request | options)).is_success:
            others = _after_refusal(options, response.text)
            if response.status_code not in (400, 422) or others == options:
                raise ModelError(
                    f"{self._label} {_answered(response)}. "
                    "Check captioner_url, captioner and captioner_key."
                )
            options = others
        if "temperature" in asked.keys() - options.keys():
            log.info("%s refuses a temperature of 0, so its captions may vary.", self._label)
        return self._answer(response), options

    def _post(self, client: httpx2.Client, request: dict[str, Any]) -> httpx2.Response:
        """The first response that is not a passing fault."""
        base, mark, query = (self._settings.captioner_url or "").partition("?")
        url = f"{base.rstrip('/').removesuffix('/chat/completions')}/chat/completions{mark}{query}"
        pauses = iter(_PAUSES)
        while True:
            asked = None
            try:
                response = client.post(url, json=request)
            except httpx2.TimeoutException:
                fault = f"gave no answer in {self._settings.captioner_timeout:g} s"
                remedy = "Raise captioner_timeout if the model is that slow."
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                fault = f"cannot be reached ({one_line(error)})"
                remedy = connection_remedy(error, "Check that it runs, and check captioner_url.")
            else:
                if response.status_code not in PASSING_FAULTS:
                    return response
                fault, remedy = _answered(response), "Try again later."
                asked = retry_after(response)
            if (pause := next(pauses, None)) is None:
                raise ModelError(f"{self._label} {fault}, after {len(_PAUSES)} retries. {remedy}")
            sleep(pause if asked is None else min(asked, _LONGEST_PAUSE))

    def _answer(self, response: httpx2.Response) -> str | None:
        try:
            choice = response.json()["choices"][0]
            if choice.get("finish_reason") in _CUT_OFF:
                return None
            if choice.get("finish_reason") == "content_filter":
                raise ModelError(
                    f"{self._label} withheld a caption, by its content filter. "
                    "Use another captioner for this video."
                )
            caption = without_thinking(_text(choice["message"]["content"]))
            caption.encode()  # JSON can spell half a surrogate pair, which is not text
        except (ValueError, LookupError, TypeError, AttributeError):
            caption = ""
        if not caption:
            raise ModelError(
                f"{self._label} sent no caption: {response.text[:200]!r}. Check that it speaks "
                f"OpenAI's chat API, and that {self._settings.captioner} takes images."
            )
        return caption


def _url(picture: Image) -> str:
    picture.save(jpeg := io.BytesIO(), "JPEG", quality=90)
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"


def _after_refusal(options: _Options, complaint: str) -> _Options:
    """The options without one that the server complains of, or as they were if it names none."""
    if "temperature" in options and "temperature" in complaint.lower():
        return _without(options, "temperature")
    if not re.search(_ABOUT_LIMIT, complaint):
        return options
    unlimited = _without(options, "max_tokens", "max_completion_tokens")
    if "max_tokens" in options and "max_completion_tokens" in complaint:
        return unlimited | {"max_completion_tokens": _LONG_REPLY}
    return unlimited


def _without(options: _Options, *names: str) -> _Options:
    return {name: value for name, value in options.items() if name not in names}


def _answered(response: httpx2.Response) -> str:
    return f"answered {response.status_code} {response.text[:200]!r}"


def _text(content: Any) -> str:
    """Content may be a list of parts, of which some are thoughts."""
    if isinstance(content, str):
        return content
    texts = (part["text"] for part in content if part.get("type") in ("text", "output_text"))
    return " ".join(texts)
