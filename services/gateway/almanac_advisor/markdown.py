"""Keeps a builder's or a crawled page's text as text inside Markdown."""

import re
from urllib.parse import quote

from almanac_contracts.pages import PageRef

_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~$]|^[-+=]|(?<=\d)[.)](?= )|:(?=//)")


def escape(text: str) -> str:
    """One line, in which nothing is markup."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def link(page: PageRef) -> str:
    """A citation: the title, linked if the page has an address, and the page number."""
    title = escape(page.title)
    if page.url:
        title = f"[{title}]({quote(page.url, safe=':/?#@!$&+,;=%')})"
    return f"{title} (page {page.page})"
