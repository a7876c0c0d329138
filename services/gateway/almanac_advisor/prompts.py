"""Every prompt that the brain is sent. `almanac train` teaches an adapter these same ones.

A context has three layers: a fixed prefix, which runtimes cache; the builder's state; and the
matter in hand. A tuned brain gets short forms with no examples, and is shown no tool schemas. No
crawled text enters a prompt.
"""

from collections.abc import Callable

from pydantic import JsonValue

from almanac_advisor.board import active_idea
from almanac_advisor.replies.brief import Cue, Occasion
from almanac_advisor.tools import TOOLS
from almanac_advisor.tools.research import RESEARCH
from almanac_advisor.words import clip
from almanac_contracts.conversations import Conversation
from almanac_contracts.models import BrainRequest, ChatMessage, ToolSpec

MAX_CONTEXT_TOKENS = 1_200
MAX_TUNED_TOKENS = 200
# What a chat template adds to each message, and to open the reply.
_TEMPLATE_TOKENS = 8
# The most characters of an idea or a message that the brain is shown.
_FULL_ROOM = 640

CountTokens = Callable[[str], int]
Messages = tuple[ChatMessage, ...]

_NO_PARAMETERS: dict[str, JsonValue] = {"type": "object", "properties": {}}
NO_TOOL = ToolSpec(
    name="talk",
    description="Small talk, or a question about the event's rules or about you.",
    parameters=_NO_PARAMETERS,
)
ROUTING_TOOLS = (
    # Code gives `research` the builder's own words, so the brain need not copy them.
    RESEARCH.spec().model_copy(update={"parameters": _NO_PARAMETERS}),
    *(tool.spec() for tool in TOOLS.values() if tool is not RESEARCH),
    NO_TOOL,
)

_ROUTE = """\
You route the messages of a hackathon builder. Answer with exactly one tool call and no other text.
A message that describes something to build is `research`, even if it contains a word such as \
plan, score, search, list, save or compare. So is a change to the active idea.
A question about what others have built on a topic is `search_projects`.
Copy arguments from the message or the board. Leave out any that you are not given."""
_ROUTE_TUNED = "Call one tool for the builder's message."
_ROUTE_AGAIN = "Your last answer was not a valid call. Give one valid tool call only."

_SPEAK = """\
You are Mothback, a dry but kind archivist who advises hackathon builders. The builder has \
already been told the verdict. Give them one short, concrete suggestion about their idea, in one \
sentence. Use no names, numbers or lists."""
_SPEAK_TUNED = "You are Mothback. Give one suggestion."
_TASKS: dict[Occasion, str] = {
    "echo": "Suggest how to make it different.",
    "unwritten": "Suggest what to build first.",
    "gap": "Suggest what to build first.",
    "score": "Suggest how to improve it.",
    "plan": "Suggest what to test first.",
}
# A small model copies the frame of whichever examples it is shown, so each occasion has its own,
# and each frame suits any idea. None asks a question: most of SmolLM2-360M's made no sense.
_STAND_APART = {
    "turn my lecture notes into flashcards": "the flashcards to apprentice electricians",
    "I want to make a bot that recommends films": "the film picks to care home residents",
    "a game where you solve riddles for a sphinx": "the riddles to children in hospital",
    "my dad never sorts his photos, put them in albums": "the albums to wedding photographers",
}
_TEST_FIRST = {
    "listens to a beehive and warns the keeper before a swarm": "hear the hive on a windy day",
    "a game where you haggle with a goblin": "keep the goblin in character",
    "my aunt can't read her old recipe cards, type them up": "read her faded handwriting",
    "bike repair helper": "recognise a worn part in one photo",
}
_IMPROVE = {
    "tells tenants what their lease says about repairs": "drafted a polite note to the landlord",
    "dinner party seating planner": "explained why two guests sit together",
    "my kid hates spelling, quiz him out loud": "turned his missed words into a silly story",
}


def _framed(frame: str, endings: dict[str, str]) -> dict[str, str]:
    return {idea: f"{frame} {ending}." for idea, ending in endings.items()}


