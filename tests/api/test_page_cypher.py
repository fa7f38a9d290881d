"""The Cypher console shows what one run gave, and keeps what was typed."""

import csv
import io
import json

import pytest
from playwright.sync_api import expect

from reelgraph import QueryError
from tests.api.browsing import assert_usable, settle, unanswered
from tests.api.drawn import arrows
from tests.api.test_cookbook import CONSOLE

KICKS = "MATCH (v:Video)-[:CURRENT]->()-[:HAS_ENTITY]->(a)-[r:RELATES]->(b) "


def run(page, query):
    page.get_by_label("Query").fill(query)
    page.keyboard.press("Control+Enter")
    settle(page)


def test_an_arrow_joins_its_real_ends_and_the_graph_is_kept(page, served, import_captions):
    import_captions("football.mp4", "a boy kicking a ball")
    page.goto(f"{served.url}/cypher")
    run(page, KICKS + "RETURN *")
    page.get_by_role("button", name="Graph").click()
    settle(page)
    assert arrows(page) == ["boy kick ball"]
    assert {*page.locator(".node").all_text_contents()} == {"boy", "ball", "football.mp4"}
    for ending in (
        "RETURN b, r, a",
        "RETURN a, b, r",
        "RETURN r",
        "RETURN v, r, v AS again",
        "RETURN {all: [[b], {it: r}]}",
        "MATCH p = (b)<-[:RELATES]-() RETURN p, r",
    ):
        run(page, KICKS + ending)
        assert arrows(page) == ["boy kick ball"], ending
    for move in (page.reload, page.go_back):
        move()
        expect(page.locator(".line")).to_have_count(1)
    page.get_by_role("button", name="Table").click()
    page.reload()
    expect(page.locator("tbody tr")).to_have_count(1)

    run(page, "CALL db.schema.visualization()")  # whose nodes are not stored
    page.get_by_role("button", name="Graph").click()
    settle(page)
    assert {"Entity RELATES Entity", "Video CURRENT Version"} <= {*arrows(page)}


def test_the_table_and_the_file_are_of_one_run(page, served):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{served.url}/cypher")
    fixed = "RETURN '=1+1' AS name, 2024, 1, 9007199254740993, $n, 1.0, [$n], 'é;-x' AS `@`"
    parameters = {"n": 9007199254740995}
    page.get_by_label("Parameters").fill(json.dumps(parameters))
    run(page, f"{fixed}, 'refrigerators' AS word, rand()")
    assert page.locator("th").all_text_contents()[:4] == ["name", "2024", "1", "9007199254740993"]
    *cells, chance = page.locator("td").all_text_contents()
    assert cells[:6] == ["=1+1", "2024", "1", "9007199254740993", "9007199254740995", "1.0"]
    lines = """(cell) => {
      const range = new Range();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    }"""
    assert page.get_by_role("cell", name="refrigerators").evaluate(lines) == 1

    with unanswered(page), page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    saved = [*csv.reader(io.StringIO(download.value.path().read_text("utf-8")))]
    asked = {"query": fixed, "parameters": parameters}
    servers = served.client.post("/cypher", params={"format": "csv"}, json=asked).text
    assert [line[:-2] for line in saved] == [*csv.reader(io.StringIO(servers))]
    assert (saved[1][0], saved[1][-1]) == ("'=1+1", chance)

    run(page, "RETURN 1;\nRETURN 2")
    expect(page.locator("main .problem")).to_contain_text("Run one statement at a time.")
    expect(page.locator("mark")).to_have_count(0)


def test_no_error_points_at_what_the_user_did_not_write(library):
    assert library.cypher("RETURN ';' AS text;") == [{"text": ";"}]
    for query in ("RETURN 1; RETURN 2", "// only a comment", ";", "MATCH (n)"):
        with pytest.raises(QueryError) as raised:
            library.cypher(query)
        assert "line 0" not in str(raised.value), query
        assert '"EXPLAIN"' not in str(raised.value), query


def test_a_query_that_has_not_run_outlasts_reload_back_and_examples(page, served):
    page.goto(f"{served.url}/cypher")
    code, parameters = page.get_by_label("Query"), page.get_by_label("Parameters")
    run(page, "RETURN 'ran'")
    code.fill("RETURN 'typed'")
    parameters.fill('{"half": ')
    page.get_by_role("link", name="Library", exact=True).click()
    expect(page.locator("h1")).to_have_text("Library")
    for move in (page.go_back, page.reload):
        move()
        expect(code).to_have_value("RETURN 'typed'")
        expect(parameters).to_have_value('{"half": ')
        expect(page.locator("td")).to_have_text("ran")

    for undo in (page.get_by_text("Undo the example").click, lambda: code.press("Control+z")):
        for at in (2, 3):
            page.get_by_label("Examples").select_option(label=CONSOLE[at]["title"])
        page.reload()
        expect(code).to_have_value(CONSOLE[3]["query"])
        undo()
        expect(code).to_have_value("RETURN 'typed'")
        expect(code).to_be_focused()
    page.get_by_label("Examples").select_option(label=CONSOLE[2]["title"])
    assert_usable(page)


def test_the_examples_parameters_give_rows(page, served, library, import_captions):
    import_captions("a.mp4", "a ball")
    import_captions("b.mp4", "a tree")
    import_captions("b.mp4", "a dog chasing a ball", "a puppy chasing a ball", "a ball")
    page.goto(f"{served.url}/cypher")
    parameters = json.loads(page.get_by_label("Parameters").input_value())
    assert (parameters["name"], parameters["thing"]) == ("b.mp4", "dog")
    # The others need a written caption, or a detector's people.
    recipes = [each["query"] for each in CONSOLE[:12] if "$" in each["query"]]
    assert all(library.cypher(each, parameters) for each in recipes if "CITES" not in each)
