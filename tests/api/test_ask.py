"""Questions over HTTP, and on the page in Chromium."""

from playwright.sync_api import expect

from tests.api.browsing import assert_usable, settle
from tests.api.tracked import store_tracks
from tests.mock_server import chat
from tests.serving import until

BOX = (0.1, 0.1, 0.5, 0.9)
PEOPLE = [("man", {0: BOX, 3: BOX}), ("woman", {6: BOX, 9: BOX})]


def test_the_route(served, shared_database):
    video = store_tracks(shared_database, PEOPLE)

    def ask(**parameters):
        return served.client.get("/ask", params=parameters)

    reply = ask(q="When does the woman appear?", video=video).json()
    assert (reply["answer"], [*reply]) == ("At 6 s.", ["question", "answer", "cypher", "evidence"])
    assert [[*each] for each in reply["evidence"]] == [
        ["video", "name", "start", "end", "source", "text"]
    ]
    assert served.client.post("/cypher", json={"query": reply["cypher"]}).json()[0]["count"] == 1
    assert ask(q="Who is there?", video="bikes.mp4").status_code == 404
    assert [ask(q=text).status_code for text in ("?", "x" * 501)] == [422, 422]


def test_evidence_plays_and_the_query_runs(page, served, shared_database):
    store_tracks(shared_database, PEOPLE)

    def ask(question):
        page.get_by_role("textbox", name="Question").fill(question)
        page.get_by_role("button", name="Ask").click()

    def plays_from(time):
        state = "(v) => v.played.length && v.played.start(v.played.length - 1)"
        until(lambda: page.locator("video").evaluate(state) >= time - 0.1)

    page.goto(served.url)
    page.get_by_role("link", name="Ask").click()
    served.captioner.script = [chat("NONE")]
    ask("Why <img src=x onerror=alert(1)>?")
    expect(page.locator(".answer")).to_have_text("No answer. Nothing in the library bears one out.")
    ask("How many people are there?")
    expect(page.locator(".answer")).to_have_text("2 people in 1 video.")
    assert_usable(page)
    page.get_by_role("link", name="Run it yourself").click()
    expect(page.locator("table")).to_contain_text("bikes.mp4")
    page.go_back()
    page.locator(".evidence a").nth(1).click()
    plays_from(6)

    page.goto(page.url.partition("?")[0])
    settle(page)
    ask("When does the woman appear?")
    expect(page.locator(".answer")).to_have_text("At 6 s.")
    page.locator(".evidence button").click()
    plays_from(6)
    page.get_by_text("The Cypher that ran").click()
    expect(page.locator(".ran pre")).to_contain_text('e.name = "woman"')
    assert_usable(page)
