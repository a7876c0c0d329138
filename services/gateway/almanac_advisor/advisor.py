"""The advisor: everything that a page, a REST caller or a terminal can ask of Mothback."""

import math
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import BoundedSemaphore, Event

from almanac_advisor import board
from almanac_advisor.context import TurnContext
from almanac_advisor.deciding.decider import Decider
from almanac_advisor.deciding.wording import IDEAS, REVISION
from almanac_advisor.event import LiveEvent
from almanac_advisor.evidence.passages import Passages
from almanac_advisor.evidence.topics import notes as mentors_notes
from almanac_advisor.exports import bundles, notes
from almanac_advisor.gaps.writer import find_gaps, twists
from almanac_advisor.jargon import restore_names
from almanac_advisor.memory import Memory, blank_conversation
from almanac_advisor.removal.removals import Removals
from almanac_advisor.replies.drafts import forms
from almanac_advisor.replies.speaker import TASK, Prompt
from almanac_advisor.seal.sealer import Sealer
from almanac_advisor.standing import Standings, check_of, with_standings, without_standing
from almanac_advisor.tools import COMMANDS, tool_named
from almanac_advisor.tools.builder import SAID
from almanac_advisor.tools.definition import finished
from almanac_advisor.turn import Events, Holding, TurnServices, TurnStream
from almanac_advisor.watchdog import Listener, Watchdog
from almanac_contracts.base import Value
from almanac_contracts.cards import Idea, IdeaEdit
from almanac_contracts.claims import ClaimRequest, OwnClaim
from almanac_contracts.conversations import Bundle, Conversation, ConversationNow, ConversationStore
from almanac_contracts.errors import AlmanacError, BadInputError, TooLargeError, UnavailableError
from almanac_contracts.events import Action, Correction, TurnRequest
from almanac_contracts.fields import DEFAULT_FIELD
from almanac_contracts.gaps import Gap, GapQuery
from almanac_contracts.limits import MAX_IDEA_CHARS
from almanac_contracts.models import Brain, Embedder, Reader
from almanac_contracts.records import RecordStore
from almanac_contracts.verdicts import Check
from almanac_search.library import FieldLibrary
from almanac_search.query_vectors import SharingEmbedder
from almanac_search.verdict.asking import opinion_request
from almanac_search.verdict.restating import job_request

# How often a reply looks in the store for an interruption.
_LOOK_SECONDS = 0.1
# A verdict can take seconds and a board holds a hundred, so a reader of the board waits this long.
_CATCH_UP_SECONDS = 10


def _readable(text: str) -> str:
    if len(text) > MAX_IDEA_CHARS:
        raise TooLargeError(
            f"That is {len(text):,} characters, and the limit is {MAX_IDEA_CHARS:,}. Shorten it."
        )
    # JSON can carry half of a surrogate pair, which nothing can store or send on.
    return text.encode(errors="replace").decode().strip()


