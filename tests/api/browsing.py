"""What the tests of the web page share."""

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


def settle(page):
    """A caption that arrives moves what is below it, so point, click and measure after this."""
    expect(page.locator(".waiting")).to_have_count(0)


@contextmanager
def unanswered(page, addresses="**/api/v1/**"):
    """Meanwhile, requests fail as they do when the server has stopped."""
    page.route(addresses, lambda route: route.abort("connectionrefused"))
    yield
    page.unroute(addresses)


def assert_usable(page):
    """By axe's rules and without scrolling sideways: narrow and dark, then wide and light."""
    settle(page)
    for width, scheme in ((360, "dark"), (1280, "light")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page).response["violations"]
        assert [v for v in found if v["impact"] in ("serious", "critical")] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
