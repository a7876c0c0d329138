"""Turns a wish into a tool's arguments, by looking up what its words point at."""

import re

from pydantic import JsonValue

from almanac_advisor.board import active_idea
from almanac_advisor.memory import last_turn, pages_in_focus
from almanac_advisor.prizes import prizes_meant, prizes_named
from almanac_advisor.routing import references
from almanac_advisor.routing.intents import ABOUT_A_PAGE, PROFILE, Intent, Wish
from almanac_advisor.routing.subjects import title_in, topic_of
from almanac_advisor.tools.builder import MAX_PROFILE_CHARS
from almanac_advisor.tools.definition import TurnContext
from almanac_advisor.tools.projects import page_titled, pages_named
from almanac_advisor.words import clip, stems, words
from almanac_contracts.cards import MAX_TITLE_CHARS
from almanac_contracts.conversations import Conversation
from almanac_contracts.events import Action
from almanac_contracts.packs import phrases_in
from almanac_contracts.pages import PageRef
from almanac_contracts.verdicts import Seal, score_name

Arguments = dict[str, JsonValue]


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


_NEWEST = _any(r"new|newest|newly|latest|recent(?:ly)?|fresh(?:est)?|just|today|lately|last|date")
_LIKED = _any(r"likes?d?|popular\w*|top|best|trending|hot(?:test)?|love[ds]|favou?rites?|hearts")
_MORE = _any(r"more|next|rest")
_OWN_IDEA = _any(
    r"bold\w*|it|this|mine|my (?:idea|pitch|one)|twist|angle|spin|variations?|weirder|stranger"
    r"|wilder|braver|pivot|nearby|stand out|differentiate"
)
_GAP_TOPIC = re.compile(r"\b(?:in|around|about|for|involving|related to) (.+)", re.IGNORECASE)
_NO_TOPIC = "area build event field hackathon here idea inspiration space track weekend wood"
_NAMING = re.compile(
    r"\b(?:(?:call|name|title) (?:it|this|that)|rename .*?\b(?:to|as)|as|called|named|titled"
    r"|under(?: the (?:name|title))?) (?!well\b|is\b|an? |my |one |the )[\"“']?([^\"”:,.!?]+)",
    re.IGNORECASE,
)
_DROPPING = _any(
    r"drop|remove|forget|skip|ditch|scrap|no longer|not|don'?t|never ?mind|instead of|rather than"
    r"|give up on|take off|stop"
)
_CLAUSE = re.compile(
    r"[,;.] |\b(?:but|and)(?= (?:add|go|aim|keep|drop|remove|not|focus|do|switch|just)\b)"
    r"|(?=\b(?:instead of|rather than|not)\b)",
    re.IGNORECASE,
)
_ADDING = _any(r"also|add|too|as well|plus|on top|another|throw in|include")
_CLEARING = _any(r"(?:clear|reset|remove|drop|forget|no) (?:all |any )?(?:of )?(?:my |the )?goals")


def _list(message: str, context: TurnContext) -> Arguments:
    arguments: Arguments = {}
    last = context.conversation.turns[-1].trace if context.conversation.turns else None
    if last and last.tool == "list_projects" and _MORE.search(message):
        offset = last.args.get("offset")
        seen = len(context.conversation.shown.pages) + (offset if isinstance(offset, int) else 0)
        arguments = last.args | {"offset": seen}
    if tracks := prizes_named(context.view.pack.prizes, message):
        arguments = {"track": tracks[0].id}
    if _NEWEST.search(message):
        arguments["sort"] = "newest"
    elif _LIKED.search(message):
        arguments["sort"] = "likes"
    return arguments


def _search(message: str, conversation: Conversation) -> Action:
    active = active_idea(conversation)
    topic = topic_of(message)
    if active and not stems(topic) - stems("idea mine"):
        topic = active.pitch
    return Action(tool="search_projects", args={"query": topic or message})


def _cited(page: PageRef, context: TurnContext) -> Action:
    field: Arguments = {"field": page.field} if "," in context.conversation.field else {}
    return Action(tool="get_project", args={"page": page.page, **field})


def _open(message: str, context: TurnContext) -> Action:
    conversation, shown = context.conversation, context.conversation.shown
    number = references.page_number(message)
    if number is None:
        if gap := references.counted_in(shown.gaps, message):
            return Action(tool="research", args={"idea": gap.pitch})
        if references.counted_in(shown.ideas, message):
            return Action(tool="score_idea", args=_idea(message, conversation))
        if references.counts_an_item(message):
            page = references.counted_in(shown.pages, message)
            return _cited(page, context) if page else Action(tool="get_project")
        title = title_in(message)
        named = phrases_in(message, [page.title for page in shown.pages])
        if title and not title.isdigit():
            page = page_titled(context.view.pages(), max(named, key=len, default=title))
            if page:
                return Action(tool="get_project", args={"title": page.title})
        number = references.any_number(message)
    if number is not None and (fields := phrases_in(message, conversation.field.split(","))):
        return Action(tool="get_project", args={"page": number, "field": max(fields, key=len)})
    for page in shown.pages:
        if page.page == number:
            return _cited(page, context)
    if number is not None:
        return Action(tool="get_project", args={"page": number})
    subject = stems(title) - stems("closest echo link match mentioned nearest overlap cited")
    for page in shown.pages:
        if not subject or subject <= stems(page.title):
            return _cited(page, context)
    return Action(tool="get_project", args={"title": title} if title else {})


