"""Corrections over HTTP, and from the page's audit and graph."""

import pytest
from playwright.sync_api import expect

from tests.api.browsing import assert_usable, settle

RIDE = ("a man riding a horse", "a man riding a horse", "a man feeding a goat")


@pytest.fixture
def video(served, import_captions):
    return import_captions("ride.mp4", *RIDE).video


def test_from_the_audit_and_the_graph_and_back_again(served, page, video):
    page.goto(f"{served.url}/videos/{video}/audit")
    page.get_by_label("New name").fill("<b>Marco</b>")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Why “<b>Marco</b>”")).to_be_visible()
    expect(
        page.get_by_text("Corrected by a user: Renamed “man” to “<b>Marco</b>”.")
    ).to_be_visible()
    page.get_by_label("It is another from").select_option(label="0:02.0")
    page.get_by_role("button", name="Split").click()
    entities = page.get_by_role("navigation", name="Entities").get_by_role("link")
    expect(entities).to_have_count(4)
    assert_usable(page)

    page.get_by_role("link", name="Watch").click()
    expect(page.locator(".sentence")).to_have_text("<b>Marco</b> is riding a horse.")
    settle(page)
    page.locator(".node", has_text="goat").click()
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.get_by_role("row", name="Removed “goat” Applied")).to_be_visible()
    expect(page.locator(".node")).to_have_count(3)
    page.get_by_role("button", name="Undo: go back to version 3").click()
    expect(page.get_by_role("row", name="Removed “goat” Not in this version")).to_be_visible()

    settle(page)
    page.locator(".node", has_text="Marco").click()
    page.get_by_label("It is the same as").select_option(label="man")
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("row", name="Merged “<b>Marco</b>” and “man” Applied")).to_be_visible()
    assert_usable(page)


def test_a_page_that_is_out_of_date_corrects_nothing(served, page, library, video):
    page.goto(f"{served.url}/videos/{video}/audit")
    expect(page.get_by_label("New name")).to_be_visible()
    library.correct(video, "remove", "man")
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("has no entity")
    assert [*map(str, library.corrections(video))] == ["remove man"]
