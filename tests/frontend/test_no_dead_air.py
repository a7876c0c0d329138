"""Each way in which a turn can go wrong shows on the page, and the typed idea survives it."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.frontend.reader import NEW


def test_ink_shows_at_once_then_the_watchdog_speaks_and_stop_gives_the_idea_back(reader, page):
    page.clock.install()
    reader.open()
    reader.script_turns()
    reader.send(NEW)
    turn = page.locator(".turn")
    expect(turn).to_contain_text(NEW)
    page.clock.fast_forward(5_000)
    expect(turn).to_contain_text("choosing its words")
    page.clock.fast_forward(20_000)
    expect(turn).to_contain_text("longer than it should")
    reader.press("Stop")
    expect(turn).to_contain_text("Stopped")
    expect(page.locator("#idea")).to_have_value(NEW)


def test_real_pages_riffle_past_unless_motion_is_reduced(reader, page):
    reader.open()
    reader.script_turns()
    reader.send(NEW)
    expect(page.locator("#stop")).to_be_visible()
    assert page.evaluate("document.getAnimations().length") == 0

    page.emulate_media(reduced_motion="no-preference")
    reader.send(NEW)
    dots = httpx.get(f"{reader.url}/api/atlas").json()["dots"]
    assert page.locator("#riffle strong").first.text_content() in {dot["title"] for dot in dots}


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        ("stream.close()", "ink ran out"),
        ("stream.error(new TypeError('network'))", "ink ran out"),
        (
            """stream.enqueue(new TextEncoder().encode(
            '{"type":"error","code":"unavailable","message":"The store is away."}\\n'))""",
            "The store is away.",
        ),
    ],
    ids=["closed", "broken", "error event"],
)
def test_a_stream_that_ends_without_done_says_so_and_can_be_tried_again(reader, page, ending, said):
    reader.open()
    reader.script_turns()
    reader.send(NEW)
    reader.stream({"type": "token", "text": "Half a re"}, {"type": "notice", "text": "No GPU."})
    expect(page.locator(".reply")).to_have_text("Half a re")
    expect(page.locator(".notice")).to_have_text("No GPU.")
    page.evaluate(ending)
    expect(page.locator(".trouble")).to_contain_text(said)
    expect(page.locator("#idea")).to_have_value(NEW)

    page.evaluate("unscript()")
    reader.act("Try again")
    expect(page.locator(".turn")).to_have_count(1)
    expect(page.locator("#idea")).to_have_value("")


def test_a_reload_in_mid_turn_gives_the_idea_back(reader, page):
    reader.open()
    reader.script_turns()
    reader.send(NEW)
    expect(page.locator("#idea")).to_have_value("")
    page.reload()
    expect(page.locator("#idea")).to_have_value(NEW)


def test_a_busy_server_says_how_long_to_wait(reader, page):
    reader.expect_failed_requests()
    reader.open()
    busy = {"error": {"code": "busy", "message": "The room is full."}}
    page.route(
        "**/api/agent-turn",
        lambda route: route.fulfill(status=429, json=busy, headers={"Retry-After": "7"}),
    )
    reader.send(NEW)
    expect(page.locator(".trouble")).to_contain_text("The room is full. Give it 7 seconds.")
    expect(page.locator("#idea")).to_have_value(NEW)


def test_a_server_that_is_gone_is_shown_as_gone_until_it_is_back(reader, page):
    reader.expect_failed_requests()
    reader.open()
    page.route("**/api/**", lambda route: route.abort())
    reader.send(NEW)
    expect(page.locator("#status-note")).to_contain_text("out of reach")
    expect(page.locator("#idea")).to_have_value(NEW)
    page.unroute("**/api/**")
    expect(page.locator("#status-note")).to_be_empty()


def test_models_that_are_loading_or_down_are_named_until_they_are_ready(reader, page):
    status = httpx.get(f"{reader.url}/api/status").json()
    embed, brain = status["models"]["embed"], status["models"]["brain"]
    embed["state"] = brain["state"] = "loading"
    page.route("**/api/status", lambda route: route.fulfill(json=status))
    reader.open()
    expect(page.locator("#status-note")).to_contain_text("still reading the field")
    embed["state"] = "ready"
    expect(page.locator("#status-note")).to_contain_text("Verdicts work")
    brain["state"] = "down"
    expect(page.locator("#status-note")).to_contain_text("lost her voice")


def test_an_idea_over_the_limit_stays_in_the_box_whole(reader, page):
    reader.open()
    reader.send("x" * 4_003)
    expect(page.locator("#too-long")).to_have_text("3 characters too long")
    expect(page.locator("#idea")).to_have_value("x" * 4_003)
    expect(page.locator(".turn")).to_have_count(0)
