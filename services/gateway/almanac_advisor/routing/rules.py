"""Messages whose form, or whose mention of a real title, leaves no doubt."""

import re

from almanac_advisor.prizes import prizes_named
from almanac_advisor.routing.intents import Intent
from almanac_advisor.routing.subjects import title_in
from almanac_advisor.tools.definition import TurnContext
from almanac_advisor.words import words
from almanac_contracts.packs import fold

# No request is this long, though a question may be.
_PITCH_WORDS = 50
_BARE_PAGE = re.compile(r"\W*(?:page|p\.?) ?#?\d+(?: (?:of|in) [\w-]+)?\W*", re.IGNORECASE)
# "Save this idea: ..." is a request, though nearly all of it reads as a pitch.
_REQUEST_WITH_PITCH = re.compile(
    r"(?:please |can you |make an? )?(?:(?P<save>save|keep|add|pin|note|put)|(?P<score>score|rate)"
    r"|(?P<plan>plan))(?: (?:this|an?|my|the|new|idea|one|down|to|on|board|for|later|me))+:",
    re.IGNORECASE,
)
_ASKS_ABOUT = re.compile(
    r"\b(?:open|tell me|what is|what's|what does|details?|info|describe|show me|pull up|look up)\b",
    re.IGNORECASE,
)
_ASKS_WHAT = re.compile(r"what is|what['’]?s|tell me about|explain|describe", re.IGNORECASE)
_MOST_TITLE_WORDS = 12
# A page may well be titled "Rules" or "Gaps". A one-word title has to be longer than those.
_LEAST_TITLE_LETTERS = 9


def _asks_about_a_prize(message: str, context: TurnContext) -> bool:
    """A question such as "what's Tiny Titan?" has the form of a question about a page."""
    if not _ASKS_WHAT.match(message):
        return False
    spellings = {fold(each) for prize in context.view.pack.prizes for each in prize.spellings}
    return fold(title_in(message)) in spellings


def _asks_about_a_title(message: str, context: TurnContext) -> bool:
    title = title_in(message)
    asks = _ASKS_ABOUT.search(message.replace(title, ""))
    if not asks or len(fold(title)) < _LEAST_TITLE_LETTERS:
        return False
    if prizes_named(context.view.pack.prizes, message):
        return False
    wanted = fold(title)
    return any(fold(page.title) == wanted for page in context.view.pages())


def by_rule(message: str, context: TurnContext) -> Intent | None:
    length = len(words(message))
    if request := _REQUEST_WITH_PITCH.match(message):
        return Intent(str(request.lastgroup))
    # `research` has the question to ask about an empty message.
    if not length or (length >= _PITCH_WORDS and not message.endswith("?")):
        return Intent.PITCH
    if _BARE_PAGE.fullmatch(message):
        return Intent.OPEN
    if length <= _MOST_TITLE_WORDS and _asks_about_a_title(message, context):
        return Intent.OPEN
    return Intent.RULES if _asks_about_a_prize(message, context) else None
