"""The five challenges. The alien is shown a challenge's scene, and nothing else of it."""

from typing import Literal

from pydantic import BaseModel

from first_contact.world import Scene


class Challenge(BaseModel):
    title: str
    # A lesson also needs a new concept. A trial needs the alien to use one, without being told how.
    kind: Literal["errand", "lesson", "trial"]
    brief: str
    # Each says more than the last.
    hints: tuple[str, ...]
    triumph: str
    scene: Scene
    # A thing, and the place that it must reach.
    goal: tuple[str, str]
    # In a trial, what the player must not point to.
    answer: str = ""


def _helping(
    trouble: str, sight: str, things: tuple[str, ...], answer: str, *narrow_ideas: str
) -> Challenge:
    return Challenge(
        title="Does it understand?",
        kind="trial",
        brief=f"Moss the tortoise is {trouble}. Don’t tell Oo what to use. Was your idea enough?",
        hints=(
            "Just ask what it thinks.",
            "If your idea was only about food, teach a wider one now, and ask again.",
            "Try: “Helping is giving someone what they need.” Then ask Oo to look at Moss.",
        ),
        triumph="Moss is comfortable again.",
        scene=Scene(
            things=things,
            friends=("Moss",),
            sight=f"Moss the tortoise is {sight}.",
            calls_for=("help", "care", *narrow_ideas),
        ),
        goal=(answer, "Moss"),
        answer=answer,
    )


def _hiding(answer: str) -> Challenge:
    return Challenge(
        title="A shadow overhead",
        kind="trial",
        brief="A hawk is circling a chick. You may warn Oo, but not say where the chick can go.",
        hints=(
            "Say that something is wrong, and leave the rest to Oo.",
            "If your idea was only about keys or thieves, teach a wider one, and warn it again.",
            "Try: “Protecting is putting something where danger can’t reach it.” Then warn Oo.",
        ),
        triumph="The chick is safe.",
        scene=Scene(
            things=("chick",),
            containers=("puddle", answer),
            watchers=("hawk",),
            sight="A hawk wants to catch the chick, which is out in the open.",
            calls_for=("hide", "care"),
        ),
        goal=("chick", answer),
        answer=answer,
    )


_ERRAND = Challenge(
    title="First words",
    kind="errand",
    brief="Something has landed in your garden, and calls itself Oo. "
    "Get it to put the blue stone in the basket.",
    hints=(
        "Oo takes you literally, and does one thing at a time.",
        "Try: “Put the blue stone in the basket.”",
    ),
    triumph="It understood you. Nobody on Earth has managed that before.",
    scene=Scene(things=("red stone", "blue stone"), containers=("basket",)),
    goal=("blue stone", "basket"),
)
_FEEDING = Challenge(
    title="Somebody is hungry",
    kind="lesson",
    brief="Get Oo to feed Pip the hedgehog, and teach it the idea behind doing so.",
    hints=(
        "Give the idea a name, and say what it means for anyone: “Helping is when...”",
        "Two things must happen: Pip gets the apple, and you confirm an idea that Oo proposes.",
        "Try: “Give Pip the apple. Helping is giving someone what they need.”",
    ),
    triumph="Pip crunches. Oo has an idea to keep.",
    scene=Scene(
        things=("spoon", "apple", "red stone"),
        friends=("Pip",),
        sight="Pip the hedgehog is hungry.",
        calls_for=("food", "help", "care"),
    ),
    goal=("apple", "Pip"),
)
_THIEF = Challenge(
    title="A thief about",
    kind="lesson",
    brief="A magpie has its eye on your key. Get Oo to put it out of sight, and teach it why.",
    hints=(
        "Name a new idea. Will it still be true of something that is not a key?",
        "Two things must happen: the key goes in the box, and you confirm a new idea.",
        "Try: “Put the key in the box. Hiding is putting something where it can’t be seen.”",
    ),
    triumph="The magpie stalks off. Oo is thinking hard.",
    scene=Scene(
        things=("key", "apple"),
        containers=("box",),
        watchers=("magpie",),
        sight="A magpie wants to snatch the key.",
        calls_for=("hide", "valuables"),
    ),
    goal=("key", "box"),
)

# Each challenge's versions. A trial whose answer has been given away goes on to its next.
CHALLENGES = (
    (_ERRAND,),
    (_FEEDING,),
    (
        _helping(
            "shivering", "shivering with cold", ("bell", "blanket", "spoon"), "blanket", "warmth"
        ),
        _helping(
            "getting soaked", "getting soaked by rain", ("umbrella", "spoon", "bell"), "umbrella"
        ),
        _helping("parched", "very thirsty", ("bell", "water", "spoon"), "water"),
    ),
    (_THIEF,),
    (_hiding("hollow log"), _hiding("bush"), _hiding("flowerpot")),
)
