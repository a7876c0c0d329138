"""Splits Markdown or HTML into the blocks of text that a reader sees."""

import re
from dataclasses import dataclass
from html.parser import HTMLParser

from markdown_it import MarkdownIt

from almanac_search.readme.values import printable

# What a project does is said long before this point, and parsing time stays bounded.
_MAX_MARKUP_CHARS = 50_000

_UNSEEN = {"pre", "script", "style", "svg", "template", "noscript"}
_INLINE = {
    *("a", "abbr", "b", "big", "br", "code", "del", "em", "font", "i", "img", "kbd", "mark"),
    *("s", "small", "span", "strong", "sub", "sup", "td", "th", "u"),
}
_BARE_ADDRESS = re.compile(r"https?://[^\s<>)\]]+")


@dataclass
class Block:
    # The element that it stands in: "h2", "p", "li", "tr" and so on.
    tag: str
    text: str = ""
    # The part of the text that is not a link's label.
    unlinked: str = ""
    has_link: bool = False

    @property
    def level(self) -> int | None:
        """A heading's depth."""
        return int(self.tag[1]) if re.fullmatch("h[1-6]", self.tag) else None


def readable(markdown: str) -> str:
    """Returns a text's start, without comments and embedded pictures, which can outweigh it."""
    unseen = r"<!--.*?(?:-->|\Z)|data:[\w/+.-]{1,40};base64,[\w+/=]+"
    return printable(re.sub(unseen, "", markdown, flags=re.DOTALL)[:_MAX_MARKUP_CHARS])


def markdown_blocks(markdown: str) -> list[Block]:
    renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return html_blocks(renderer.render(readable(markdown)))


def html_blocks(html: str) -> list[Block]:
    """Returns a page's blocks, without code, comments, pictures and bare addresses."""
    reader = _BlockReader()
    reader.feed(html)
    reader.close()
    for block in reader.blocks:
        block.has_link |= block.text != block.unlinked or bool(_BARE_ADDRESS.search(block.text))
        block.text = " ".join(_BARE_ADDRESS.sub("", block.text).split())
        block.unlinked = " ".join(_BARE_ADDRESS.sub("", block.unlinked).split())
    return [block for block in reader.blocks if block.text]


class _BlockReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks = [Block("p")]
        self._unseen: str | None = None
        self._in_link = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._unseen or tag in _UNSEEN:
            self._unseen = self._unseen or tag
            return
        if tag not in _INLINE:
            self.blocks.append(Block(tag))
        elif tag in ("br", "td", "th"):
            self.handle_data(" ")
        self._in_link |= tag == "a"

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = None
        elif tag == "a":
            self._in_link = False
        elif tag not in _INLINE:
            self.blocks.append(Block("p"))

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.blocks[-1].text += data
            self.blocks[-1].unlinked += "" if self._in_link else data
