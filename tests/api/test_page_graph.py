"""The drawing of a video's graph, and the slider above it."""

from itertools import pairwise

from playwright.sync_api import expect

from tests.api.browsing import settle
from tests.api.drawn import arrows, collisions

MARKET = (
    "a man in a jacket riding a bicycle on a street",
    "a man wearing a helmet and holding a bottle next to a bicycle",
    "a man talking to a woman with an umbrella near a fountain",
    "a woman carrying a basket of apples past a bakery",
    "a woman sitting on a bench under a tree with a dog",
    "a dog chasing a pigeon across a street",
    "a man pushing a bicycle beside a bus with an advertisement",
    "a girl holding a balloon and eating a sandwich on a bench",
    "a man looking at a newspaper on a table with a cup and a plate",
    "a cat sleeping on a windowsill behind a curtain",
    "a truck parked in front of a church with a clock",
    "a flag hanging from a pole above a door",
    "a man playing a guitar next to a suitcase and a microphone",
    "a woman taking a camera from a backpack near a statue",
    "a boat floating on a river under a bridge",
    "a man standing next to a woman on a street",
)
IN_SIGHT = """(node) => {
  const [own, all] = [node, node.closest("svg")].map((each) => each.getBoundingClientRect());
  const within = (low, high) => own[low] >= all[low] && own[high] <= all[high];
  return within("left", "right") && within("top", "bottom");
}"""


def test_forty_entities_do_not_collide_and_the_main_one_is_legible(page, served, import_captions):
    video = import_captions("market.mp4", *MARKET).video
    shown = served.client.get(f"/videos/{video}").json()
    assert len(shown["entities"]) >= 40
    main = page.locator(f".node[data-entity='{shown['entities'][0]['id']}']")
    page.route("**/videos/*/caption*", lambda route: None)  # the decoder's time is not needed
    page.goto(f"{served.url}/videos/{video}")
    expect(page.locator(".node")).to_have_count(20)
    assert collisions(page) == []
    page.get_by_role("button", name="Draw more").press("Enter")
    expect(page.locator(".graph svg")).to_be_focused()
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        page.reload()
        expect(page.locator(".node")).to_have_count(40)
        expect(page.locator(".graph svg[viewBox]")).to_be_visible()
        assert collisions(page) == []
        assert main.evaluate(IN_SIGHT)
        assert page.locator(".relation").first.bounding_box()["height"] >= 14
    told = page.locator(".relation").evaluate_all("(all) => all.map((each) => each.ariaLabel)")
    assert len(told) >= 30
    assert arrows(page) == sorted(each.replace(" →", "") for each in told)

    expect(page.get_by_text("Drag to see the rest.")).to_be_visible()
    nodes = page.locator(".node").all()
    far = [node for node in nodes if not node.evaluate(IN_SIGHT)][-1]
    far.focus()
    assert far.evaluate(IN_SIGHT)
    page.get_by_role("button", name="Fit").click()
    assert all(node.evaluate(IN_SIGHT) for node in nodes)
    expect(page.get_by_text("Drag to see the rest.")).to_be_hidden()


def test_each_stop_draws_another_graph_and_the_caption_says_whose_it_is(
    page, served, import_captions
):
    captions = [*["a man riding a horse"] * 3, *["a dog chasing a ball"] * 2, "a tree"]
    waiting = []
    page.route("**/caption*paragraph*", lambda route: waiting.append(route))
    page.set_viewport_size({"width": 360, "height": 800})
    page.goto(f"{served.url}/videos/{import_captions('ride.mp4', *captions).video}")
    expect(page.locator(".node")).to_have_count(5)
    place = "(graph) => graph.getBoundingClientRect().top + scrollY"
    top = page.locator(".graph").evaluate(place)
    waiting[0].continue_()
    settle(page)
    assert page.locator(".graph").evaluate(place) == top
    expect(page.locator("output")).to_have_text("whole graph")
    expect(page.locator(".origin")).to_contain_text("usual caption, written from the top 3")

    slider, seen = page.get_by_role("slider"), []
    expect(slider).to_be_enabled()
    for key in ("Home", "ArrowRight", "ArrowRight"):
        slider.press(key)
        settle(page)
        seen.append((page.locator("output").text_content(), page.locator(".node").count()))
        assert page.locator(".graph").evaluate(place) == top
    assert seen == [
        ("top 1 and its neighbours", 2),
        ("top 3 and their neighbours", 4),
        ("whole graph", 5),
    ]
    slider.press("Home")
    expect(page.locator(".origin")).to_contain_text("top entity and its neighbours, as drawn")


def test_the_layout_takes_loops_and_twins_and_refuses_what_is_no_drawing(served):
    def ask(sizes, lines):
        return served.client.post("/page/layout", json={"sizes": sizes, "lines": lines})

    box = [60, 20]
    found = ask([box] * 4, [[0, 1], [1, 0], [0, 2], [2, 0]]).json()
    for (x, y), (other_x, other_y) in pairwise(found["centres"] * 2):
        assert abs(x - other_x) >= 60 or abs(y - other_y) >= 20
    assert [len(line) % 3 for line in found["lines"]] == [1] * 4
    for sizes, lines in (
        ([], []),
        ([box] * 121, []),
        ([[1e9, 1]], []),
        ([box], [[0, 1]]),
        ([box], [[0, -1]]),
        ([box], [[0, 0]]),
    ):
        assert ask(sizes, lines).status_code == 422
