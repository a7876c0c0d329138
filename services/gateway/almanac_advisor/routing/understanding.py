"""Asks the brain what a message wants, and checks its answer against the builder's words."""

import json
import re
from collections.abc import Iterable, Sequence

from pydantic import Field, JsonValue, RootModel, ValidationError

from almanac_advisor.board import active_idea
from almanac_advisor.memory import last_turn
from almanac_advisor.prompting import closed_object, few_shot, labelled
from almanac_advisor.routing.intents import PROFILE, Intent, Wish
from almanac_advisor.words import clip, stems
from almanac_contracts.conversations import Conversation
from almanac_contracts.models import BrainRequest

_MOST_WISHES = 4
_PITCH_CHARS, _MESSAGE_CHARS, _LINE_CHARS = 400, 600, 100
# A revision may bring this many words that neither the pitch nor the message has.
_MOST_NEW_STEMS = 5
_LEAST_BORROWED_STEMS = 2
# A pitch may lose this many of the message's.
_MOST_PREAMBLE_STEMS = 3

_MEANINGS = {
    Intent.PITCH: "describes a thing to build that is unrelated to the Idea. text: that thing",
    Intent.REVISE: "changes, narrows, extends or moves the Idea to another subject. "
    "text: the whole Idea, rewritten",
    Intent.UNDO: "takes the last change back",
    Intent.SWITCH: "returns to another of their own ideas",
    Intent.SAVE: "saves or renames an idea or a gap",
    Intent.SCORE: "asks for the Idea's scores, or why a score is what it is",
    Intent.COMPARE: "compares their own ideas with each other",
    Intent.PLAN: "asks for a build plan",
    Intent.GAPS: "asks for fresh ideas",
    Intent.LIST: "lists projects by track, prize, likes or date",
    Intent.SEARCH: "asks what others have built, or are building, on a topic. text: the topic",
    Intent.OPEN: "opens a page",
    Intent.SKILLS: "states what they can do",
    Intent.TIME: "states the time that they have",
    Intent.PREFERENCES: "states what they like",
    Intent.CONSTRAINTS: "states a limit of their own",
    Intent.GOALS: "chooses a prize or track to aim for",
    Intent.ASK_PROJECT: "asks about someone else's project, such as the one on Screen",
    Intent.THEIR_MODEL: "asks which model that project uses",
    Intent.DIFFERENCE: "asks how the Idea differs from that project",
    Intent.WHICH_MODEL: "asks which model to use",
    Intent.WHICH_TRACK: "asks which track or prize suits the Idea",
    Intent.ADVICE: "asks for technical or practical advice on the Idea",
    Intent.RULES: "asks about the event: rules, prizes, money, judging, teams, dates",
    Intent.THEMES: "asks what the whole field is building, or how big it is",
    Intent.WINNERS: "asks who won",
    Intent.TEAMMATE: "looks for a teammate, or a team to join",
    Intent.CLAIM: "announces the Idea to other teams, or withdraws that",
    Intent.REACTION: "shows a feeling or a doubt",
    Intent.GREETING: "says hello",
    Intent.THANKS: "thanks, agrees or leaves",
    Intent.HELP: "asks about the advisor itself",
    Intent.CHATTER: "anything else",
}
_TASK = "\n".join(
    (
        "Say what a hackathon builder's Message wants. Most want one thing. The intents:",
        *(f"{intent}: {meaning}" for intent, meaning in _MEANINGS.items()),
        "Likely holds guesses: choose the one that fits, and never list them all. Leave text "
        "empty, unless the intent needs one or the Message has several parts: then quote each.",
    )
)
_SCHEMA: dict[str, JsonValue] = {
    "type": "array",
    "minItems": 1,
    "maxItems": _MOST_WISHES,
    "items": closed_object(
        {"intent": {"enum": [*map(str, _MEANINGS)]}, "text": {"type": "string"}}
    ),
}


class Wishes(RootModel[list[Wish]]):
    root: list[Wish] = Field(min_length=1, max_length=_MOST_WISHES)


def as_answer(*wishes: tuple[str, str]) -> str:
    """Writes intents and their texts as the brain is to."""
    return json.dumps([{"intent": i, "text": text} for i, text in wishes], ensure_ascii=False)


def _question(idea: str, screen: str, before: str, message: str, likely: str) -> str:
    return labelled(Idea=idea, Screen=screen, Before=before, Message=message, Likely=likely)


