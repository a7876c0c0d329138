"""Scripted models for the apps' engines, and a visitor to an app's routes."""

import json
import re
from zlib import crc32

from fastapi.testclient import TestClient

from app_kit.models import Reply
from fabella.checker import Checker
from fabella.engine import Fabella
from fabella.retelling import Retold
from fabella.shelf import Shelf
from first_contact.alien import Alien
from first_contact.hearing import Heard
from quillwright.run import Roles


class Scripted:
    """`answer(system, asked, schema)` gives a text, or a value to send as JSON."""

    def __init__(self, answer):
        self._answer = answer
        self.chats = []
        self.looks = 0

    async def write(self, messages, *, schema=None, **_):
        self.chats.append(messages)
        said = self._answer(messages[0]["content"], messages[-1]["content"], schema)
        return Reply(said if isinstance(said, str) else json.dumps(said))

    async def stream(self, messages, **_):
        for piece in re.findall(r"\S+\s*", (await self.write(messages)).text):
            yield piece

    async def is_taught(self, system_prompt):
        return False

    async def look(self, jpeg, question, **_):
        self.looks += 1
        return "Three rusty pipes."

    async def embed(self, texts):
        return [_bag_of_words(text) for text in texts]

    async def follows(self, statement, documents):
        words = set(re.findall(r"\w+", statement.lower())) - {"your", "you"}
        return float(any(words <= set(re.findall(r"\w+", each.lower())) for each in documents))


def _bag_of_words(text):
    places = {crc32(word[:4].encode()) % 512 for word in re.findall(r"\w{3,}", text.lower())}
    return [(at in places) / max(len(places), 1) ** 0.5 for at in range(512)]


class Visitor(TestClient):
    def __init__(self, app, name="a"):
        super().__init__(app, "http://app/api/", headers={"X-Visitor": name * 32})

    def events(self, path, **request):
        response = self.post(path, **request).raise_for_status()
        return [json.loads(line) for line in response.text.splitlines() if line]

    def work(self, path, **request):
        *_, last = self.events(path, **request)
        assert last["type"] == "done", last
        return last["result"]


SOUND = {"who": "our dog", "when": "today", "news": "Our dog died today.", "comfort": ""}


def fabella_model(*tellings, reply="I don't know."):
    """Gives each telling in turn, and then the last again."""
    left = list(tellings or [SOUND])

    def answer(system, asked, schema):
        if "\nAsked:" in asked:
            return reply
        if not asked.startswith("Age:"):
            return "Yes" if "died today" in asked.rpartition("Statement")[2] else "No"
        telling = left.pop(0) if len(left) > 1 else left[0]
        return telling if isinstance(telling, str) else Retold(**telling).written()

    return Scripted(answer)


class OneGuide(Shelf):
    async def guide_for(self, note):
        return "pet-died"


class ScriptedDanger:
    async def needs_help(self, notes):
        return "hits" in " ".join(notes) and "only a game" not in notes[-1]


def fabella_on(model):
    return Fabella(model, OneGuide(model), Checker(model, model), ScriptedDanger())


def alien_model():
    """It obeys what follows "do:", knows each trouble's cure, and learns from "X means Y"."""
    cures = {
        "hungry": "give apple to Pip",
        "cold": "give blanket to Moss",
        "rain": "give umbrella to Moss",
        "hawk": "put chick in hollow log",
    }

    def answer(system, asked, schema):
        if not schema:
            return "How odd. I will pick up the bell."
        if "meaning" in schema["properties"]:
            lesson = re.search(r"(\w+) means ?([\w ]*)", asked.rpartition("Now:")[2])
            return {"name": lesson[1], "meaning": lesson[2]}
        if "Human:" not in asked:
            return {"action": next((cures[each] for each in cures if each in asked), "wait")}
        return {"action": order[1] if (order := re.search(r"do:([\w ]+)", asked)) else "wait"}

    return Scripted(answer)


class ScriptedEars:
    async def reach(self, meaning):
        return {"food" if "food" in meaning else "help" if "others" in meaning else "hide": 1}

    async def hear(self, words):
        kinds = {"means": "lesson", "blorp": "noise", "do:": "order", "yep": "yes"}
        kind = next((kind for word, kind in kinds.items() if word in words), "remark")
        return Heard(kind, await self.points_to(words))

    async def points_to(self, words):
        return frozenset(["blanket"] * ("woolly" in words))

    async def gives(self, lesson):
        return "name" if "called" in lesson or lesson == "it means helping" else "whole"


def alien_on(model=None):
    return Alien(model or alien_model(), ScriptedEars())


ARC = [
    "do:put blue stone in basket",
    "do:give apple to Pip. helping means giving others what they need",
    "Poor Moss",
    "do:put key in box. hiding means putting things where nobody looks",
    "Look out!",
]


def trade_model(translate=str.upper):
    def answer(system, asked, schema):
        if schema:
            return {"translation": translate(json.loads(asked))}
        return "No" if "price list" in system else "Fitted copper pipe. It is within safe limits."

    return Scripted(answer)


def trade_roles(**options):
    return Roles(*[trade_model(**options)] * 5)


def prof_model(kind="question", explain=lambda point: point + "."):
    def answer(system, asked, schema):
        task, _, point = asked.rpartition("\n")[2].partition(": ")
        if schema and "links" in schema["properties"]:
            links = [
                ("Double the resistance", "and", "the current halves"),
                ("Volts", "eat", "ohms"),
            ]
            return {"links": [dict(zip(("start", "verb", "end"), x, strict=True)) for x in links]}
        if schema:
            return {"slide": "5"}
        if "Label what" in system:
            return kind
        if "Choose what" in system:
            return "back"
        if task == "Explain":
            return explain(json.loads(point))
        if task == "Analogy":
            return "It is a bit like water in a hose."
        if task == "Question":
            return f"What of {json.loads(point).split()[-1]}?"
        if task == "Asked":
            return next(
                (
                    line[0]
                    for line in asked.splitlines()
                    if "RCD t" in line and "bitcoin" not in point
                ),
                "N",
            )
        return "Yes" if task == "Student" and "wrong" not in point else "No"

    return Scripted(answer)
