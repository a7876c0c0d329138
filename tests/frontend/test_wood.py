"""The map and its list."""

import random

import httpx
from playwright.sync_api import expect

# Counts the pictures drawn in the map's latest frame, and notes its words.
WATCH_FRAMES = """const pen = CanvasRenderingContext2D.prototype;
const watch = (name, note) => pen[name] = new Proxy(pen[name], {
  apply(draw, on, args) {
    if (on.canvas.id === "wood-map") note(...args);
    return Reflect.apply(draw, on, args);
  },
});
watch("clearRect", () => window.painted = { pictures: 0, words: {} });
watch("drawImage", () => painted.pictures++);
watch("fillText", (text, x, y) => painted.words[text] = [x, y]);"""
NEXT_FRAME = """new Promise((done) =>
  requestAnimationFrame(() => requestAnimationFrame(() => done(painted))))"""


def crowded_atlas(pages):
    chance = random.Random(5)
    centres = [(chance.uniform(0.2, 0.8), chance.uniform(0.2, 0.8)) for _ in range(24)]
    dots = [
        {
            "field": "build-small",
            "page": page + 1,
            "title": f"Project {page + 1}",
            "spot": [min(1, max(0, chance.gauss(axis, 0.05))) for axis in centres[page % 24]],
            "cluster": page % 24,
            "goals": [],
        }
        for page in range(pages)
    ]
    clusters = [
        {"id": at, "name": f"Grove {at}", "size": pages // 24, "spot": centre}
        for at, centre in enumerate(centres)
    ]
    return {"field": "build-small", "clusters": clusters, "dots": dots, "gaps": []}


def test_filters_and_search_narrow_the_wood_and_a_tree_opens_its_project(reader, page):
    dots = httpx.get(f"{reader.url}/api/atlas").json()["dots"]
    page.add_init_script(WATCH_FRAMES)
    reader.open()
    reader.turn_to("Wood")
    [track] = page.get_by_label("Track", exact=True).select_option(index=1)
    in_track = sum(dot["track"] == track for dot in dots)
    expect(page.locator("#wood-count")).to_contain_text(f"{in_track} of {len(dots)}")
    page.get_by_label("Track", exact=True).select_option("")

    page.get_by_label("Search the Wood").fill("sing a baby to sleep")
    expect(page.locator("#wood-list")).to_contain_text("Lolaby")
    page.route("**/api/search*", lambda route: route.fulfill(json={"matches": [], "on_topic": 0}))
    page.get_by_label("Search the Wood").fill("hygieniste")
    words = page.evaluate(NEXT_FRAME)["words"]
    [(x, y)] = [at for text, at in words.items() if "Hygiéniste" in text]
    canvas = page.locator("#wood-map")
    canvas.click(position={"x": x, "y": y - 22})
    expect(page.locator("#wood-card").get_by_role("link", name="Visit")).to_be_visible()


def test_five_thousand_pages_pan_and_zoom_without_drawing_or_listing_them_all(reader, page):
    page.route("**/api/atlas*", lambda route: route.fulfill(json=crowded_atlas(5_000)))
    page.add_init_script(WATCH_FRAMES)
    reader.open()
    reader.turn_to("Wood")
    expect(page.locator("#wood-count")).to_contain_text("5,000")
    far = page.evaluate(NEXT_FRAME)
    assert 500 < far["pictures"] < 2_500

    page.hover("#wood-map")
    page.mouse.down()
    page.mouse.move(400, 400)
    page.mouse.up()
    assert page.evaluate(NEXT_FRAME)["words"] != far["words"]
    for key in "0++++++++":
        page.press("#wood-map", key)
    assert any(word.startswith("Project") for word in page.evaluate(NEXT_FRAME)["words"])

    reader.press("As a list")
    page.get_by_text("Grove 0").click()
    expect(page.locator("#wood-list li")).to_have_count(100)
    reader.press("Show more")
    expect(page.locator("#wood-list li")).to_have_count(200)


def test_zooming_holds_still_what_is_under_the_pointer(reader, page):
    reader.open()
    before, after = page.evaluate("""async () => {
      const { landOf, toSpot, whole, zoomed } = await import("/static/js/wood/viewport.js");
      const view = whole({ width: 700, height: 500, land: landOf([{ spot: [0.1, 0.9] }]) });
      return [view, zoomed(view, 3, [200, 310])].map((each) => toSpot(each, [200, 310]));
    }""")
    assert [round(axis, 9) for axis in after] == [round(axis, 9) for axis in before]
