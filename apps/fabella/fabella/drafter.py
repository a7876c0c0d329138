"""Has a model write a script, and tell the news again if a check refuses it."""

import re
from textwrap import shorten

from pydantic import Field, create_model

from app_kit.models import Brain, Message, Shape, ask, prompt, quoted
from app_kit.sentences import sentences
from fabella.explanation import Child, Request, Script, Tone
from fabella.measures import GRAMMAR, words_of

_SYSTEM = """You write what a parent will say aloud to their child about something hard, as JSON.
Speak as the parent ("I") to the child ("you"), in short, plain sentences for that age.
State only what the parent told you. Add no causes, details, comforts or promises.
For a death say "died". Never tell the child how to feel or behave.
opener: invites the child. body: the news first, then a feeling. closer: offers company.
question: what the child may ask. answer: the honest answer, which is often "I don't know"."""
_TONES: dict[Tone, str] = {
    "gentle": "gentle and warm",
    "matter-of-fact": "calm and direct",
    "playful": "light and playful, if the news allows",
}


class _Draft(Shape):
    opener: str = Field(max_length=300)
    body: str = Field(max_length=900)
    closer: str = Field(max_length=300)
    question: str = Field(max_length=150)
    answer: str = Field(max_length=300)


_EXAMPLES = (
    (
        Request(said="Her aunt is in hospital with a bad chest.", child=Child(age=4)),
        _Draft(
            opener="Come and sit with me. I have some news.",
            body="Your aunt is sick, and she is in the hospital. You might feel sad or worried. "
            "That is okay.",
            closer="I am right here with you.",
            question="When will she come home?",
            answer="I don't know yet.",
        ),
    ),
    (
        Request(
            said="he didnt get a part in the school play",
            child=Child(age=10, tone="matter-of-fact"),
        ),
        _Draft(
            opener="I have news about the school play.",
            body="You didn't get a part this time. It is fine to be upset about that.",
            closer="We can talk now or later, whichever you like.",
            question="Why not me?",
            answer="I don't know why.",
        ),
    ),
)
_RETELLING = (
    'Say the news in a parent\'s note to their child, with "you" for the child. Keep the '
    "parent's own words, in short sentences. Leave out what the child asked, and add nothing."
)
_RETOLD = (
    (
        "The child has to have a blood test on friday and cant eat breakfast",
        "You have to have a blood test on Friday. You can't eat breakfast.",
    ),
    ("His rabbit Pip passed away and he keeps asking where he is.", "Your rabbit Pip died."),
    (
        "Her mum and I are selling the house, so she will share a room with Tom.",
        "Your mum and I are selling the house. You will share a room with Tom.",
    ),
)
_NEWS_SENTENCES = 3
_VERBATIM_TURNS = 2
_FOLDED_CHARS = 320
# A first draft keeps close to the facts. "New version" must differ from it.
_FIRST_HEAT, _LATER_HEAT = 0, 0.7


def _asked(said: str, child: Child) -> str:
    return f"Age: {child.age}. Tone: {_TONES[child.tone]}.\nThe parent says: {quoted(said)}"


def _written(script: Script) -> str:
    question, answer = script.question_and_answer
    parts = script.model_dump(include={"opener", "body", "closer"})
    return quoted(parts | {"question": question, "answer": answer})


def messages_for(request: Request) -> list[Message]:
    """The last two turns are verbatim, and older ones are folded into a line."""
    older, recent = request.earlier[:-_VERBATIM_TURNS], request.earlier[-_VERBATIM_TURNS:]
    asked = [_asked(said, request.child) for said in request.notes[len(older) :]]
    asked[1:] = (f"The same talk goes on. Answer this new point.\n{text}" for text in asked[1:])
    if older:
        folded = shorten(" / ".join(request.notes[: len(older)]), _FOLDED_CHARS)
        asked[0] = f"Earlier, the parent said: {quoted(folded)}\n{asked[0]}"
    shown = [(_asked(each.known, each.child), quoted(dict(shown))) for each, shown in _EXAMPLES]
    shown += zip(asked, (_written(turn.explanation) for turn in recent), strict=False)
    return prompt(_SYSTEM, shown, asked[-1])


async def draft(brain: Brain, request: Request, *, anew: bool) -> Script:
    heat = _LATER_HEAT if anew else _FIRST_HEAT
    found = await ask(brain, messages_for(request), _Draft, temperature=heat)
    question = found.question.strip("“”\"'‘’")
    asked = f"“{question}” {found.answer}" if question and found.answer else ""
    return Script(
        opener=found.opener, body=_plainly(found.body), closer=found.closer, if_they_ask=asked
    )


async def plain_news(brain: Brain, request: Request) -> str:
    """Returns only what has happened. Asked to keep to the parent's words, a small model adds
    some, so it is held to them while it decodes.
    """
    words = {*words_of(request.known), *GRAMMAR, "died"} - request.words_for_the_child
    # "The child starts" becomes "you start".
    words = {form for word in words for form in (word, re.sub(r"(?<=\w\w\w)s$", "", word))}
    words -= {"child", "child's"}
    forms = sorted({form for word in words for form in (word, word.capitalize())})
    word = f"({'|'.join(forms)})"
    shape = create_model(
        "News", __base__=Shape, news=(str, Field(pattern=f"^{word}([.,]? {word})*[.]$"))
    )
    examples = [(f"Note: {quoted(note)}", quoted({"news": news})) for note, news in _RETOLD]
    messages = prompt(_RETELLING, examples, f"Note: {quoted(request.known)}")
    found = await ask(brain, messages, shape, max_tokens=100, tries=1)
    return _plainly(" ".join(sentences(dict(found)["news"])[:_NEWS_SENTENCES]))


def _plainly(text: str) -> str:
    """A model says this however it is told not to."""
    return text.replace("passed away", "died")
