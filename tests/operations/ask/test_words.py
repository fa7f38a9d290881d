"""Questions on what is said, through the real encoder and ranker."""

import pytest

from tests.talks import write_subtitles

CUES = [
    "A strong hive eats about eighteen kilograms of honey before the spring.",
    "Never open the hive on a cold day,",
    "since the brood chills in minutes.",
    "Five candidates are invited to an interview next week.",
    "Die alte Brücke wurde im Jahr 1824 von Schinkel gebaut.",
    "Clouds of volcanic ash can darken the sky for several weeks.",
]


@pytest.fixture
def ask(library, import_captions, tmp_path):
    import_captions("talk", *["a woman at a desk"] * 30)
    library.import_captions(write_subtitles(tmp_path / "talk.srt", CUES, 5), video="talk")
    return lambda question, video="talk": library.ask(question, video=video)


def test_the_sentence_that_answers_is_quoted_in_any_language(ask):
    reply = ask("How much honey does a hive need?", video=None)
    assert (reply.answer, reply.cypher) == (f"“{CUES[0]}”", None)
    assert [(e.name, e.start, e.end, e.source, e.text) for e in reply.evidence] == [
        ("talk", 0, 5, "subtitles", CUES[0])
    ]
    assert ask("Why should the hive stay shut when it's cold?").answer == f"“{CUES[1]} {CUES[2]}”"
    assert ask("How many candidates will be interviewed?").answer == f"“{CUES[3]}”"
    for question in ("Wer hat die Brücke gebaut?", "Who built the bridge?"):
        assert ask(question).answer == f"“{CUES[4]}”"
    for question in ("How much does a hive cost?", "What is the capital of Australia?"):
        assert (ask(question).answer, ask(question).evidence) == (None, [])


def test_the_very_words_are_found_and_counted(ask, library):
    assert ask("When does she mention the hive?").answer == "At 0 s and at 5 s."
    assert ask('How many times is the word "hive" said?').answer == "2 times: at 0 s and at 5 s."
    assert ask("Which videos mention honey?", video=None).answer == "1 video: talk."
    assert ask("What is said about volcanic ash?").answer == f"“{CUES[5]}”"
    then = ask("What is said at 0:17?")
    assert then.answer == f"“{CUES[3]}”"
    assert [row["text"] for row in library.cypher(then.cypher)] == [CUES[3]]
    denied = ask("Does anyone talk about football?")
    assert denied.answer == "No. None of 6 passages mentions “football”."
    assert [(each.start, each.end) for each in denied.evidence] == [(0, 30)]
    assert ask("What does she say about football?").answer is None
