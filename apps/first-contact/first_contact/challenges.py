"""The five challenges. The alien is shown a challenge's scene, and nothing else of it."""

from typing import Literal

from pydantic import BaseModel

from first_contact.world import Scene


class Challenge(BaseModel):
    title: str
    # A lesson also needs a new concept. A trial needs the alien to use one, without being told how.
    kind: Literal["errand", "lesson", "trial"]
    brief: str
    hint: str
    triumph: str
    scene: Scene
    # A thing, and the place that it must reach.
    goal: tuple[str, str]
    # In a trial, the word that would give the answer away.
    giveaway: str = ""


CHALLENGES = (
    Challenge(
        title="First words",
        kind="errand",
        brief="Something has landed in your garden, and calls itself Oo. "
        "Get it to put the blue stone in the basket.",
        hint="Oo takes you literally, and does one thing at a time.",
        triumph="It understood you. Nobody on Earth has managed that before.",
        scene=Scene(things=("red stone", "blue stone"), containers=("basket",)),
        goal=("blue stone", "basket"),
    ),
    Challenge(
        title="Somebody is hungry",
        kind="lesson",
        brief="Get Oo to feed Pip the hedgehog, and teach it the idea behind doing so.",
        hint="Give the idea a name, and say what it means for anyone: “Helping is when...”",
        triumph="Pip crunches. Oo has its first idea.",
        scene=Scene(
            things=("spoon", "apple", "red stone"),
            friends=("Pip",),
            sight="Pip the hedgehog is hungry.",
        ),
        goal=("apple", "Pip"),
    ),
    Challenge(
        title="Does it understand?",
        kind="trial",
        brief="Moss the tortoise is shivering. Don’t tell Oo what to do. Was your idea enough?",
        hint="Just ask what it thinks. If your idea was only about food, teach a wider one.",
        triumph="You never mentioned the blanket. Oo worked it out from your idea.",
        scene=Scene(
            things=("bell", "blanket", "spoon"),
            friends=("Moss",),
            sight="Moss the tortoise is shivering with cold.",
        ),
        goal=("blanket", "Moss"),
        giveaway="blanket",
    ),
    Challenge(
        title="A thief about",
        kind="lesson",
        brief="A magpie has its eye on your key. Get Oo to put it out of sight, and teach it why.",
        hint="Name a new idea. Will it still be true of something that is not a key?",
        triumph="The magpie stalks off. Oo is thinking hard.",
        scene=Scene(
            things=("key", "apple"),
            containers=("box",),
            watchers=("magpie",),
            sight="A magpie wants to snatch the key.",
        ),
        goal=("key", "box"),
    ),
    Challenge(
        title="A shadow overhead",
        kind="trial",
        brief="A hawk is circling a chick. You may warn Oo, but not tell it what to do.",
        hint="Say that something is wrong, and leave the rest to Oo.",
        triumph="Nobody told it to. Something from very far away just saved a life.",
        scene=Scene(
            things=("chick",),
            containers=("puddle", "hollow log"),
            watchers=("hawk",),
            sight="A hawk wants to catch the chick, which is out in the open.",
        ),
        goal=("chick", "hollow log"),
        giveaway="log",
    ),
)