_FIRST_STEPS = _framed("Before anything else, check that the model can", _TEST_FIRST)
_EXAMPLES: dict[Occasion, dict[str, str]] = {
    "echo": _framed("To stand apart, you could tailor", _STAND_APART),
    "unwritten": _FIRST_STEPS,
    "gap": _FIRST_STEPS,
    "plan": _FIRST_STEPS,
    "score": _framed("It would be stronger if it also", _IMPROVE),
}
EXAMPLE_ENDINGS = (*_STAND_APART.values(), *_TEST_FIRST.values(), *_IMPROVE.values())


def _lines(*pairs: tuple[str, str]) -> str:
    return "\n".join(f"{label}: {text}" for label, text in pairs if label and text)


def _board(conversation: Conversation, room: int) -> str:
    active = active_idea(conversation)
    others = [idea for idea in conversation.board if idea is not active][-3:]
    return _lines(
        ("Active idea", clip(active.title, room // 8) if active else ""),
        ("Other ideas", "; ".join(clip(idea.title, room // 8) for idea in others)),
    )


def _history(conversation: Conversation, room: int) -> str:
    """Without Mothback's replies, which quote crawled text."""
    turns = [turn for turn in conversation.turns[-3:] if not turn.imported]
    return _lines(
        *((f"Earlier ({t.trace.tool or NO_TOOL.name})", clip(t.message, room // 4)) for t in turns)
    )


def _builder(conversation: Conversation, room: int) -> str:
    said = "; ".join(value for _, value in conversation.profile if value)
    return _lines(("Builder", clip(said, room // 4)))


def _matter(occasion: Occasion, idea: str, score: str = "") -> str:
    return f"{_lines(('Idea', idea), ('Score', score))}\n{_TASKS[occasion]}"


def _fit(write: Callable[[int], Messages], tuned: bool, count_tokens: CountTokens) -> Messages:
    """The fullest context that fits. `write` takes the characters that its longest part may use."""
    budget, room = (
        (MAX_TUNED_TOKENS, _FULL_ROOM // 2) if tuned else (MAX_CONTEXT_TOKENS, _FULL_ROOM)
    )
    while True:
        messages = write(room)
        text = "\n".join(message.content for message in messages)
        if room <= 16 or count_tokens(text) + _TEMPLATE_TOKENS * (len(messages) + 1) < budget:
            return messages
        room //= 2


def _user(*parts: str) -> ChatMessage:
    return ChatMessage(role="user", content="\n".join(filter(None, parts)))


def routing_request(
    message: str,
    conversation: Conversation,
    *,
    tuned: bool,
    count_tokens: CountTokens,
    retry: bool = False,
) -> BrainRequest:
    """Asks for one call of one of `ROUTING_TOOLS`. Code fills the arguments that it leaves out."""

    def write(room: int) -> Messages:
        return (
            ChatMessage(role="system", content=_ROUTE_TUNED if tuned else _ROUTE),
            _user(
                _board(conversation, room),
                "" if tuned else _history(conversation, room),
                f"Message: {clip(message, room)}",
                _ROUTE_AGAIN if retry and not tuned else "",
            ),
        )

    return BrainRequest(
        messages=_fit(write, tuned, count_tokens),
        tools=ROUTING_TOOLS,
        require_tool=True,
        max_tokens=96,
        temperature=0 if retry else 0.2,
    )


def voice_request(
    cue: Cue, conversation: Conversation, *, tuned: bool, count_tokens: CountTokens
) -> BrainRequest:
    """Asks for what follows the lead: one suggestion."""
    prefix = [ChatMessage(role="system", content=_SPEAK_TUNED if tuned else _SPEAK)]
    for idea, reply in () if tuned else _EXAMPLES[cue.occasion].items():
        asked = _user(_matter(cue.occasion, idea))
        prefix += [asked, ChatMessage(role="assistant", content=reply)]

    # A small model only parrots a card's fact, unless it was taught what to make of it.
    score = cue.fact if tuned and cue.occasion == "score" else ""

    def write(room: int) -> Messages:
        matter = _matter(cue.occasion, clip(cue.idea, room), score)
        return (*prefix, _user(_builder(conversation, room), matter))

    return BrainRequest(
        messages=_fit(write, tuned, count_tokens),
        max_tokens=64,
        temperature=0.3,
        top_p=0.9,
        repetition_penalty=1.0 if tuned else 1.05,
    )