class Advisor:
    """Runs turns, tools and exports. Private fields exist only for an organiser."""

    def __init__(
        self,
        library: FieldLibrary,
        embedder: Embedder,
        brain: Brain,
        conversations: ConversationStore,
        records: RecordStore,
        *,
        cache_dir: Path,
        reader: Reader | None = None,
        claims: bool = True,
        holding: Holding = nullcontext,
        max_replies: int = 4,
        patience: float = 60,
        fell_back: Callable[[], object] = lambda: None,
    ) -> None:
        """Beyond `max_replies` at once, or after `patience` silent seconds, no brain is used."""
        embedder = SharingEmbedder(embedder)
        self.memory = Memory(conversations)
        self.event = LiveEvent(records, library, embedder, claims=claims)
        self.removals = Removals(library, conversations, self.event.claims)
        self._library = library
        self._brain, self._reader = brain, reader
        self._watchdog = partial(Watchdog, brain, BoundedSemaphore(max_replies), patience)
        self._sealer = Sealer(embedder, cache_dir)
        self._passages = Passages(embedder, cache_dir)
        self._services = TurnServices(self.memory, Decider(embedder, cache_dir), holding, fell_back)

    def warm_up(self) -> None:
        """Learns from the shipped examples, or loads what was learnt. Turns need not wait."""
        self._services.decider.warm_up()
        for shipped in (mentors_notes(), forms(), [*twists()]):
            self._passages.rank("warm", shipped)

    def warm_up_brain(self) -> None:
        """Has the brain read the beginnings of its commonest prompts, which it then keeps."""
        if self._brain.status().state != "ready":
            return
        reply = Prompt(
            "", blank_conversation(DEFAULT_FIELD), is_taught=self._brain.is_tuned(TASK)
        ).request()
        standing = {"max_tokens": 1, "standing_prompt": True}
        filling = (each.request("") for each in (IDEAS, REVISION, SAID))
        for request in (reply, *filling, job_request(""), opinion_request("", "")):
            list(self._brain.stream(request.model_copy(update=standing), Event()))

    def check(
        self,
        idea: str,
        field: str = DEFAULT_FIELD,
        *,
        as_organiser: bool = False,
        quick: bool = False,
    ) -> Check:
        """Returns the verdict on an idea, with its seal and the claims to it."""
        view = self._library.open(field, as_organiser=as_organiser)
        with self._services.one_request():
            check = Standings(view, self._sealer).assess(_readable(idea), quick=quick)
            return self.event.rivals.noted_on(check, view, quick=quick)

    def claim(self, request: ClaimRequest, *, as_organiser: bool = False) -> OwnClaim:
        """Announces an idea, after putting it on the board if it is new."""
        claims, session_id = self.event.claims, request.session_id
        claims.require_open()
        context = self._context(session_id, None, as_organiser)
        with self._services.one_request():
            idea = context.standings.current(context.idea(_readable(request.idea or "")))
            claim_id = claims.announce(request, idea, context.conversation.field)
        try:
            self.memory.change(session_id, partial(board.put, idea=idea))
        except AlmanacError:
            claims.withdraw(session_id, idea.id)
            raise
        if not any(entry.pitch == idea.pitch for entry in context.conversation.board):
            self.event.count_check(context.with_claims(check_of(idea)))
        return claims.one_of(session_id, claim_id)

    def remove_idea(self, session_id: str, idea_id: str) -> None:
        self.event.claims.withdraw(session_id, idea_id)
        self.memory.remove_idea(session_id, idea_id)

    def stored(self, session_id: str, *, as_organiser: bool, claims: bool = True) -> Conversation:
        """Returns the conversation as it was saved, less what this caller may no longer see."""
        return self.removals.visible(
            self.memory.get(session_id), as_organiser=as_organiser, claims=claims
        )

    def gaps(self, query: GapQuery, field: str, *, as_organiser: bool = False) -> list[Gap]:
        context = self._context(None, field, as_organiser)
        with self._services.one_request():
            return finished(find_gaps(context, query))

    def correct(
        self, text: str, field: str = DEFAULT_FIELD, *, as_organiser: bool = False
    ) -> tuple[str, tuple[Correction, ...]]:
        """Restores the event's jargon in a transcript."""
        return restore_names(text, self._library.open(field, as_organiser=as_organiser).pack)

    def run_tool(
        self,
        action: Action,
        field: str | None = None,
        *,
        session_id: str | None = None,
        as_organiser: bool = False,
    ) -> Value:
        """Returns a tool's card, with no turn. Without `session_id`, nothing is stored."""
        tool = tool_named(action.tool)
        args = tool.validate(action.args)
        with self._services.one_request():
            outcome = finished(tool.work(self._context(session_id, field, as_organiser), args))
        if session_id:
            self.memory.change(session_id, outcome.change)
        return outcome.card

    def turn(
        self, request: TurnRequest, cancel: Event, *, as_organiser: bool = False, prose: bool = True
    ) -> Events:
        """Returns a turn's events, which end with `done` or `error`. A bad request raises here.

        The reply stops when `cancel` is set, the events are closed, `memory.stop` is called or
        the conversation's next turn begins. With `prose` off, the brain is not called.
        """
        if (request.message is None) == (request.action is None):
            raise BadInputError("Send either a `message` or an `action`.")
        if request.action:
            tool_named(request.action.tool).validate(request.action.args)
        if request.command and request.command not in COMMANDS:
            raise BadInputError(f"`command` must be one of: {', '.join(COMMANDS)}.")
        message = _readable(request.message or "")
        context = self._context(request.session_id, request.field, as_organiser)
        corrections: tuple[Correction, ...] = ()
        if not request.verbatim:
            message, corrections = restore_names(message, context.view.pack)
        is_stopped = self._take_the_floor(context.conversation, not request.session_id, cancel)
        brain = self._watchdog(is_stopped) if prose else Listener()
        visible = partial(self.removals.visible, as_organiser=as_organiser)
        stream = TurnStream(self._services, replace(context, brain=brain), visible)
        return stream.events(request.action or message, corrections, request.command)

    def conversation(
        self, session_id: str, field: str | None = None, *, as_organiser: bool = False
    ) -> ConversationNow:
        """Returns the conversation with current standings, after moving it to `field` if given.

        An idea that could not be checked in time has no `check`, and the next call goes on with it.
        """
        conversation, context = self._standing(session_id, field, as_organiser, claims=True)
        now = dict(conversation)
        if context:
            now["board"] = [
                idea.model_copy(update={"check": idea.check and context.with_claims(idea.check)})
                for idea in conversation.board
            ]
        with suppress(UnavailableError):
            now["claims"] = self.event.claims.own(session_id)
        return ConversationNow(**now)

    def edit_idea(
        self, session_id: str, idea_id: str, edit: IdeaEdit, *, as_organiser: bool = False
    ) -> ConversationNow:
        context = self._context(session_id, None, as_organiser)
        old = board.idea_by_id(context.conversation, idea_id)
        with self._services.one_request():
            rewritten = context.rewritten(old, edit.pitch) if edit.pitch else None
        changes: dict[str, object] = {}
        if edit.ticked is not None:
            known = dict.fromkeys((*old.ticked, *context.view.pack.checklist))
            changes["ticked"] = tuple(item for item in known if item in edit.ticked)

        def change(latest: Conversation) -> Conversation:
            current = board.idea_by_id(latest, idea_id)
            idea = (rewritten or current).model_copy(update=changes)
            # A form sends back the title that it was given, which does not make that a chosen one.
            if edit.title and edit.title != old.title:
                idea = board.renamed(idea, edit.title, current)
            return board.put(latest, idea, activate=edit.active)

        self.memory.change(session_id, change)
        return self.conversation(session_id, as_organiser=as_organiser)

    def export_bundle(self, session_id: str, *, as_organiser: bool = False) -> Bundle:
        """Returns the bundle, which outlasts the event and so holds no team's claim."""
        return bundles.export(self._standing(session_id, None, as_organiser, claims=False)[0])

    def import_bundle(self, bundle: Bundle, *, as_organiser: bool = False) -> Conversation:
        """Restores a bundle under a new id, and checks its ideas again."""
        self._library.open(bundle.field, as_organiser=as_organiser)
        conversation = bundles.restore(bundle)
        self.memory.store.create(conversation)
        return self.conversation(conversation.session_id, as_organiser=as_organiser)

    def current_idea(
        self, session_id: str, idea_id: str | None, *, as_organiser: bool = False
    ) -> Idea:
        """Returns a board entry as it stands now, the active one by default."""
        context = self._context(session_id, None, as_organiser)
        wanted = idea_id or context.conversation.active or ""
        return self._kept_current(context, board.idea_by_id(context.conversation, wanted))

    def field_notes(self, session_id: str, *, as_organiser: bool = False) -> str:
        return notes.field_notes(self._caught_up(self._context(session_id, None, as_organiser)))

    def chapter(self, session_id: str, *, as_organiser: bool = False) -> str:
        return notes.chapter(self._caught_up(self._context(session_id, None, as_organiser)))

    def _standing(
        self, session_id: str, field: str | None, as_organiser: bool, *, claims: bool
    ) -> tuple[Conversation, TurnContext | None]:
        """Returns the conversation with no stale standing, and its context if its field opens."""
        try:
            context = self._context(session_id, field, as_organiser)
        except AlmanacError:
            if field:
                raise
            # The builder's own words outlast their field.
            return self.stored(session_id, as_organiser=as_organiser, claims=False), None
        with suppress(AlmanacError):
            self._caught_up(context, _CATCH_UP_SECONDS)
        context = replace(
            context, conversation=self.stored(session_id, as_organiser=as_organiser, claims=claims)
        )
        stale = (i for i in context.conversation.board if not context.standings.is_current(i))
        return with_standings(map(without_standing, stale), context.conversation), context

    def _caught_up(self, context: TurnContext, seconds: float = math.inf) -> TurnContext:
        """Brings the board's standings up to date, the active idea's first, while time lasts."""
        conversation, deadline = context.conversation, time.monotonic() + seconds
        ideas = sorted(conversation.board, key=lambda idea: idea.id != conversation.active)
        current = [self._kept_current(context, i) for i in ideas if time.monotonic() < deadline]
        return replace(context, conversation=with_standings(current, conversation))

    def _kept_current(self, context: TurnContext, idea: Idea) -> Idea:
        with self._services.one_request():
            current = context.standings.current(idea)
        if current is not idea:
            # Straight to the store, since a look at the board does not put off its expiry.
            session_id = context.conversation.session_id
            self.memory.store.update(session_id, partial(with_standings, [current]))
        return current

    def _context(
        self, session_id: str | None, field: str | None, as_organiser: bool
    ) -> TurnContext:
        """Opens the conversation, or an unsaved blank one, moved to `field` if that is given."""
        conversation = (
            self.stored(session_id, as_organiser=as_organiser)
            if session_id
            else blank_conversation(field or DEFAULT_FIELD)
        )
        view = self._library.open(field or conversation.field, as_organiser=as_organiser)
        if field and field != conversation.field:
            conversation = self.removals.visible(
                self.memory.move(conversation.session_id, field), as_organiser=as_organiser
            )
        brain = self._watchdog(lambda: False)
        return TurnContext(
            view, self._sealer, conversation, self.event, self._passages, brain, self._reader
        )

    def _take_the_floor(
        self, conversation: Conversation, is_new: bool, cancel: Event
    ) -> Callable[[], bool]:
        """Interrupts the reply before this one, and returns the test for this one's own end."""
        store, session_id = self.memory.store, conversation.session_id
        if is_new:
            store.create(conversation)
        mine = 0 if is_new else store.interrupt(session_id)
        looked, interrupted = time.monotonic(), False

        def is_stopped() -> bool:
            nonlocal looked, interrupted
            if not interrupted and time.monotonic() - looked >= _LOOK_SECONDS:
                looked, interrupted = time.monotonic(), store.interruptions(session_id) != mine
            return interrupted or cancel.is_set()

        return is_stopped