_QUIZ = "turn my lecture notes into a quiz"
_EXAMPLES = {
    _question(
        _QUIZ, "Quiz Owl", "", "could it also read the questions aloud", "advice, revise, plan"
    ): (as_answer(("revise", "Turns lecture notes into a quiz and reads the questions aloud."))),
    _question(_QUIZ, "Quiz Owl", "", "does it handle maths?", "advice, ask_project, revise"): (
        as_answer(("ask_project", ""))
    ),
    _question(
        "", "", "", "I do Rust, have two evenings, aiming at Best Demo", "skills, time, goals"
    ): (as_answer(("skills", "Rust"), ("time", "two evenings"), ("goals", "Best Demo"))),
    _question(_QUIZ, "", "", "right, other thing: a kettle that nags you", "pitch, revise, save"): (
        as_answer(("pitch", "a kettle that nags you"))
    ),
    _question("", "", "is there a sponsor award?", "and who can get it", "ask_project, rules"): (
        as_answer(("rules", ""))
    ),
    _question(
        "a bot that finds cheap flights",
        "Fare Fox",
        "",
        "mine could do trains then",
        "pitch, revise",
    ): as_answer(("revise", "A bot that finds cheap train tickets.")),
    _question(_QUIZ, "", "", "same but for wine labels, not lectures", "revise, pitch, search"): (
        as_answer(("revise", "Turns wine labels into a quiz."))
    ),
    _question("", "Pill Pal", "anything for nurses?", "what about vets", "revise, search"): (
        as_answer(("search", "vets"))
    ),
    _question(_QUIZ, "Quiz Owl", "", "oh no, theirs looks great", "reaction, ask_project"): (
        as_answer(("reaction", ""))
    ),
}


def understanding_request(
    message: str, conversation: Conversation, likely: Sequence[Intent], temperature: float = 0
) -> BrainRequest:
    """Asks for `Wishes`. Of crawled text it holds only titles."""
    active = active_idea(conversation)
    last = last_turn(conversation)
    titles = [page.title for page in last.cited[:2]] if last else []
    screen = "gaps" if conversation.shown.gaps else "; ".join(titles)
    pitch = active.pitch if active else ""
    said = [t.message for t in conversation.turns[-2:] if not t.imported and t.message != pitch]
    question = _question(
        clip(pitch, _PITCH_CHARS),
        clip(screen, _LINE_CHARS),
        " / ".join(clip(each, _LINE_CHARS) for each in said),
        clip(message, _MESSAGE_CHARS),
        ", ".join(likely),
    )
    return BrainRequest(
        messages=few_shot(_TASK, _EXAMPLES, question),
        json_schema=_SCHEMA,
        max_tokens=192,
        temperature=temperature,
    )


def read_wishes(texts: Iterable[str], *, several: bool) -> list[Wish]:
    """Reads the brain's answer. Unless there may be `several`, it stops at the first wish.

    A small model goes on to list its other guesses, which would each be acted on.
    """
    written = ""
    for text in texts:
        written += text
        for end in () if several else re.finditer("}", written):
            if wishes := _parsed(f"{written[: end.end()]}]"):
                return wishes
    return _parsed(written)


def _parsed(text: str) -> list[Wish]:
    try:
        return Wishes.model_validate_json(text).root
    except ValidationError:
        return []


def checked(wishes: Sequence[Wish], message: str, conversation: Conversation) -> list[Wish]:
    """Returns the wishes that the message bears out, those about the builder first."""
    said, active = stems(message), active_idea(conversation)
    kept: dict[Intent, Wish] = {}
    for wish in wishes:
        intent, told = wish.intent, stems(wish.text)
        is_quoted = bool(told) and told <= said
        is_the_pitch = intent is Intent.PITCH and len(said - told) <= _MOST_PREAMBLE_STEMS
        old = stems(active.pitch) if active else set()
        is_revised = (
            told & old and (told - old) & said and len(told - old - said) <= _MOST_NEW_STEMS
        )
        # A pitch that the brain could only word by borrowing from the idea is a revision of it.
        borrows = len((told - said) & old) >= _LEAST_BORROWED_STEMS
        if intent is Intent.PITCH and is_revised and borrows:
            intent = Intent.REVISE
        # And a revision that keeps nothing of the idea is a new one, which must not replace it.
        elif intent is Intent.REVISE and active and is_quoted and not told & old:
            intent, is_the_pitch = Intent.PITCH, len(said - told) <= _MOST_PREAMBLE_STEMS
        if intent is Intent.REVISE and active:
            # Dropping a part of the idea adds no word to it.
            text = wish.text if is_revised or (told and told < old and (old - told) & said) else ""
        elif is_quoted and (len(wishes) > 1 or intent is Intent.SEARCH or is_the_pitch):
            text = wish.text
        else:
            text = message if len(wishes) == 1 or not kept else ""
        if intent is Intent.REVISE and not active:
            intent = Intent.PITCH
        if text and intent is not Intent.SEVERAL:
            kept.setdefault(intent, Wish(intent=intent, text=text))
    return sorted(kept.values(), key=lambda w: (w.intent not in PROFILE, w.intent != Intent.GOALS))
