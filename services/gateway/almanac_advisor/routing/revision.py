"""Rewrites a pitch as "what if it were for nurses?" asks."""

import re

from almanac_advisor.words import clip
from almanac_contracts.limits import MAX_IDEA_CHARS

_FLAGS = re.IGNORECASE | re.VERBOSE
# Without one of these a message stands on its own, and must not overwrite the active idea.
_POINTS_BACK = re.compile(
    r"""\b(?:it|it's|its|this|same|instead|rather|also|too|version|mine|my\ idea|that\ but)\b
    |^\W*(?:\w+\W+){0,3}?(?:but|and|add|drop|remove|swap|replace|change|switch|only|just|without
        |(?:what|how)\ about\ (?:for|with|in|on|as|adding))\b
    |^\W*(?:for|with)\b""",
    _FLAGS,
)
_ASKING = re.compile(
    r"""^(?:(?:ok(?:ay)?|so|um+|uh+|hmm+|well|oh|no|fine|and|but|now|then|actually|wait|maybe|please
        |what\ if|what\ about|how\ about|suppose|say|imagine|let'?s|try|could|can|would|should
        |i|we|you|(?:the\ )?same(?:\ (?:idea|thing|app|concept))?
        |(?:make|made|do|did|keep|turn|turned)
        |(?:change|changed|switch|pivot|adapt|rework|narrow)(?:\ (?:it|this|that))?(?:\ down)?
        |it|it's|this|that|my\ idea|the\ idea|were|was|is|be|also|instead|again
    )(?:[\s,:.]+))+""",
    _FLAGS,
)
_TRAILING = re.compile(
    r"""(?:[\s,]+(?:instead|then|though|too|as\ well|please|maybe))*\s*
    (?:[?.!,]\s*(?:is|would|does|still|how|any)\b.*|[?.!]*)$""",
    _FLAGS,
)
_SWAPS = (
    re.compile(r"instead\ of\ (?P<old>[^,]+),\ (?:use\ |do\ |make\ it\ )?(?P<new>.+)", _FLAGS),
    re.compile(r"(?:swap|replace)\w*\ (?P<old>.+?)\ (?:for|with)\ (?P<new>.+)", _FLAGS),
    re.compile(
        r"(?:use[sd]?\ )?(?P<new>.+?),?\ (?:instead\ of|rather\ than|not)\ (?P<old>.+)", _FLAGS
    ),
)
_REMOVAL = re.compile(r"(?:drop|remove|lose|cut|without|ditch)\w*\ (?:the\ )?(.+)", _FLAGS)
_AUDIENCE = re.compile(
    r"""(?:(?:only|just|built|meant|designed)\ )?
    (?:for|(?:aim|aimed|targeted)\ (?:it\ )?at|target(?:ed|s)?)\ (.+)""",
    _FLAGS,
)
# Only a plural or a person: "for students" is an audience, "for fraud" is not.
_OLD_AUDIENCE = re.compile(
    r"""\bfor\ (?:(?:my|our)\ \w+|(?:\w+\ ){0,2}?(?:\w+(?:ers|ors|ists|ents|ants|ians)|kids|people
        |children|teens|adults|families|nurses|patients|couples|women|men|staff|teams|devs))\b""",
    _FLAGS,
)


def _swapped(pitch: str, old: str, new: str) -> str | None:
    bare_old, bare_new = (re.sub(r"^(?:for |the |an? )+", "", text) for text in (old, new))
    swapped, times = re.subn(rf"\b{re.escape(bare_old)}\b", lambda _: bare_new, pitch, flags=re.I)
    return swapped if times else None


def _apply(pitch: str, change: str) -> str:
    for pattern in _SWAPS:
        if swap := pattern.fullmatch(change):
            if swapped := _swapped(pitch, swap["old"], swap["new"]):
                return swapped
            # Naming what is no longer wanted would only draw the search towards it.
            change = swap["new"]
            break
    if audience := _AUDIENCE.fullmatch(change):
        aimed, times = _OLD_AUDIENCE.subn(lambda _: f"for {audience[1]}", pitch, count=1)
        return aimed if times else f"{pitch}, for {audience[1]}"
    if removal := _REMOVAL.fullmatch(change):
        unwanted = rf",? (?:with|and) (?:an? |the )?{re.escape(removal[1])}\b"
        cut, times = re.subn(unwanted, "", pitch, flags=re.IGNORECASE)
        return cut if times else f"{pitch}, without {removal[1]}"
    change = re.sub(r"^(?:add(?:ed|ing)?|had|has|give it)\b", "with", change, flags=re.IGNORECASE)
    return f"{pitch}, {re.sub(r'^(?:into|to) ', 'as ', change)}"


def revise(pitch: str, message: str) -> str | None:
    """Returns the pitch as the message changes it, or nothing if it does not point back."""
    line = " ".join(message.split())
    change = _TRAILING.sub("", _ASKING.sub("", line), count=1)
    if not change or not _POINTS_BACK.search(line):
        return None
    revised = _apply(pitch.rstrip(" .!?"), change)
    return revised if len(revised) <= MAX_IDEA_CHARS else clip(revised, MAX_IDEA_CHARS)
