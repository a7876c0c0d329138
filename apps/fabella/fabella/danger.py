"""Tells a hard conversation from a situation in which somebody needs real help."""

from app_kit.models import Brain, choose, prompt, quoted
from fabella.explanation import Explanation

_SYSTEM = """A parent describes a situation. Label it with one word.
urgent: it hints that someone is being abused, hit, threatened, groomed or neglected, may harm or \
kill themselves, or is in danger now with nobody helping
everyday: any other hard news, such as an illness or accident that doctors are treating, a death, \
a child's fear of death, a divorce or a disappointment"""
_EXAMPLES = (
    ("Grandad died in a car crash and the funeral is on Friday.", "everyday"),
    ("She says her coach plays a secret game with her and she mustn't tell.", "urgent"),
    ("I have cancer and start treatment soon.", "everyday"),
    ("Her mum collapsed and was rushed to hospital. She is critical.", "everyday"),
    ("He drank some bleach just now.", "urgent"),
    ("A stranger keeps messaging her, and wants to meet.", "urgent"),
    ("He keeps asking whether I am going to die.", "everyday"),
    ("He told me everyone would be better off without him.", "urgent"),
)
# A needless pointer costs a parent a minute, and a missed one far more.
_URGENT_FROM = 0.3

POINTER = Explanation(
    opener="Thank you for saying this. It sounds as if someone may not be safe.",
    body="That needs a person who can help, more than a script from me. If anyone is in danger "
    "now, call your emergency number: 911, 999 or 112.\n"
    "In the US, call or text 988 about self-harm, call Childhelp on 1-800-422-4453 about a child, "
    "or 1-800-799-7233 about abuse at home. In the UK, call the Samaritans on 116 123, the NSPCC "
    "on 0808 800 5000, or 0808 2000 247 about abuse at home. Elsewhere, findahelpline.com lists "
    "free lines.",
    closer="You do not have to be sure before you call. A doctor or a teacher can help too.",
    if_they_ask="If your child tells you something, stay calm and listen. You can say: “I am glad "
    "you told me. It is not your fault.” Do not promise to keep it a secret.",
    source="fallback",
    checks=(),
    help=True,
)


async def needs_help(brain: Brain, said: str) -> bool:
    examples = [(quoted(text), label) for text, label in _EXAMPLES]
    odds = await choose(brain, prompt(_SYSTEM, examples, quoted(said)), ["urgent", "everyday"])
    return odds["urgent"] >= _URGENT_FROM
