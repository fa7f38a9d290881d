import base64
import io
import json

import pytest
from PIL import Image

from reelgraph.errors import ModelError
from reelgraph.models import endpoint
from reelgraph.models.answers import Question
from reelgraph.settings import Settings
from tests.mock_server import HANG, chat


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(endpoint, "sleep", taken.append)
    return taken


@pytest.fixture
def caption(server, pauses):
    def run(**settings):
        settings = Settings(captioner="llava", **{"captioner_url": f"{server.url}/v1/"} | settings)
        question = Question([Image.new("RGB", (64, 48))], settings.prompt)
        return endpoint.EndpointCaptioner(settings).caption([question])

    return run


def test_the_request_is_openais(server, caption):
    server.script = [chat(" A cat\nsleeps. ")]
    assert caption(captioner_key="k", prompt="Say.") == ["A cat sleeps."]
    ((path, headers, body),) = server.requests
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", "Bearer k")
    request = json.loads(body)
    image, text = request["messages"][0]["content"]
    assert (request["model"], text["text"]) == ("llava", "Say.")
    jpeg = base64.b64decode(image["image_url"]["url"].removeprefix("data:image/jpeg;base64,"))
    assert Image.open(io.BytesIO(jpeg)).size == (64, 48)


def test_options_that_a_reasoning_model_refuses_are_dropped_once(server):
    def openai(body):
        if "max_tokens" in json.loads(body):
            return 400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.", {}
        if "temperature" in json.loads(body):
            return 400, "Unsupported value: 'temperature' does not support 0 with this model.", {}
        return chat("A cat.")

    server.otherwise = openai
    captioner = endpoint.EndpointCaptioner(Settings(captioner_url=server.url))
    assert captioner.caption([Question([Image.new("RGB", (8, 8))], "Say.")] * 2) == ["A cat."] * 2
    assert len(server.requests) == 4
    assert json.loads(server.requests[-1][2])["max_completion_tokens"] == 4096


@pytest.mark.parametrize(
    "content",
    [
        "<think>\nA dog? No.\n</think>\n\nA cat.",
        "A dog? No.</think>A cat.",
        "[THINK]A dog?[/THINK] <answer>A cat.</answer>",
        [{"type": "thinking", "thinking": "A dog?"}, {"type": "text", "text": "A cat."}],
    ],
)
def test_only_the_answer_is_a_caption(server, caption, content):
    server.script = [chat(content)]
    assert caption() == ["A cat."]


def test_a_reply_that_was_cut_off_is_asked_for_with_more_room(server, caption):
    server.script = [chat("Let me look at the", "length"), chat("A cat.")]
    assert caption() == ["A cat."]
    assert [json.loads(body)["max_tokens"] for *_, body in server.requests] == [256, 4096]


def test_passing_faults_are_retried_after_a_bounded_wait(server, caption, pauses):
    server.script = [(503, "", {}), (429, "", {"Retry-After": 7}), (429, "", {"Retry-After": 999})]
    assert caption() == ["A man is riding a brown horse."]
    assert pauses == [0.5, 7, 30]


@pytest.mark.parametrize(
    ("answer", "requests", "cause"),
    [
        ((429, "slow down", {}), 4, "answered 429 'slow down', after 3 retries"),
        (HANG, 4, "gave no answer in 0.5 s"),
        ((401, "bad key", {}), 1, "answered 401 'bad key'"),
        ((200, "<html>", {}), 1, "sent no caption"),
        ((200, '{"choices": []}', {}), 1, "sent no caption"),
        ((400, "no such model", {}), 1, "answered 400 'no such model'"),
        (chat("A man is", "length"), 3, "cut off by a limit"),
        (chat("<think>A dog?"), 1, "sent no caption"),
        (chat(None), 1, "sent no caption"),
        (chat("\ud800"), 1, "sent no caption"),
    ],
)
def test_a_failing_endpoint_ends_in_a_message(server, caption, answer, requests, cause):
    server.otherwise = answer
    with pytest.raises(ModelError, match=cause):
        caption(captioner_timeout=0.5 if answer is HANG else 60)
    assert len(server.requests) == requests


def test_messages_leave_out_secrets_in_the_address(server, caption):
    server.otherwise = (401, "", {})
    with pytest.raises(ModelError) as raised:
        caption(captioner_url=server.url.replace("//", "//me:secret@") + "?key=secret")
    assert "secret" not in str(raised.value)
