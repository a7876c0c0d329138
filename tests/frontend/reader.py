"""A visitor to the page, as the browser tests drive one."""

import json
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

BUILT = "Scan a photo of my shop receipt and extract the items and prices as JSON"
NEW = "Warn a beekeeper by sound that a hive is about to swarm"
HOSTILE = "<img src=x onerror=alert(1)>"

# Lets a test write the next turns' streams by hand.
_SCRIPTED_TURNS = """() => {
  const real = fetch;
  window.fetch = async (path, options) => {
    if (!path.endsWith("/agent-turn")) return real(path, options);
    return new Response(new ReadableStream({ start(stream) {
      window.stream = stream;
      options.signal.onabort = () => stream.error(options.signal.reason);
    } }));
  };
  window.unscript = () => { window.fetch = real; };
}"""


def assert_usable(page):
    violations = Axe().run(page).response["violations"]
    found = {rule["id"]: [node["target"] for node in rule["nodes"]] for rule in violations}
    assert found == {}
    too_wide = """[...document.querySelectorAll("html, .page")]
        .filter((part) => part.scrollWidth > part.clientWidth + 1).map((part) => part.id)"""
    assert page.evaluate(too_wide) == []


class Reader:
    def __init__(self, page, url):
        self.page = page
        self.url = url
        self.hosts = (url, "blob:", "data:")
        self.complaints = []
        self._failures_expected = False
        page.on("console", self._read_console)
        page.on("pageerror", lambda error: self.complaints.append(error.stack))
        page.on("dialog", self._read_dialog)
        page.on("request", self._read_request)

    def expect_failed_requests(self):
        """Chromium itself logs each failed request as an error."""
        self._failures_expected = True

    def open(self):
        self.page.goto(self.url)
        expect(self.page.locator("#field-plaque")).to_contain_text("pages")
        expect(self.page.locator("#leaf canvas")).to_be_visible()

    def send(self, message):
        self.page.fill("#idea", message)
        self.page.press("#idea", "Enter")

    def say(self, message):
        """Sends a message, and waits until its turn is saved."""
        before = self.page.locator(".turn-foot").count()
        self.send(message)
        expect(self.page.locator(".turn-foot")).to_have_count(before + 1)

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def act(self, name):
        """Presses a button that makes a turn, and waits until the turn is saved."""
        before = self.page.locator(".turn-foot").count()
        self.press(name)
        expect(self.page.locator(".turn-foot")).to_have_count(before + 1)

    def turn_to(self, ribbon):
        self.page.get_by_role("tab", name=ribbon).click()

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return Path(download.value.path())

    def session_id(self):
        return json.loads(self.page.evaluate("localStorage['almanac.v1.session']"))

    def script_turns(self):
        self.page.evaluate(_SCRIPTED_TURNS)

    def stream(self, *events):
        lines = "".join(json.dumps(event) + "\n" for event in events)
        self.page.evaluate("lines => stream.enqueue(new TextEncoder().encode(lines))", lines)

    def _read_console(self, message):
        expected = self._failures_expected and message.text.startswith("Failed to load resource")
        if message.type == "error" and not expected:
            self.complaints.append(f"{message.text} ({message.location['url']})")

    def _read_dialog(self, dialog):
        if dialog.type == "alert":
            self.complaints.append(f"A script ran: {dialog.message}")
        dialog.accept()

    def _read_request(self, request):
        if not request.url.startswith(self.hosts):
            self.complaints.append(f"A request to {request.url}")