def _asked_about(message: str, context: TurnContext) -> Action:
    """Opens the page that a question names, or else the one that was cited last."""
    if references.page_number(message) is None and not references.counts_an_item(message):
        focus = pages_in_focus(context.conversation)
        for page in pages_named(context.view.pages(), message, focus) or focus:
            return _cited(page, context)
    return _open(message, context)


def _score(message: str, conversation: Conversation) -> Arguments:
    # "Original" and "originality" share a stem, as do "feasible" and "feasibility".
    said = stems(message) | set(words(message))
    named = [key for key in Seal.model_fields if stems(score_name(key)) <= said]
    return _idea(message, conversation) | ({"about": named[0]} if len(named) == 1 else {})


def _gaps(message: str, conversation: Conversation) -> Arguments:
    topic = _GAP_TOPIC.search(message)
    if topic and not _OWN_IDEA.search(message) and stems(topic[1]) - stems(_NO_TOPIC):
        return {"for": f"something that helps with {topic[1].strip('?!. ')}"}
    active = active_idea(conversation)
    just_echoed = conversation.shown.pages and active and active.check and active.check.echoes
    return {"for": active.pitch} if active and (just_echoed or _OWN_IDEA.search(message)) else {}


def _idea(message: str, conversation: Conversation) -> Arguments:
    name = references.idea_meant(message, conversation)
    return {"idea": name} if name else {}


def _save(message: str, conversation: Conversation) -> Arguments:
    naming = _NAMING.search(message.partition(":")[0])
    if not naming:
        return _idea(message, conversation)
    rest = f"{message[: naming.start()]} {naming[0].removesuffix(naming[1])}"
    title = clip(
        re.sub(r"\s+(?:please|for me|on (?:my|the) board)$", "", naming[1]), MAX_TITLE_CHARS
    )
    return _idea(rest + message[naming.end() :], conversation) | {"title": title.strip("'")}


def _profile(intent: Intent, message: str, conversation: Conversation) -> Arguments:
    before = getattr(conversation.profile, intent.value)
    adds = before and intent is not Intent.TIME and message not in before
    # What was said last matters most, so it is the older part that is cut.
    value = clip(f"{message.rstrip('.')}; {before}" if adds else message, MAX_PROFILE_CHARS)
    return {"field": intent.value, "value": value}


def _goals(message: str, context: TurnContext) -> Arguments:
    if _CLEARING.search(message):
        return {"goals": []}
    prizes = context.view.pack.prizes
    wanted: list[str] = []
    unwanted: list[str] = []
    find = prizes_named if prizes_named(prizes, message) else prizes_meant
    for clause in _CLAUSE.split(message):
        ids = [prize.id for prize in find(prizes, clause)]
        (unwanted if _DROPPING.search(clause) else wanted).extend(ids)
    if not wanted and not unwanted:
        last = last_turn(context.conversation)
        wanted = [prize.id for prize in prizes_named(prizes, last.reply if last else "")]
        if len(wanted) != 1:
            return {"goals": [clip(message, 200)]}
    kept = context.conversation.goals if unwanted or _ADDING.search(message) else ()
    return {"goals": [goal for goal in dict.fromkeys((*kept, *wanted)) if goal not in unwanted]}


def action_for(wish: Wish, context: TurnContext) -> Action | None:
    """Returns the tool call for a wish, or nothing if it needs no tool."""
    conversation, intent, text = context.conversation, wish.intent, wish.text
    match intent:
        case Intent.PITCH:
            arguments: Arguments = {"idea": text}
        case Intent.REVISE:
            arguments = {"idea": text, "revises": context.idea(None).title}
        case Intent.SEARCH:
            return _search(text, conversation)
        case Intent.OPEN:
            return _open(text, context)
        case _ if intent in ABOUT_A_PAGE:
            return _asked_about(text, context)
        case Intent.LIST:
            arguments = _list(text, context)
        case Intent.GAPS:
            arguments = _gaps(text, conversation)
        case Intent.SAVE:
            arguments = _save(text, conversation)
        case Intent.SCORE:
            arguments = _score(text, conversation)
        case Intent.PLAN | Intent.SWITCH:
            arguments = _idea(text, conversation)
        case _ if intent in PROFILE:
            arguments = _profile(intent, text, conversation)
        case Intent.GOALS:
            arguments = _goals(text, context)
        case _:
            arguments = {}
    return Action(tool=intent.tool, args=arguments) if intent.tool else None
