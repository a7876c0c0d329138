"""Finds what a text is about: its noun phrases, by word lists and position alone."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from wordfreq import zipf_frequency

_TOKEN = re.compile(r"[^\W_]+(?:['\u2019.-][^\W_]+)*|[^\w\s]|\n")


@dataclass(frozen=True)
class Phrase:
    words: tuple[str, ...]
    # The word before it, determiners and padding aside, in lower case.
    after: str

    @property
    def text(self) -> str:
        return " ".join(self.words)


@cache
def _lists() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(files(__package__).joinpath("wordlists.toml").read_text("utf-8"))
    return {name: frozenset(words.split()) for name, words in lists.items()}


def _listed(word: str, name: str, endings: tuple[str, ...] = ("s", "es", "ed", "ing")) -> bool:
    """Whether `word` is on a list, as it stands or with one of `endings`."""
    forms = {word}
    for ending in endings:
        if word.endswith(ending):
            root = word.removesuffix(ending)
            forms |= {root, root[:-1] + "y" if root.endswith("i") else root}
            if ending in ("ed", "ing"):
                forms |= {root + "e", root[:-1] if root[-1:] == root[-2:-1] else root}
    return not forms.isdisjoint(_lists()[name])


def is_container(word: str) -> bool:
    """A word such as "app" or "generator", which says what a project is but not its subject."""
    return _listed(word.lower(), "containers", ("s", "es"))


def _is_verb(before: str, word: str, following: str) -> bool:
    lists = _lists()
    if before in lists["before_verbs"] - {"that"} or following in lists["determiners"]:
        return True
    if before == "that" and word.endswith("s"):
        return True
    if word.endswith("ed") and len(word) > 5:
        return True
    if _listed(word, "verbs"):
        # "Reading" and "writing" are subjects unless they take an object.
        return not word.endswith("ing") or following.isalpha() or before in lists["small_words"]
    opens_clause = not before.isalpha() or before in lists["before_likely_verbs"]
    return opens_clause and _listed(word, "nouns_or_verbs", ("s", "es"))


def noun_phrases(text: str) -> list[Phrase]:
    lists = _lists()
    skipped = lists["determiners"] | lists["padding"]
    breaks = lists["small_words"] | lists["before_verbs"]
    tokens = _TOKEN.findall(text)
    lowered = ["", *(token.lower() for token in tokens), ""]
    phrases: list[Phrase] = []
    run: list[str] = []
    after = ""
    for token, before, word, following in zip(
        tokens, lowered, lowered[1:], lowered[2:], strict=False
    ):
        is_padding = word in skipped or word.endswith(("ally", "tly", "ely", "ily", "sly", "kly"))
        is_padding = is_padding and word != "family"
        if (
            word[0].isalpha()
            and len(word) > 1
            and not re.search(r"['\u2019]", word)
            and not (is_padding or word in breaks or _is_verb(before, word, following))
        ):
            run.append(token)
            continue
        if run:
            phrases.append(Phrase(tuple(run), after))
            run = []
        if not is_padding:
            after = word
    return [*phrases, Phrase(tuple(run), after)] if run else phrases


def in_general(noun: str) -> str:
    """The form that names a subject: "receipts" for "receipt", but "homework" as it is."""
    word = noun.lower()
    if word.endswith(("s", "ing")) or noun[1:] != word[1:]:
        return noun
    if re.search(r"[^aeiou]y$", word):
        plural = noun[:-1] + "ies"
    else:
        plural = noun + ("es" if word.endswith(("x", "ch", "sh")) else "s")
    # Count nouns have a plural at least a seventh as common as the singular; mass nouns don't.
    usual = zipf_frequency(plural, "en") >= max(zipf_frequency(word, "en") - 0.85, 1)
    return plural if usual else noun
