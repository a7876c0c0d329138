"""Finds a README's links."""

import re
from dataclasses import dataclass

from almanac_contracts.packs import RequiredLink
from almanac_search.readme.blocks import readable
from almanac_search.readme.card import Card

_MAX_LINKS = 500
# More words than this are prose that happens to hold a link, not its label.
_LABEL_WORDS = 14
_ADDRESS = re.compile(
    r"""\]\(\s*<?([^\s()<>]{0,500})|(?:href|src)=["']([^"'\s]{0,500})"""
    r"""|((?:https?://|www\.)[^\s<>()"'|\]]{1,500})"""
)
_PICTURE = re.compile(r"shields\.io|\.(png|jpe?g|svg|webp)(\?|$)", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"^#?$|example\.(com|org)|\.\.\.$|…|[\[{]|^(link|url)$"
    r"|(?<![a-z0-9])(todo|tbd|x{3,}|insert|placeholder|coming.soon|(video|post).(id|url|link)"
    r"|your.?(video|post|link|url|handle|username|id)|(link|url).here)(?![a-z0-9])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Link:
    address: str
    # The words beside it, or above it if it stands alone.
    label: str = ""

    @property
    def is_placeholder(self) -> bool:
        return _PLACEHOLDER.search(self.address) is not None

    def leads_to(self, required: RequiredLink) -> bool:
        return any(_fits(self.address.lower(), pattern.lower()) for pattern in required.addresses)


def links_in(card: Card) -> list[Link]:
    """Returns a README's links, with those that the Hub makes of its models and data sets."""
    hub = "https://huggingface.co"
    links = [Link(f"{hub}/{model}") for model in card.lists.get("models", ())]
    links += [Link(f"{hub}/datasets/{name}") for name in card.lists.get("datasets", ())]
    return [*links, *links_in_text(card.body)][:_MAX_LINKS]


def links_in_text(markdown: str) -> list[Link]:
    links: list[Link] = []
    above = ""
    for line in readable(markdown).splitlines():
        words = re.findall(r"[^\W_]+", _ADDRESS.sub(" ", line))
        label = " ".join(words) if len(words) <= _LABEL_WORDS else ""
        addresses = ["".join(groups) for groups in _ADDRESS.findall(line)]
        beside = (
            f"{above} {label}" if len(words) < 4 and ":" not in line.split("http")[0] else label
        )
        links += [Link(address, beside) for address in addresses if not _PICTURE.search(address)]
        if words or addresses:
            above = label if line.startswith("#") or line.rstrip("* ").endswith(":") else ""
    return links[:_MAX_LINKS]


def _fits(address: str, pattern: str) -> bool:
    """A pattern is a file ending, a site, or a site and a step of the path: `x.com/status`."""
    place = re.sub(r"^https?://", "", address)
    if pattern.startswith("."):
        return place.partition("?")[0].endswith(pattern)
    site, _, step = pattern.partition("/")
    host, _, path = place.partition("/")
    return f".{host}".endswith(f".{site}") and (f"/{step}/" in f"/{path}" if step else bool(path))
