"""Keyboards, screen readers and small screens."""

import pytest
from playwright.sync_api import expect

from tests.frontend.reader import BUILT, NEW, assert_usable

COUNT_SOUNDS = """window.sounds = 0;
AudioNode.prototype.connect = new Proxy(AudioNode.prototype.connect, {
  apply(...call) { sounds++; return Reflect.apply(...call); },
});"""


@pytest.mark.parametrize("size", [(1366, 800), (360, 740)], ids=["desktop", "phone"])
def test_axe_finds_nothing_and_nothing_runs_off_the_side(reader, page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    reader.open()
    assert_usable(page)
    reader.say(NEW)
    reader.say(BUILT)
    page.locator("#leaf .folio").first.click()
    assert_usable(page)
    page.keyboard.press("Escape")
    reader.act("Draft a plan")
    assert_usable(page)
    for ribbon in ("Wood", "Board", "You", "Review", "Keep"):
        reader.turn_to(ribbon)
        assert_usable(page)


def test_the_keyboard_alone_reaches_a_citation_its_link_and_the_wood(reader, page):
    def tab_to(target):
        for _ in range(30):
            if target.evaluate("node => node === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reached {target}")

    reader.open()
    tab_to(page.locator("#idea"))
    page.keyboard.type(BUILT + "\n")
    expect(page.locator(".turn-foot")).to_have_count(1)
    expect(page.locator("#crier")).to_contain_text("Receipt Scanner")
    tab_to(page.locator("#leaf .folio").first)
    page.keyboard.press("Tab")
    expect(page.locator(".cited:popover-open a")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".cited:popover-open")).to_have_count(0)

    tab_to(page.get_by_role("tab", name="Ink"))
    page.keyboard.press("ArrowRight")
    tab_to(page.locator("#wood-as-list"))
    page.keyboard.press("Enter")
    tab_to(page.locator("#wood-list .title").first)
    page.keyboard.press("Enter")
    expect(page.locator("#wood-card")).to_be_focused()
    expect(page.locator("#wood-card")).to_contain_text("Receipt Scanner")


def test_there_is_no_sound_until_it_is_chosen(reader, page):
    page.add_init_script(COUNT_SOUNDS)
    reader.open()
    reader.script_turns()
    reader.send(NEW)
    assert page.evaluate("sounds") == 0
    reader.press("Sound")
    assert page.evaluate("sounds") > 0
