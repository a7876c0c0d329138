"""Keeps a builder's or a crawled page's text as text inside Markdown."""

import re
from urllib.parse import quote

from almanac_contracts.pages import PageRef

_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~$]|^[-+=]|(?<=\d)[.)](?= )|:(?=//)")


def escape(text: str) -> str:
    """Returns the text as one line in which nothing is markup."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def link(page: PageRef, field: str) -> str:
    """Returns a citation in `field`: the title, linked if it has an address, and the page."""
    title = escape(page.title)
    if page.url:
        title = f"[{title}]({quote(page.url, safe=':/?#@!$&+,;=%')})"
    return f"{title} ({escape(page.named_in(field))})"
