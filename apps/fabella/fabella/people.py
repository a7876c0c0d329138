"""Names the people in a note from the child's side, as far as that is certain.

Asked whom each "she" meant, granite was wrong or unsure for one in three.
"""

import re

from app_kit.sentences import sentences
from fabella.likeness import Likenesses

_KIN = {
    "father|dad": "grandfather",
    "mother|mum|mom": "grandmother",
    "brother": "uncle",
    "sister": "aunt",
}
_THE_CHILD = re.compile(
    r"\b((my|our) (little )?(son|daughter|boy|girl|kids?|child|children|toddler|"
    r"\w+[ -]year[ -]old( son| daughter)?)|the kids|s?he(?= (\w+ )?(ask|wonder|wants to know)))\b",
    re.IGNORECASE,
)
_PRONOUN = re.compile(r"\b(?:s?he(['’]?s)?|him|his|her)\b", re.IGNORECASE)
_ENDS_A_PHRASE = re.compile(
    r"\W*$|[.,?!]| (about|that|to|by|the|an?|when|why|and|in|on|at|for|with|we|I|it|this|s?he)\b"
)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_NO_NAME = re.compile(r"(in|on|at|to) $")


def _named(pronoun: re.Match[str], after: str) -> str:
    word = pronoun[0].lower()
    owns = word == "his" or (word == "her" and not _ENDS_A_PHRASE.match(after))
    return "the child's" if owns or pronoun[1] else "the child"


async def _could_be_meant(before: str, likenesses: Likenesses) -> bool:
    names = (n for n in _NAME.finditer(before) if not _NO_NAME.search(before[: n.start()]))
    words = re.findall(r"[^\W\d_]{3,}", before.replace("the child", ""))
    return any(names) or await likenesses.has_a_creature(words)


async def from_the_childs_side(note: str, earlier: str, likenesses: Likenesses) -> str:
    """Told of "my father", a small model says "your dad", and it calls the child "she"."""
    for own, childs in _KIN.items():
        note = re.sub(rf"\bmy ({own})(-in-law)?\b", f"the child's {childs}", note, flags=re.I)
    note = _THE_CHILD.sub("the child", note)
    # A pronoun is the child's until somebody else has been mentioned.
    while found := _PRONOUN.search(note):
        before, after = note[: found.start()], note[found.end() :]
        if re.match(r" (has |is )?(die|dead|dying)", after):
            break
        if await _could_be_meant(f"{earlier} {before}", likenesses):
            break
        note = before + _named(found, after) + after
    return note


def as_it_stands(note: str) -> str:
    """Returns a note's first sentence, if it can be said to the child with no change of verb."""
    first = sentences(note)[0].replace("the child's", "your")
    if _PRONOUN.search(first) or re.search(r"\?|^(how|what|should|can)\b", first, re.IGNORECASE):
        return ""
    return f"{first[0].upper()}{first[1:].rstrip('.!')}."
