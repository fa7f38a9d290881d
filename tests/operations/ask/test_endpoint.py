"""A model behind `captioner_url` plans and words answers. It cannot write, nor do without proof."""

import json

import pytest

from reelgraph import Library
from tests.mock_server import chat
from tests.operations.ask.street import store_street
from tests.operations.test_backup import everything
from tests.talks import write_subtitles

QUESTION = "Who stays for longer than everyone else?"
PLAN = """MATCH (v:Video)-[:CURRENT]->()-[:HAS_ENTITY]->(e {kind: "person"})-[:HAS_TRACK]->(t)
RETURN v.id AS video, t.start AS start, t.end AS end, e.name AS text
ORDER BY end - start DESC LIMIT 1"""


@pytest.fixture
def asking(remote):
    with Library(**remote) as library:
        yield library


def prompts(server):
    return [json.loads(body)["messages"][0]["content"][-1]["text"] for *_, body in server.requests]


def test_it_plans_what_no_rule_covers_and_words_the_rows(asking, server, database):
    video = store_street(database)
    assert asking.ask("How many people are there?", video=video).answer == "3 people in all."
    assert server.requests == []

    server.script = [chat(f"Here it is:\n```cypher\n{PLAN}\n```"), chat("The second man.")]
    reply = asking.ask(QUESTION, video=video)
    assert (reply.answer, reply.cypher) == ("The second man.", " ".join(PLAN.split()))
    assert [(e.name, e.start, e.end, e.text) for e in reply.evidence] == [
        ("street.mp4", 11, 30, "man")
    ]
    planning, wording = prompts(server)
    assert (video in planning, QUESTION in planning) == (True, True)
    assert "street.mp4, 11 s to 30 s: man" in wording

    server.script = [chat(PLAN), chat("NONE")]
    assert asking.ask(QUESTION, video=video).answer is None


@pytest.mark.parametrize(
    ("plan", "warning"),
    [
        ("MATCH (e:Entity) DETACH DELETE e", "may only read"),
        (PLAN.replace("RETURN", "SET e.name = 'x' RETURN"), "may only read"),
        ("It is the man.", "The query failed"),
        (PLAN.replace("v.id", "'0123456789abcdef'"), "no spans of a video"),
        (PLAN.replace("t.start AS", "99 AS"), "no spans of a video"),
        (PLAN.replace('"person"', '"dog"'), ""),
    ],
)
def test_a_plan_that_writes_or_finds_nothing_gives_no_answer(
    asking, server, database, home, caplog, plan, warning
):
    store_street(database)
    before, server.script = everything(database, home), [chat(plan)]
    reply = asking.ask(QUESTION)
    assert (reply.answer, reply.evidence, len(server.requests)) == (None, [], 1)
    assert warning in caplog.text
    assert everything(database, home) == before


def test_it_words_what_passages_say(asking, library, server, import_captions, tmp_path):
    said = "The bridge was built by Schinkel."
    import_captions("talk", "a bridge", "a bridge")
    library.import_captions(write_subtitles(tmp_path / "talk.srt", [said], 2), video="talk")
    server.script = [chat("Schinkel built it.")]
    reply = asking.ask("Who built the bridge?")
    assert (reply.answer, [each.text for each in reply.evidence]) == ("Schinkel built it.", [said])
    assert said in prompts(server)[0]
