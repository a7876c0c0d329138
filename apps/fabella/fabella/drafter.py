"""Has a model write a script, and tell the news again if a check refuses it."""

from textwrap import shorten

from pydantic import Field

from app_kit.models import Brain, Message, Shape, ask, prompt, quoted
from app_kit.sentences import is_whole, sentences
from fabella.explanation import Child, Request, Script, Tone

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
    "Turn a parent's note into one or two short sentences that the parent says to their "
    '{age}-year-old. Use "you" for the child. Keep the same facts and add nothing.'
)
_NEWS_SENTENCES = 2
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
    asked = [_asked(said, request.child) for said in (*(t.said for t in recent), request.said)]
    asked[1:] = (f"The same talk goes on. Answer this new point.\n{text}" for text in asked[1:])
    if older:
        folded = shorten(" / ".join(turn.said for turn in older), _FOLDED_CHARS)
        asked[0] = f"Earlier, the parent said: {quoted(folded)}\n{asked[0]}"
    shown = [(_asked(each.said, each.child), quoted(dict(shown))) for each, shown in _EXAMPLES]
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
    """Returns only what has happened. Shown its own faulty draft, a small model repeats it."""
    task = _RETELLING.format(age=request.child.age)
    reply = await brain.write(prompt(task, (), f"Note: {quoted(request.known)}"), max_tokens=70)
    said = (sentence.strip('"“”') for sentence in sentences(reply.text))
    return _plainly(" ".join([*filter(is_whole, said)][:_NEWS_SENTENCES]))


def _plainly(text: str) -> str:
    """A model says this however it is told not to."""
    return text.replace("passed away", "died")
