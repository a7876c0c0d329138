"""The shapes of `/v1/audio/transcriptions`, which are OpenAI's."""

from pydantic import ConfigDict

from almanac_contracts.base import Value
from almanac_contracts.limits import MAX_AUDIO_BYTES

# The file, and the form around it.
MAX_UPLOAD_BYTES = MAX_AUDIO_BYTES + 64 * 1024


class Transcription(Value):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "Scan my receipts."}]})

    text: str
