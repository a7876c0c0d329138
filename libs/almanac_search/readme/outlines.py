"""Reduces a project's links to what judges need, without the handles that addresses hold."""

import hashlib
import re
from collections.abc import Iterable

from almanac_contracts.packs import RequiredLink
from almanac_contracts.pages import Links
from almanac_search.readme.links import Link

_MOST = 40
_REPOSITORY = re.compile(
    r"(?:^|[/.@])((?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/[\w.-]+/[\w.-]+)"
)
_KEPT_WORDS = """app article blog card code dataset datasets demo it live model models notes out
post posts repo repository report slides social space spaces status trace traces try video
walkthrough watch website write writeup up"""
_KEPT = frozenset(_KEPT_WORDS.split())
_SITE_NAMES = """bsky.app bitbucket.org codeberg.org dev.to devpost.com facebook.com figma.com
github.com github.io gitlab.com google.com hf.co hf.space huggingface.co instagram.com itch.io
kaggle.com linkedin.com loom.com mastodon.social medium.com reddit.com streamable.com substack.com
threads.com threads.net tiktok.com twitch.tv twitter.com vimeo.com x.com youtu.be youtube.com"""
_SITES = frozenset(_SITE_NAMES.split())
_ENDING = re.compile(r"\.(mp4|webm|mov|gif|pdf|gguf|ipynb)$")


def outline_links(links: Iterable[Link]) -> Links:
    real = [link for link in links if not link.is_placeholder]
    found = (_REPOSITORY.search(link.address.lower()) for link in real)
    repositories = (match[1].rstrip(".").removesuffix(".git") for match in found if match)
    digests = (hashlib.sha256(name.encode()).hexdigest()[:16] for name in repositories)
    return Links(
        outlines=tuple(dict.fromkeys(map(_outline, real)))[:_MOST],
        repositories=tuple(dict.fromkeys(digests))[:_MOST],
    )


def outlined(links: Links) -> list[Link]:
    """Returns links that an event's requirements can be held against."""
    return [Link(*outline.split(" ", 1)) for outline in links.outlines]


def can_tell(required: RequiredLink) -> bool:
    """Tells whether outlines keep enough of a link to show that this one is missing."""
    sites = (address.partition("/")[0] for address in required.addresses)
    known = [site.startswith(".") or ".".join(site.split(".")[-2:]) in _SITES for site in sites]
    return any(known) or any(set(label.lower().split()) <= _KEPT for label in required.labels)


def _outline(link: Link) -> str:
    web = re.match(r"(?:https?://|(?=www\.))(?:[^/@]*@)?([\w.-]+)([^?#]*)", link.address.lower())
    host, path = web.groups() if web else ("", link.address.lower())
    # A subdomain of a host such as github.io is a handle, and one's own domain may be a name.
    site = ".".join(host.split(".")[-2:])
    steps = "".join(f"{step}/" for step in path.split("/") if step in _KEPT)
    ending = "".join(f"-.{ending}" for ending in _ENDING.findall(path))
    label = [word for word in re.findall("[a-z]+", link.label.lower()) if word in _KEPT]
    return " ".join([f"{site if site in _SITES else '-'}/{steps}{ending or '-'}", *label])
