"""Lets the brain add its own sentences to a reply, each released once it has been checked."""

from collections.abc import Generator
from contextlib import closing
from threading import BoundedSemaphore

from almanac_advisor.prompts import voice_request
from almanac_advisor.replies.brief import Cue
from almanac_advisor.replies.facts import FactCheck
from almanac_advisor.replies.sentences import split_sentences
from almanac_advisor.watchdog import Watchdog
from almanac_contracts.conversations import Conversation
from almanac_contracts.errors import BusyError

_MOST_SHOWN = 2
_MOST_DROPPED = 2
_TURNS_RECALLED = 5


class Speaker:
    def __init__(self, max_replies: int) -> None:
        self._slots = BoundedSemaphore(max_replies)

    def speak(
        self,
        cue: Cue,
        lead: str,
        conversation: Conversation,
        watchdog: Watchdog,
        dropped: list[str],
    ) -> Generator[str, None, None]:
        """Adds the objection to each withheld sentence to `dropped`. Raises `AlmanacError`."""
        watchdog.require_ready()
        if not self._slots.acquire(blocking=False):
            raise BusyError("The brain is writing as many replies as it can.")
        try:
            brain = watchdog.brain
            request = voice_request(
                cue, conversation, tuned=brain.is_tuned(), count_tokens=brain.count_tokens
            )
            earlier = " ".join(turn.reply for turn in conversation.turns[-_TURNS_RECALLED:])
            facts, shown = FactCheck(cue, lead, earlier), 0
            with closing(watchdog.listen(request)) as outputs:
                for sentence in split_sentences(outputs):
                    if objection := facts.objection(sentence):
                        dropped.append(objection)
                    else:
                        shown += 1
                        yield sentence
                    asked = not objection and sentence.endswith("?")
                    if asked or shown == _MOST_SHOWN or len(dropped) == _MOST_DROPPED:
                        return
        finally:
            self._slots.release()
