"""Uses a running gateway as a builder would: a streamed turn, and a voice note."""

import json
from collections.abc import Iterator
from functools import partial
from importlib.resources import files

from pydantic import BaseModel, TypeAdapter, ValidationError

from almanac_cli.doctor.findings import Finding, examine
from almanac_contracts.errors import UnavailableError
from almanac_contracts.events import CardEvent, DoneEvent, ErrorEvent, StartEvent, TurnEvent
from almanac_contracts.models import ModelStatus
from almanac_serving.client import ServiceClient, lines

_IDEA = "An app that scans my supermarket receipts into a budget"
# espeak-ng saying "A garden planner for small children".
_VOICE_NOTE = "voice-note.ogg"
_WORDS = ("garden", "small", "children")
_LOGS = "The gateway's log has more."


class _Status(BaseModel):
    models: dict[str, ModelStatus]


class _Heard(BaseModel):
    transcript: str


def examine_deployment(url: str, key: str | None) -> Iterator[Finding]:
    gateway = ServiceClient("gateway", url, key)
    models: dict[str, ModelStatus] = {}

    def read_status() -> str:
        models.update(gateway.ask(_Status, "GET", "/api/status").models)
        return url

    reached = examine("gateway", read_status, "Check the address, and that it has started.")
    yield reached
    if reached.state != "ok":
        return
    for role, model in models.items():
        if model.state == "ready":
            yield Finding("ok", role, model.id)
        else:
            trouble = model.detail or "Run the doctor again in a minute."
            yield Finding("FAIL", role, f"{model.id} is {model.state}. {trouble}")
    yield examine("turn", partial(_turn, gateway), _LOGS)
    yield examine("transcription", partial(_transcription, gateway), _LOGS)


def _turn(gateway: ServiceClient) -> str:
    read: TypeAdapter[TurnEvent] = TypeAdapter(TurnEvent)
    with gateway.stream("POST", "/api/agent-turn", json={"message": _IDEA}) as response:
        try:
            events = [read.validate_json(line) for line in lines(response)]
        except ValidationError as error:
            raise UnavailableError("The stream is not the Almanac's NDJSON.") from error
    match events:
        case [StartEvent(session_id=session_id), *_]:
            gateway.request("DELETE", f"/api/sessions/{session_id}")
    match events, [event.data for event in events if isinstance(event, CardEvent)]:
        case [*_, ErrorEvent(message=message)], _:
            raise UnavailableError(message)
        case [*_, DoneEvent()], [card]:
            if "content-length" in response.headers:
                raise UnavailableError(
                    "The reply came all at once. Turn off the proxy's buffering."
                )
            notices = [event.text for event in events if event.type == "notice"]
            return " ".join([f"{len(events)} events, verdict {card.get('verdict')}.", *notices])
    raise UnavailableError("The stream ended early. A proxy may be cutting it off.")


def _transcription(gateway: ServiceClient) -> str:
    note = {"audio": (_VOICE_NOTE, files(__package__).joinpath(_VOICE_NOTE).read_bytes())}
    heard = gateway.ask(_Heard, "POST", "/api/transcribe", files=note).transcript
    if not any(word in heard.lower() for word in _WORDS):
        raise UnavailableError(f"It heard {json.dumps(heard)}. Check ALMANAC_ASR_MODEL.")
    return f"Heard {json.dumps(heard)}"
