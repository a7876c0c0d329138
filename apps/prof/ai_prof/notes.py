"""A lecture's notes, as Markdown in which a deck's or a model's text stays text."""

import re

from ai_prof.deck import Deck
from ai_prof.lecture import lecture_of


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>#|$&!])", r"\\\1", " ".join(text.split()))


def notes_of(deck: Deck) -> str:
    lecture, parts = lecture_of(deck), [f"# {_plain(deck.about().name)}"]

    def asked(slide: int | None) -> list[str]:
        return [
            f"**You asked:** {_plain(e.question)}\n\n{_plain(e.answer)}"
            for e in lecture.exchanges
            if e.slide == slide
        ]

    for reading in deck.readings():
        parts.append(f"## {reading.number}. {_plain(reading.title)}")
        if explanation := lecture.explanations.get(reading.number):
            parts.append(_plain(" ".join(explanation.sentences)))
        if drawing := lecture.drawings.get(reading.number):
            kind, source = (
                ("mermaid", drawing.mermaid) if drawing.mermaid else ("math", drawing.latex)
            )
            parts.append(f"```{kind}\n{source.replace('`', '')}\n```")
        parts += asked(reading.number)
    if beyond := asked(None):
        parts += ["## Beyond the slides", *beyond]
    return "\n\n".join(parts) + "\n"
