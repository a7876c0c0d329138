"""Each app in Chromium: its main job on real small models, and its whole page on scripted ones.

Speech and hearing are real in both. What so small a brain writes is not judged here.
"""

import json
import os
import re
import sys
from base64 import b64decode
from contextlib import ExitStack
from io import BytesIO

import pypdfium2 as pdfium
import pytest
from playwright.sync_api import expect

import ai_prof.app
import fabella.app
import first_contact.app
import quillwright.app
from ai_prof.evaluation import DECKS
from ai_prof.preparation import Roles as ProfRoles
from tests.frontend.reader import HOSTILE, assert_usable
from tests.support import app_models, installs, offline, processes
from tests.support.pictures import circle

PHONE = {"width": 360, "height": 740}


@pytest.fixture
def visit(serving, reader, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("OPENAI_BASE_URL", f"{serving.url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", re.search(r"#key=(\S+)", serving.output())[1])
    with ExitStack() as running:

        def open_page(app):
            url = running.enter_context(processes.serving(app))
            reader.hosts += (url,)
            reader.page.goto(url)

        yield open_page
        reader.page.goto("about:blank")


def begin_a_talk(reader):
    reader.page.set_viewport_size(PHONE)
    reader.page.locator("#situation").fill("Our dog died today.")
    reader.page.get_by_label("Age").fill("5")
    reader.page.get_by_label("Name").fill(HOSTILE)
    assert_usable(reader.page)
    reader.press("Find the words")
    expect(reader.page.locator(".script")).to_be_visible()


def test_fabella_on_real_models(visit, reader, page):
    visit(fabella.app.create_app())
    begin_a_talk(reader)
    expect(page.locator(".script")).to_contain_text(re.compile("Passed \\d|own words|emergency"))


def test_fabellas_page(visit, reader, page):
    visit(fabella.app.create_app(app_models.fabella_on(app_models.fabella_model())))
    expect(page.locator('a[href="tel:999"]').first).to_be_visible()
    begin_a_talk(reader)
    expect(page.locator('a[href="tel:999"]').first).to_be_visible()
    assert_usable(page)
    with page.expect_response("**/api/speech") as speech:
        reader.press("Read aloud")
    assert speech.value.ok
    page.get_by_label("Did they ask").fill("She asked where he is now.")
    reader.press("Help me answer")
    expect(page.locator(".script")).to_have_count(2)
    page.reload()
    expect(page.locator(".script").first).to_contain_text(HOSTILE)
    reader.press("New version")
    expect(page.get_by_text("Earlier version 1")).to_be_visible()
    reader.press("History")
    assert len(json.loads(reader.download("Download my history").read_text())["talks"]) == 1
    assert_usable(page)
    reader.press("Delete everything")
    expect(page.locator("#talks")).to_contain_text("Nothing yet")


def tell_oo(page, words):
    page.get_by_label("What you say").fill(words)
    page.keyboard.press("Enter")
    expect(page.locator("#latest")).to_contain_text(f"You: {words}")


def test_first_contact_on_real_models(visit, page):
    visit(first_contact.app.create_app())
    expect(page.locator("#title")).to_have_text("First words")
    tell_oo(page, "Put the blue stone in the basket.")
    expect(page.locator("#latest .speech")).to_contain_text("Oo: ")


def test_first_contact_is_won_by_keyboard_on_a_phone(visit, reader, page):
    page.set_viewport_size(PHONE)
    visit(first_contact.app.create_app(app_models.alien_on()))
    for number, words in enumerate(app_models.ARC, 1):
        expect(page.locator("#step")).to_contain_text(f"Challenge {number}")
        assert_usable(page)
        tell_oo(page, words)
        for name in ["Yes, learn it"] * ("means" in words) + ["Go on"] * (number < 5):
            expect(page.get_by_role("button", name=name)).to_be_focused()
            page.keyboard.press("Enter")
    page.reload()
    assert "5 of 5 challenges" in reader.download("Keep the record").read_text()
    forget = page.get_by_role("button", name="Forget")
    forget.first.dblclick(delay=150)
    page.get_by_role("button", name="Undo").click()
    expect(forget).to_have_count(2)
    assert_usable(page)


def test_quillwright_on_real_models(visit, reader, page):
    visit(quillwright.app.create_app())
    page.get_by_label("Parts used").fill("Two hours.")
    reader.press("Make the Estimate")
    expect(page.locator("#trace")).to_contain_text("lookup_price")
    expect(page.locator("#lines").get_by_label("Description").last).to_have_value("Labour")


def test_quillwrights_private_mode_needs_no_network(visit, tmp_path):
    (tmp_path / "prices.csv").write_text("Item,Unit,Price\nLabour,hour,50\n")
    command = ["estimate", "--note", "Two hours.", "--catalog", tmp_path / "prices.csv", "--json"]
    program = [sys.executable, "-c", "from quillwright.cli import main; main()", *command]
    with offline.no_outbound_connections(tmp_path) as env:
        found = json.loads(installs.run(*program, env=os.environ | env))
    assert found["lines"] or found["pauses"]


@pytest.mark.parametrize("size", [{"width": 1366, "height": 800}, PHONE], ids=["desktop", "phone"])
def test_quillwrights_workspace(visit, reader, page, size):
    page.set_viewport_size(size)
    visit(quillwright.app.create_app(lambda mode: app_models.trade_roles()))
    page.get_by_label("Parts used").fill("Two sockets, three hours.")
    page.locator("#customer").fill(HOSTILE)
    photo = {
        "name": "wall.png",
        "mimeType": "image/png",
        "buffer": b64decode(circle("green").partition(",")[2]),
    }
    page.locator("#photo-files").set_input_files(photo)
    assert_usable(page)
    reader.press("Make the Estimate")
    expect(page.locator("#trace")).to_contain_text("rusty")
    assert_usable(page)
    reader.press("Double socket, 6.90")
    page.get_by_label("Tell Quillwright").fill("make labour four hours")
    reader.press("Change it")
    expect(page.locator("#totals")).to_contain_text("233.80")
    page.get_by_label("Tell Quillwright").fill("10% off")
    reader.press("Change it")
    expect(page.locator("#thread")).to_contain_text("233.80 → 210.42")
    assert_usable(page)
    reader.press("Undo")
    page.locator("#lines").get_by_label("Quantity").first.fill("3")
    page.keyboard.press("Tab")
    expect(page.locator("#totals")).to_contain_text("240.70")
    for screen in ("Prices", "Profile", "Estimates"):
        page.locator("nav").get_by_text(screen).click()
        expect(page.get_by_role("heading", name=screen)).to_be_visible()
        assert_usable(page)
    page.get_by_role("link", name=HOSTILE).click()
    (sheet,) = pdfium.PdfDocument(reader.download("Estimate PDF").read_bytes())
    assert "240.70" in sheet.get_textpage().get_text_bounded()


def test_a_price_list_is_previewed_and_a_second_browser_is_paired(visit, reader, page):
    page.set_viewport_size(PHONE)
    visit(quillwright.app.create_app(lambda mode: app_models.trade_roles()))
    page.locator("nav").get_by_text("Prices").click()
    prices = b"Item,Trade price,List price\nGarden tap,12,24\n"
    page.locator("#price-file").set_input_files(
        {"name": "prices.csv", "mimeType": "text/csv", "buffer": prices}
    )
    page.get_by_label("What you charge").select_option("List price")
    expect(page.locator("#preview table")).to_contain_text("24")
    assert_usable(page)
    reader.press("Replace my prices")
    expect(page.locator("#items").get_by_label("Price").first).to_have_value("24")
    reader.press("Devices")
    reader.press("Pair another device")
    link = page.get_by_label("Scan it").input_value()
    assert_usable(page)
    page.evaluate("localStorage.clear()")
    page.goto("about:blank")
    page.goto(link)
    with page.expect_navigation():
        reader.press("Pair this device")
    page.locator("nav").get_by_text("Prices").click()
    expect(page.locator("#items").get_by_label("Price").first).to_have_value("24")


def open_a_deck(page, *slides):
    deck, file = pdfium.PdfDocument.new(), BytesIO()
    deck.import_pages(pdfium.PdfDocument(DECKS / "circuits.pdf"), slides)
    deck.save(file)
    pdf = {"name": "circuits.pdf", "mimeType": "application/pdf", "buffer": file.getvalue()}
    page.locator("#pdf").set_input_files(pdf)
    expect(page.locator("#slide")).to_have_attribute("alt", re.compile("Slide 1"))


def test_the_prof_on_real_models(visit, reader, page):
    visit(ai_prof.app.create_app())
    open_a_deck(page, 1)
    reader.press("Play")
    expect(page.locator("#caption")).to_contain_text("V = IR")


def test_the_profs_room_with_a_student_who_speaks_over_the_lecture(visit, reader, page):
    visit(ai_prof.app.create_app(ProfRoles(*[app_models.prof_model()] * 4)))
    assert_usable(page)
    open_a_deck(page, 1, 5)
    reader.press("Play")
    expect(page.locator("#board img")).to_be_visible()
    reader.press("Hands-free")
    expect(page.locator("#exchanges")).to_contain_text(re.compile("history", re.I))
    expect(page.locator("#caption")).to_contain_text("30 milliamps")
    reader.press("Hands-free")
    reader.press("Quiz me")
    expect(page.locator("#quiz")).to_contain_text("Question 1 of 2")
    page.set_viewport_size(PHONE)
    assert_usable(page)
    assert reader.download("Download notes").read_bytes().startswith(b"%PDF")
    is_echo = "([heard, said]) => import('/listening.js').then((it) => it.isEcho(heard, said))"
    heard = ("a narrow hose lets less", "why does a hose matter here")
    assert [
        page.evaluate(is_echo, [each, "A narrow hose lets less through."]) for each in heard
    ] == [True, False]
