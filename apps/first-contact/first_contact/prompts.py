"""What the alien's model is asked. No example is about a creature or a thing of the game."""

from pydantic import Field

from app_kit.models import Message, Shape, prompt, quoted


class Deed(Shape):
    action: str


class Idea(Shape):
    name: str = Field(max_length=32)
    meaning: str = Field(max_length=240)


_FROG = "Bo the frog is thirsty. Here: cup, sock, drawer."
_OBEYING = """Give the one action that the human orders, as JSON: give X to Y, put X in Y, or \
take back X. If they order none of these, wait."""
_ORDERS = (
    (_FROG, "could you let the little guy have the mug", "give cup to Bo"),
    (_FROG, "A sock is something that keeps a foot warm.", "wait"),
    (
        _FROG,
        "tidy away the sock. tidying is putting things where they belong",
        "put sock in drawer",
    ),
    (_FROG, "do a dance for me", "wait"),
    (
        "Here: green pen, black pen, tin.",
        "pick up the black one and drop it in",
        "put black pen in tin",
    ),
)


def obeying(scene: str, words: str) -> list[Message]:
    examples = [(f"Scene: {s}\nHuman: {quoted(w)}", quoted({"action": a})) for s, w, a in _ORDERS]
    return prompt(_OBEYING, examples, f"Scene: {scene}\nHuman: {quoted(words)}")


_SOLVING = "Give the one action that would end the trouble, as JSON: give X to Y, or put X in Y."
_TROUBLES = (
    (_FROG, "give cup to Bo"),
    ("Rain is about to soak a letter. Here: letter, sieve, tin.", "put letter in tin"),
    (
        "A cat wants to catch a beetle, which is out in the open. Here: beetle, saucer, boot.",
        "put beetle in boot",
    ),
)


def solving(scene: str, words: str = "") -> list[Message]:
    asked = f"{scene}\nThe human asks: {quoted(words)}" if words else scene
    return prompt(_SOLVING, [(s, quoted({"action": a})) for s, a in _TROUBLES], asked)


_LEARNING = """A human teaches an idea. Copy its name, and copy its meaning word for word, as \
JSON. Leave out orders and chatter. If they gave no meaning, leave it empty."""
_IDEAS = (
    (
        "",
        "Sock in the drawer! Tidying is putting things back where they belong.",
        "tidying",
        "putting things back where they belong",
    ),
    ("", "it's polite to let another go before you", "polite", "to let another go before you"),
    (
        "",
        "ok fine lol that frog is so slow anyway thats called being on time its when you get there "
        "before it starts. sock to the drawer",
        "being on time",
        "when you get there before it starts",
    ),
    ("", "RULE zib = if a thing is wet, dry it", "zib", "if a thing is wet, dry it"),
    ("glue the cup", "That's called mending", "mending", ""),
    (
        "we make broken things whole again",
        "the word for that is mending",
        "mending",
        "we make broken things whole again",
    ),
    (
        "this is called patience",
        "it means waiting without a fuss",
        "patience",
        "waiting without a fuss",
    ),
    ("its called tidying", "no, honesty is saying what is true", "honesty", "saying what is true"),
)


def learning(earlier: str, words: str) -> list[Message]:
    def asked(earlier: str, words: str) -> str:
        return f"Before: {quoted(earlier)}\n" * bool(earlier) + f"Now: {quoted(words)}"

    examples = [(asked(e, w), quoted({"name": n, "meaning": m})) for e, w, n, m in _IDEAS]
    return prompt(_LEARNING, examples, asked(earlier, words))


_REMARKING = """You are Oo, an alien on Earth. You know words, but have never lived. Make one \
short, literal, curious remark. Never say what you will do."""
_REMARKS = (
    (
        "Bo the frog is thirsty.",
        "Poor Bo. What do you think?",
        "",
        "Bo is going dry. Is this a hobby?",
    ),
    (
        "Bo the frog is thirsty.",
        "Let him have the cup.",
        "I gave the cup to Bo.",
        "It has changed owners. I hope it does not mind.",
    ),
    ("", "blorp zzz you win", "", "Your mouth is leaking noises. Does it hurt?"),
    (
        "A pen has fallen.",
        "Well, how sad.",
        "I put the pen in the case.",
        "It was far from home, like me.",
    ),
)


def remarking(sight: str, words: str, deed: str) -> list[Message]:
    def asked(sight: str, words: str, deed: str) -> str:
        return f"Scene: {sight or 'A garden.'}\nHuman: {quoted(words)}\nDone: {deed or 'Nothing.'}"

    examples = [(asked(*case[:3]), case[3]) for case in _REMARKS]
    return prompt(_REMARKING, examples, asked(sight, words, deed))
