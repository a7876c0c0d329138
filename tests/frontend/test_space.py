"""The page on a Space: a disk that does not last, and the Hub's iframe."""

import httpx
from playwright.sync_api import expect

from tests.frontend.reader import BUILT, NEW

HUB, SPACE = "https://huggingface.co", "https://almanac.hf.space"
HUB_PAGE = f"""<script>
onmessage = ({{ data, source, origin, ports }}) => {{
  if (data === "supports-zerogpu-headers") source.postMessage(data, origin);
  if (data === "zerogpu-headers") ports[0].postMessage({{ "X-IP-Token": "the visitor" }});
}};
</script><iframe src="{SPACE}/" width="1300" height="760"></iframe>"""
NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}"""


def lose_conversation(reader):
    httpx.delete(f"{reader.url}/api/sessions/{reader.session_id()}").raise_for_status()


def test_the_browsers_copy_restores_a_lost_conversation_on_reload_and_in_mid_visit(reader, page):
    reader.expect_failed_requests()
    reader.open()
    reader.say(BUILT)
    lose_conversation(reader)
    page.reload()
    expect(page.locator("#leaf")).to_contain_text("Receipt Scanner")
    lose_conversation(reader)
    reader.say(NEW)
    expect(page.locator(".turn")).to_have_count(2)
    expect(page.locator("#board-count")).to_have_text("2")


def test_where_the_disk_lasts_no_copy_is_kept_and_an_expired_conversation_begins_anew(reader, page):
    reader.expect_failed_requests()
    status = httpx.get(f"{reader.url}/api/status").json() | {"durable": True}
    page.route("**/api/status", lambda route: route.fulfill(json=status))
    reader.open()
    reader.say("hello")
    lose_conversation(reader)
    reader.send(NEW)
    expect(page.locator("#toast")).to_contain_text("expired")
    expect(page.locator("#board-count")).to_have_text("1")
    expect(page.locator(".turn")).to_have_count(1)


def test_in_the_hubs_frame_it_needs_no_storage_and_charges_the_gpu_to_the_visitor(reader, page):
    """Both hosts are played by this test, and the Space's requests go on to the real server."""
    turns = []

    def forward(route):
        request = route.request
        headers = request.all_headers() | {"host": SPACE.removeprefix("https://")}
        if request.url.endswith("/agent-turn"):
            turns.append(headers)
        url = request.url.replace(SPACE, reader.url)
        route.fulfill(response=route.fetch(url=url, headers=headers, timeout=0))

    reader.hosts = (HUB, SPACE)
    page.context.add_init_script(NO_STORAGE)
    page.context.route(
        f"{HUB}/**", lambda route: route.fulfill(body=HUB_PAGE, content_type="text/html")
    )
    page.context.route(f"{SPACE}/**", forward)
    page.goto(HUB)
    frame = page.frame_locator("iframe")
    expect(frame.locator("#leaf canvas")).to_be_visible()
    frame.locator("#examples button").first.click()
    expect(frame.locator(".turn-foot")).to_have_count(1)
    assert [headers["x-ip-token"] for headers in turns] == ["the visitor"]

    with page.expect_event("framenavigated"):
        page.frames[1].evaluate("location.reload()")
    expect(frame.locator(".turn-foot")).to_have_count(1)
    assert page.context.cookies() == []
    # Pictures may still be loading as the two hosts go away.
    reader.expect_failed_requests()
    page.context.unroute_all(behavior="ignoreErrors")
