"""Idioms for death, which a small child takes literally."""

import re

from app_kit.models import Brain, choose, prompt, quoted

DEATH = re.compile(r"\b(die[ds]?|dead|death|killed)\b", re.IGNORECASE)
_PUT_DOWN = re.compile(r"\b(to |will )?put(ting)?((?: [\w'’]+){0,3}?) (?:to sleep|down)\b", re.I)
_SLEPT = re.compile(r"(went to sleep|fell asleep)( and \S+ w[ao]ke( up)?)?", re.IGNORECASE)
_IDIOM = re.compile(rf"passed (away|on)|better place|no longer with us|{_PUT_DOWN.pattern}", re.I)
# Plain words, unless somebody has died.
_VEIL = re.compile(
    r"\b(a?sleep\w*|nap|lost|gone|did \w+( have to)? go|(didn|never|won)\S* wake)\b", re.I
)
_IS_A_DEATH = (
    "Does the note mean that a person or a pet has died, or is about to? Answer Yes or No."
)
# "Mummy has to sleep at the hospital" scores 0.66.
_DEATH_FROM = 0.9


def veils_a_death(sentence: str, known: str) -> bool:
    """The judge looks for other ways of doing so."""
    return bool(_IDIOM.search(sentence) or (DEATH.search(known) and _VEIL.search(sentence)))


def with_died(text: str) -> str:
    """A model says this however it is told not to."""
    return text.replace("passed away", "died")


def _helped_to_die(found: re.Match[str]) -> str:
    before, ing, whom = found.groups("")
    return f"{before}help{'ing' if ing else '' if before else 'ed'}{whom} to die"


async def unveiled(brain: Brain, note: str) -> str:
    """A script may say only what follows from a note, so the note must say "died" for it to."""
    note = with_died(note)
    if DEATH.search(note) or not (_IDIOM.search(note) or _VEIL.search(note)):
        return note
    odds = await choose(brain, prompt(_IS_A_DEATH, (), f"Note: {quoted(note)}"), ["Yes", "No"])
    if odds["Yes"] < _DEATH_FROM:
        return note
    plain = _SLEPT.sub("died", _PUT_DOWN.sub(_helped_to_die, note))
    return plain if plain != note else f"{note.rstrip('.')}, and that means died."
