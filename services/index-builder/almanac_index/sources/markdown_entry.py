"""Splits one item of a Markdown list into a title, a link and a description."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode as Node

from almanac_search.readme.personal import impersonal

_ADDRESS = re.compile(r"(https?://[^\s<>()]+)")
_MARKS = " \t\n:|,-\u2013\u2014"
_SEPARATOR = re.compile(r"\s[-|\u2013\u2014]\s|:\s|\n")
# The label of a link or a line that belongs to an entry, and is not its name.
_DETAIL = re.compile(
    r"\W*((live |video )?demo( video)?|video|slides|(source )?code|source|repo(sitory)?|github|link"
    r"|here|(web)?site|url|docs|devpost|team( members)?|members|authors?|by|track|description)?\W*",
    re.IGNORECASE,
)
_BYLINE = re.compile(
    r"^\W*(?:by|from) .*?(?:\s[-|\u2013\u2014]\s|:\s|\)|$)"
    r"|,? \(?by\b[ ,&]*(?:and )?(?:[A-Z][\w'-]*+[ ,&]*+(?:and )?){0,12}\)?\.?$",
    re.MULTILINE,
)


class Span(NamedTuple):
    text: str
    link: str = ""
    is_bold: bool = False


@dataclass(frozen=True)
class Entry:
    title: str
    url: str
    description: str
    # It has a name of its own and a link.
    is_linked: bool
    # It is a line such as "Team: ..." or "Demo: ...".
    is_detail: bool


def read_spans(node: Node) -> list[Span]:
    """Returns the text that a reader sees, without pictures, HTML, and links to people."""
    if node.type in ("text", "code_inline"):
        parts = _ADDRESS.split(node.content)
        spans = [Span("", part) if at % 2 else Span(part) for at, part in enumerate(parts) if part]
        return [span for span in spans if span.text or impersonal(span.link)]
    if node.type in ("softbreak", "hardbreak"):
        return [Span("\n")]
    if node.type == "image":
        return []
    inner = [span for child in node.children for span in read_spans(child)]
    words = "".join(span.text for span in inner)
    if node.type == "link":
        link = str(node.attrs["href"])
        if not impersonal(link):
            return []
        return [Span(words, link if _ADDRESS.match(link) else "")]
    if node.type == "strong" and not any(span.link for span in inner):
        return [Span(words, is_bold=True)]
    return [*inner, Span("\n")] if node.type == "paragraph" else inner


def read_entry(opening: Sequence[Node], further: Sequence[Node]) -> Entry:
    """Reads an entry from the block that names it, and the blocks under that."""
    spans = [span for node in opening for span in read_spans(node)]
    below = [span for node in further for span in read_spans(node)]
    at = next((n for n, span in enumerate(spans) if _is_name(span, spans[:n])), None)
    if at is None:
        written = impersonal(_words(spans)).strip(_MARKS)
        bracketed = re.match(r"\[(.{2,}?)\](?![^\[]*\])(.*)", written, re.DOTALL)
        title, *rest = bracketed.groups() if bracketed else _SEPARATOR.split(written, maxsplit=1)
        title, after = _BYLINE.sub("", title), "".join(rest)
    else:
        title, after = spans[at].text, _words(spans[at + 1 :])
    links = [span.link for span in (*spans[at or 0 :], *below) if span.link]
    lines = impersonal(f"{_BYLINE.sub('', after)}\n{_words(below)}").splitlines()
    said = [re.sub(r"[(\[][\s,|]*[)\]]", "", line).strip(_MARKS) for line in lines]
    is_detail = _DETAIL.fullmatch(title) is not None
    return Entry(
        title=title.strip(_MARKS),
        url=next(iter(links), ""),
        description="\n".join(line for line in said if not _DETAIL.fullmatch(line)),
        is_linked=not is_detail and any(span.link for span in spans),
        is_detail=is_detail,
    )


def _is_name(span: Span, before: Sequence[Span]) -> bool:
    """A link or bold words name an entry where at most a rank or a maker stands before them."""
    lead = impersonal(_words(before)).strip()
    is_first = not re.search(r"\w", lead) or (len(lead.split()) < 4 and lead[-1] in _MARKS)
    return bool(span.link or span.is_bold) and is_first and not _DETAIL.fullmatch(span.text)


def _words(spans: Sequence[Span]) -> str:
    return "".join(span.text for span in spans if not (span.link and _DETAIL.fullmatch(span.text)))
