"""The advisor: everything that a page, a REST caller or a terminal can ask of Mothback."""

import time
from collections.abc import Callable
from pathlib import Path
from threading import Event

from almanac_advisor import board, bundles, notes
from almanac_advisor.jargon import restore_names
from almanac_advisor.memory import Memory, blank_conversation
from almanac_advisor.replies.speaker import Speaker
from almanac_advisor.replies.talk import Talk
from almanac_advisor.routing.classifier import Classifier
from almanac_advisor.routing.router import Router
from almanac_advisor.seal.sealer import Sealer
from almanac_advisor.tools import tool_named
from almanac_advisor.tools.definition import TurnContext
from almanac_advisor.tools.ideas import reworded
from almanac_advisor.turn import Events, TurnServices, TurnStream
from almanac_advisor.watchdog import Watchdog
from almanac_contracts.base import Value
from almanac_contracts.cards import IdeaEdit
from almanac_contracts.conversations import Conversation, ConversationStore
from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_contracts.events import Action, Correction, TurnRequest
from almanac_contracts.fields import DEFAULT_FIELD, Library
from almanac_contracts.limits import MAX_IDEA_CHARS
from almanac_contracts.models import Brain, Embedder
from almanac_contracts.verdicts import Check

# How often a reply looks in the store for an interruption.
_LOOK_SECONDS = 0.1


def _readable(text: str) -> str:
    if len(text) > MAX_IDEA_CHARS:
        raise TooLargeError(
            f"That is {len(text):,} characters, and the limit is {MAX_IDEA_CHARS:,}. Shorten it."
        )
    # JSON can carry half of a surrogate pair, which nothing can store or send on.
    return text.encode(errors="replace").decode().strip()


class Advisor:
    """Private fields exist only for a caller who is `keyed`."""

    def __init__(
        self,
        library: Library,
        embedder: Embedder,
        brain: Brain,
        conversations: ConversationStore,
        *,
        cache_dir: Path,
        brain_routes: bool = False,
        max_replies: int = 4,
        patience: float = 20,
    ) -> None:
        """`brain_routes` lets even an untuned brain route unclear messages.

        Beyond `max_replies` at once, or after `patience` silent seconds, replies are templated.
        """
        self.memory = Memory(conversations)
        self._library = library
        self._brain = brain
        self._patience = patience
        self._sealer = Sealer(embedder, cache_dir)
        self._services = TurnServices(
            self.memory,
            Router(Classifier(embedder, cache_dir), brain_routes),
            Talk(embedder, cache_dir),
            Speaker(max_replies),
        )

    def warm_up(self) -> None:
        """Fits the router to the embedder, or loads that from the cache. Turns need not wait."""
        self._services.router.classifier.warm_up()

    def check(
        self, idea: str, field: str = DEFAULT_FIELD, *, keyed: bool = False, quick: bool = False
    ) -> Check:
        """The verdict, with its seal."""
        view = self._library.open(field, keyed=keyed)
        return self._sealer.press(view.check(_readable(idea), quick=quick), view)

    def correct(
        self, text: str, field: str = DEFAULT_FIELD, *, keyed: bool = False
    ) -> tuple[str, tuple[Correction, ...]]:
        """Restores the event's jargon in a transcript."""
        return restore_names(text, self._library.open(field, keyed=keyed).pack)

    def run_tool(
        self,
        action: Action,
        field: str | None = None,
        *,
        session_id: str | None = None,
        keyed: bool = False,
    ) -> Value:
        """A tool's card, with no turn and no brain. Without `session_id`, nothing is stored."""
        tool = tool_named(action.tool)
        args = tool.validate(action.args)
        outcome = tool.run(self._context(session_id, field, keyed), args)
        if session_id:
            self.memory.change(session_id, outcome.change)
        return outcome.card

    def turn(
        self, request: TurnRequest, cancel: Event, *, keyed: bool = False, prose: bool = True
    ) -> Events:
        """A bad request raises here. The events themselves always end with `done` or `error`.

        The reply stops when `cancel` is set, the events are closed, `memory.stop` is called or
        the conversation's next turn begins. With `prose` off, the brain is not called.
        """
        if (request.message is None) == (request.action is None):
            raise BadInputError("Send either a `message` or an `action`.")
        if request.action:
            tool_named(request.action.tool).validate(request.action.args)
        message = _readable(request.message or "")
        context = self._context(request.session_id, request.field, keyed)
        corrections: tuple[Correction, ...] = ()
        if not request.verbatim:
            message, corrections = restore_names(message, context.view.pack)
        is_stopped = self._take_the_floor(context.conversation, not request.session_id, cancel)
        watchdog = Watchdog(self._brain, self._patience, is_stopped) if prose else None
        stream = TurnStream(self._services, context, watchdog)
        return stream.events(request.action or message, corrections)

    def edit_idea(
        self, session_id: str, idea_id: str, edit: IdeaEdit, *, keyed: bool = False
    ) -> Conversation:
        context = self._context(session_id, None, keyed)
        old = board.idea_by_id(context.conversation, idea_id)
        rewritten = context.checked(reworded(old, edit.pitch)) if edit.pitch else None

        def change(latest: Conversation) -> Conversation:
            current = board.idea_by_id(latest, idea_id)
            idea = rewritten or current
            idea = idea.model_copy(update={"title": edit.title or idea.title})
            return board.put(latest, idea, activate=edit.active)

        return self.memory.change(session_id, change)

    def import_bundle(self, bundle: Conversation, *, keyed: bool = False) -> Conversation:
        """A new conversation, under a new id."""
        conversation = bundles.restore(bundle, self._context(None, bundle.field, keyed))
        self.memory.store.create(conversation)
        return conversation

    def field_notes(self, session_id: str, *, keyed: bool = False) -> str:
        return notes.field_notes(self._context(session_id, None, keyed))

    def chapter(self, session_id: str, *, keyed: bool = False) -> str:
        return notes.chapter(self._context(session_id, None, keyed))

    def _context(self, session_id: str | None, field: str | None, keyed: bool) -> TurnContext:
        """The conversation, or an unsaved blank one, moved to `field` if that names another."""
        conversation = (
            self.memory.get(session_id)
            if session_id
            else blank_conversation(field or DEFAULT_FIELD)
        )
        view = self._library.open(field or conversation.field, keyed=keyed)
        if field and field != conversation.field:
            conversation = self.memory.move(conversation.session_id, field)
        return TurnContext(view, self._sealer, conversation)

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
