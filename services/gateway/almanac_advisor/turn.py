"""One turn: route, run one tool, send its card, speak, and save."""

import logging
import secrets
import time
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from almanac_advisor.board import BoardFullError
from almanac_advisor.memory import Change, Memory, unchanged, with_turn
from almanac_advisor.replies.brief import Brief
from almanac_advisor.replies.speaker import Speaker
from almanac_advisor.replies.talk import Talk, ask_which
from almanac_advisor.routing.router import Route, Router
from almanac_advisor.tools import tool_named
from almanac_advisor.tools.definition import BadArgumentsError, TurnContext
from almanac_advisor.watchdog import Watchdog, excuse
from almanac_contracts.conversations import Trace, Turn
from almanac_contracts.errors import AlmanacError, BadInputError, NotFoundError
from almanac_contracts.events import (
    Action,
    CardEvent,
    Correction,
    DoneEvent,
    ErrorEvent,
    NoticeEvent,
    StartEvent,
    TokenEvent,
    ToolEvent,
    TurnEvent,
)
from almanac_search.query_vectors import QueryVectors

logger = logging.getLogger(__name__)
Events = Generator[TurnEvent, None, None]

_BAD_ARGUMENTS = "I could not make use of that as it stands. Could you put it more briefly?"


@dataclass(frozen=True)
class TurnServices:
    """What every turn shares."""

    memory: Memory
    router: Router
    talk: Talk
    speaker: Speaker


@dataclass
class _Draft:
    """A turn as far as it has got."""

    message: str
    corrections: tuple[Correction, ...]
    route: Route
    card: CardEvent | None = None
    reply: str = ""
    notices: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    brain_spoke: bool = False
    timings_ms: dict[str, float] = field(default_factory=dict)
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    at: datetime = field(default_factory=lambda: datetime.now(UTC))

    def turn(self, field: str, stopped: bool) -> Turn:
        action = self.route.action
        return Turn(
            id=self.id,
            at=self.at,
            field=field,
            message=self.message,
            corrections=self.corrections,
            card=self.card,
            reply=self.reply,
            notices=tuple(self.notices),
            stopped=stopped,
            trace=Trace(
                routed_by=self.route.routed_by,
                tool=action.tool if action else None,
                args=action.args if action else {},
                rung=self.route.rung,
                voice="brain" if self.brain_spoke else "template",
                dropped=tuple(self.dropped),
                timings_ms=self.timings_ms,
            ),
        )


class TurnStream:
    """One turn's events. Without a watchdog, the reply comes from templates."""

    def __init__(
        self, services: TurnServices, context: TurnContext, watchdog: Watchdog | None
    ) -> None:
        self._services = services
        self._context = context
        self._watchdog = watchdog
        self._session_id = context.conversation.session_id
        self._vectors = QueryVectors()
        self._began = time.perf_counter()

    def events(self, said: str | Action, corrections: tuple[Correction, ...]) -> Events:
        """Yields the turn's events. Whatever goes wrong, the last is `done` or `error`."""
        yield StartEvent(session_id=self._session_id, corrections=corrections)
        try:
            yield from self._run(said, corrections)
        except AlmanacError as error:
            yield ErrorEvent(code=error.code, message=str(error))
        except Exception:
            logger.exception("A turn failed")
            yield ErrorEvent(code="internal", message="Something broke on our side. Try again.")

    def _run(self, said: str | Action, corrections: tuple[Correction, ...]) -> Events:
        if isinstance(said, Action):
            message = tool_named(said.tool).button.format_map(said.args)
            route = Route("button", said)
        else:
            with self._vectors.shared():
                message, route = (
                    said,
                    self._services.router.route(said, self._context, self._watchdog),
                )
        draft = _Draft(message, corrections, route)
        self._clock(draft, "route")
        draft.notices += filter(None, [route.notice])
        if route.action:
            action = route.action
            yield ToolEvent(name=action.tool, args=action.args, routed_by=route.routed_by)
        brief, change = yield from self._work(draft)
        _say(draft, brief.lead)
        # Saved now as well, so that whatever the builder has seen outlives a crash.
        try:
            self._save(draft, stopped=True, change=change)
        except BoardFullError as full:
            draft.notices.append(str(full))
        try:
            yield from self._tell(draft, brief)
        except GeneratorExit:
            with suppress(AlmanacError):
                self._save(draft, stopped=True)
            raise
        self._clock(draft, "done")
        self._save(draft, stopped=self._is_stopped())
        yield DoneEvent(reply=draft.reply)

    def _work(self, draft: _Draft) -> Generator[TurnEvent, None, tuple[Brief, Change]]:
        route, context = draft.route, self._context
        if route.rung == "asked":
            return Brief(ask_which(route.intents)), unchanged
        if not route.action:
            with self._vectors.shared():
                talk = self._services.talk.reply(route.intents[0], draft.message, context)
            return Brief(talk), unchanged
        tool = tool_named(route.action.tool)
        try:
            args = tool.validate(route.action.args)
            with self._vectors.shared():
                preview = tool.preview(context, args)
            yield from filter(None, [preview])
            with self._vectors.shared():
                outcome = tool.run(context, args)
        except BadArgumentsError:
            return Brief(_BAD_ARGUMENTS), unchanged
        except (BadInputError, NotFoundError) as lacking:
            return Brief(str(lacking)), unchanged
        idea = outcome.idea
        data = outcome.card.model_dump(mode="json")
        draft.card = CardEvent(kind=tool.name, data=data, idea=idea.id if idea else None)
        if idea and idea.check and idea.check.caveat:
            draft.notices.append(idea.check.caveat)
        return outcome.brief, outcome.change

    def _tell(self, draft: _Draft, brief: Brief) -> Events:
        if draft.card:
            self._clock(draft, "card")
            yield draft.card
        yield from (NoticeEvent(text=text) for text in draft.notices)
        yield TokenEvent(text=draft.reply)
        # One brain call a turn: on a Space, each one is charged to the visitor.
        if brief.cue and self._watchdog and not draft.route.used_brain:
            sentences = self._services.speaker.speak(
                brief.cue, brief.lead, self._context.conversation, self._watchdog, draft.dropped
            )
            try:
                with closing(sentences):
                    for sentence in sentences:
                        self._clock(draft, "first_sentence")
                        draft.brain_spoke = True
                        yield _say(draft, sentence)
            except AlmanacError as error:
                logger.warning("The brain took no part in a reply: %s", error)
                draft.notices.append(excuse(error))
                yield NoticeEvent(text=draft.notices[-1])
        if brief.closing and not draft.reply.endswith("?") and not self._is_stopped():
            yield _say(draft, brief.closing)

    def _is_stopped(self) -> bool:
        return bool(self._watchdog and self._watchdog.is_stopped())

    def _clock(self, draft: _Draft, moment: str) -> None:
        draft.timings_ms.setdefault(moment, round((time.perf_counter() - self._began) * 1000, 1))

    def _save(self, draft: _Draft, stopped: bool, change: Change = unchanged) -> None:
        turn = draft.turn(self._context.conversation.field, stopped)
        self._services.memory.change(
            self._session_id, lambda latest: with_turn(change(latest), turn)
        )


def _say(draft: _Draft, text: str) -> TokenEvent:
    piece = f"{' ' if draft.reply else ''}{' '.join(text.split())}"
    draft.reply += piece
    return TokenEvent(text=piece)
