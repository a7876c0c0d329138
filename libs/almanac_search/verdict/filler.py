"""Text that fills a page and says nothing: placeholders, and what a template came with."""

import re

from almanac_search.verdict.words import content_words, stem_words

_STOCK = re.compile(
    r"check out the configuration reference|an example chatbot using|lorem ipsum|dolor sit amet"
    r"|this project was bootstrapped with|welcome to your (static space|lovable project)"
    r"|you can modify this app directly|to customize this app to your heart"
    r"|(streamlit|gradio|docker) template space|text-to-image gradio template"
    r"|\[insert |your (\w+ )?description (goes )?here|no description (provided|available|yet)",
    re.IGNORECASE,
)
_LINK = re.compile(r"https?://\S+|\[link\]")
_PLACEHOLDERS = (
    "todo tbd tba wip test testing dummy placeholder none nothing null empty blank untitled"
    " coming soon later update progress construction add added write written fill delete"
    " withdrawn submission project description readme summary hackathon space app demo template"
    " hello hi world sorry couldn't finish yet still loading"
)
_PLACEHOLDER_STEMS = frozenset(stem_words(_PLACEHOLDERS.split()))


def is_filler(sentence: str) -> bool:
    return bool(_STOCK.search(sentence)) or not telling_stems(sentence)


def telling_stems(text: str) -> set[str]:
    return set(stem_words(content_words(_LINK.sub(" ", text)))) - _PLACEHOLDER_STEMS
