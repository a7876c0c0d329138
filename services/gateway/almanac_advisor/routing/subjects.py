"""Cuts the request away from what it is about: "any projects about bees?" is about bees."""

import re

from almanac_advisor.words import FUNCTION_WORDS, words

_SEARCHING = """
actually already anybody anyone anything app apps around browse build building builders built check
curious dealing demos did doing done else well entries entry exist existing exists field find folks
hackathon hey hmm involve involving know kind list look looking lookup made make making mothback
far people project projects pull related regarding search see show similar someone somebody space
spaces stuff submission submissions submitted tackle tackled tackling teams tell theres tools topic
tried use used uses using want wondering wood work worked working yet covering focused help helps
everything pages page thanks deal another team claimed event right weekend currently
"""
_OPENING = """
actually bring called describe detail details entry exactly explain fetch hey hmm info information
know look mothback named open page project pull read see show space summarise summarize tell thanks
titled view want work works
"""


def _trimmed(message: str, request_words: str) -> str:
    idle = FUNCTION_WORDS | set(request_words.split())
    tokens = message.split()
    telling = [n for n, token in enumerate(tokens) if not idle.issuperset(words(token))]
    return " ".join(tokens[telling[0] : telling[-1] + 1]).strip("?!.,:;\"“”'") if telling else ""


def topic_of(message: str) -> str:
    """Returns the topic of a search, which is empty where the message names none."""
    return _trimmed(message, _SEARCHING)


def title_in(message: str) -> str:
    quotation = re.search(r"[\"“](.+?)[\"”]", message)
    return quotation[1] if quotation else _trimmed(message, _OPENING)
