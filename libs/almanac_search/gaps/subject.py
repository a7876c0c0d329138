"""What a builder cares about: the subject of their idea, and whom it is for."""

from dataclasses import dataclass
from itertools import dropwhile

from wordfreq import zipf_frequency

from almanac_contracts.models import Embedder, Vectors
from almanac_search.atlas.phrases import in_general, is_container, is_person, noun_phrases

_MOST_PHRASES = 8
_MOST_WORDS = 3
# What follows these is a format or a technology: "slips into JSON" is about slips.
_BEFORE_MEANS = {"as", "into", "using", "via"}
_BEFORE_AUDIENCE = {"", "for", "help", "helps", "helping", "let", "lets", "where", "teaches"}


@dataclass(frozen=True)
class Concern:
    subject: str
    vector: Vectors
    audience: str | None


def find_concern(idea: str, vector: Vectors, embedder: Embedder) -> Concern | None:
    """The subject is the noun phrase that means most nearly what the whole idea means."""
    subjects: list[str] = []
    audiences: list[str] = []
    for phrase in noun_phrases(idea.lower() if idea.isupper() or idea.istitle() else idea):
        # "AI recipe generator" is about recipes.
        words = list(dropwhile(is_container, phrase.words))
        words = list(dropwhile(is_container, words[::-1]))[:_MOST_WORDS][::-1]
        if not any(zipf_frequency(word, "en") for word in words):
            continue
        text = " ".join([*words[:-1], in_general(words[-1])])
        if idea.startswith(words[0]) and words[0].istitle():
            text = text[0].lower() + text[1:]
        if subjects and phrase.after in _BEFORE_MEANS:
            continue
        is_audience = phrase.after in _BEFORE_AUDIENCE and is_person(phrase.words[-1])
        (audiences if is_audience else subjects).append(text)
    choices = list(dict.fromkeys(subjects or audiences))[:_MOST_PHRASES]
    if not choices:
        return None
    vectors = embedder.embed(choices, "query")
    best = int((vectors @ vector).argmax())
    return Concern(choices[best], vectors[best], audiences[0] if subjects and audiences else None)
