"""The `lookup_price` tool: the one item of the catalogue that some words mean, or a Pause."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from app_kit.models import Brain, Embedder, choose, prompt, quoted, similarity
from quillwright.job import Item, Pause
from quillwright.words import sizes_of, terms_of

_SAME = (
    "Decide whether a tradesperson's words and an entry in their price list name the same thing. "
    "Answer Yes or No."
)
_SAME_FROM = 0.8
_EMBEDDED, _READ, _OFFERED = 40, 3, 6


def key_of(words: str) -> str:
    return " ".join(sorted(terms_of(words)))


@dataclass(frozen=True)
class PriceList:
    items: Sequence[Item]
    learned: Mapping[str, str]
    brain: Brain
    embedder: Embedder

    async def look_up(self, words: str) -> Item | Pause:
        wanted = terms_of(self.learned.get(key_of(words), words))
        exact = [i for i in self.items if wanted in (terms_of(i.description), terms_of(i.code))]
        holding = exact or [i for i in self.items if wanted <= terms_of(i.description)]
        if len(holding) > 1:
            return _ambiguous(words, holding)
        if exact or (holding and _head_of(holding[0]) <= wanted):
            return holding[0]
        closest = holding or await self._closest(words)
        fitting = (item for item in closest[:_READ] if _may_be_its_size(words, item))
        for item in fitting:
            if await self._is_same(words, item):
                others = self._like(item, words)
                return _ambiguous(words, others) if len(others) > 1 else item
        question = f"“{words}” is not in your prices. What should it be?"
        return Pause(kind="unknown", question=question, candidates=closest[:_READ])

    async def _closest(self, words: str) -> list[Item]:
        by_spelling = sorted(
            self.items, key=lambda i: -fuzz.token_set_ratio(words.lower(), i.description.lower())
        )
        some = by_spelling[:_EMBEDDED]
        asked, *vectors = await self.embedder.embed([words, *(item.description for item in some)])
        ranked = sorted(
            zip(vectors, some, strict=True), key=lambda pair: -similarity(asked, pair[0])
        )
        return [item for _, item in ranked]

    async def _is_same(self, words: str, item: Item) -> bool:
        asked = f"Their words: {quoted(words)}\nThe entry: {quoted(item.description)}"
        return (await choose(self.brain, prompt(_SAME, (), asked), ["Yes", "No"]))[
            "Yes"
        ] >= _SAME_FROM

    def _like(self, item: Item, words: str) -> list[Item]:
        """Returns the items that the words do not tell from this one, with it among them."""
        own, said = terms_of(item.description), terms_of(words)
        telling = (own & said) or (own - sizes_of(item.description))
        return [other for other in self.items if telling <= terms_of(other.description)]


def _head_of(item: Item) -> set[str]:
    """Returns the word for what it is. A door hinge is a hinge, and a tap washer is no tap."""
    name = re.split(r"[,(]| - ", item.description)[0]
    return terms_of(" ".join([word for word in name.split() if word.isalpha()][-1:]) or name)


def _may_be_its_size(words: str, item: Item) -> bool:
    return sizes_of(words) <= sizes_of(item.description) or not sizes_of(item.description)


def _ambiguous(words: str, items: list[Item]) -> Pause:
    return Pause(kind="ambiguous", question=f"Which “{words}” was it?", candidates=items[:_OFFERED])
