"""The wording of a message, as features: words, their order, and runs of letters."""

import math
import re
from collections.abc import Iterable
from itertools import pairwise

from almanac_advisor.words import FUNCTION_WORDS, words

_MOST_WORDS = 40
_FILLER = re.compile(
    r"^(?:(?:ok|okay|so|um+|uh+|er+m?|hmm+|well|alright|right|now|hey|oh|yeah|cool|and|then|please"
    r"|pls|actually|wait|like|mothback|can you|could you|would you) )+"
)


_ASKING = re.compile(
    r"(?!(?:what|how) about|what if|is an? )(?:wh(?:at|o|ere)s?|which|why|when|hows?|is|are|was"
    r"|do|does|did|will|would|should|can|could)\b"
)


def _unit(names: Iterable[str], weight: float = 1) -> dict[str, float]:
    distinct = dict.fromkeys(names)
    return dict.fromkeys(distinct, weight / math.sqrt(len(distinct) or 1))


def opens_as_a_question(message: str) -> bool:
    """Tells whether it begins as a question does. "What if" and "how about" begin pitches too."""
    return bool(_ASKING.match(_FILLER.sub("", " ".join(words(message)).replace("'", ""))))


def wording(message: str) -> dict[str, float]:
    """Returns a message's features. Each kind has the same length, however long the message."""
    line = re.sub(r"\d+", "0", " ".join(words(message)[:_MOST_WORDS])).replace("'", "")
    said = _FILLER.sub("", line).split()
    marked = ["^", *said, "$"]
    # "a meal plan for dogs" and "a plan for it" differ most in the words that hold them up.
    frame = ["^", *(word if word in FUNCTION_WORDS else "_" for word in said), "$"]
    padded = f" {' '.join(said)} "
    return (
        _unit(f"word {word}" for word in said)
        | _unit(f"pair {a} {b}" for a, b in pairwise(marked))
        | _unit(f"letters {padded[i : i + n]}" for n in (3, 4, 5) for i in range(len(padded) - 2))
        | _unit((f"frame {' '.join(frame[i : i + 3])}" for i in range(len(said))), 0.7)
        | _unit(
            [
                f"opens {' '.join(said[:1])}",
                f"opens {' '.join(said[:2])}",
                f"ends {' '.join(said[-1:])}",
                f"length {len(said).bit_length()}",
                f"topics {frame.count('_').bit_length()}",
                f"asks {'?' in message or opens_as_a_question(message)}",
            ]
        )
    )
