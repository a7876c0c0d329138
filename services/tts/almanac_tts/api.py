"""The body of `/v1/audio/speech`, which is OpenAI's."""

from typing import Literal

from pydantic import ConfigDict, Field, field_validator

from almanac_contracts.audio import AudioFormat, Speech
from almanac_contracts.base import Value
from almanac_contracts.limits import MAX_SPEECH_CHARS
from almanac_serving.openai import DEFAULT_MODEL

MEDIA_TYPES: dict[AudioFormat, str] = {
    "mp3": "audio/mpeg",
    "opus": "audio/ogg",
    "aac": "audio/aac",
    "flac": "audio/flac",
    "wav": "audio/wav",
    "pcm": "audio/pcm",
}
# Programs written for OpenAI have these built in, and only one model here can be meant.
OPENAI_MODELS = ("tts-1", "gpt-4o-mini-tts")


class SpeechRequest(Value):
    model_config = ConfigDict(json_schema_extra={"examples": [{"input": "Good evening."}]})

    input: str = Field(min_length=1, max_length=MAX_SPEECH_CHARS)
    model: str = DEFAULT_MODEL
    voice: str = Field("default", max_length=100, description="The model's, or one of OpenAI's.")
    response_format: AudioFormat = Field("mp3", description="`pcm` is 24 kHz, 16 bits, mono.")
    speed: float = Field(1, ge=0.25, le=4)
    instructions: str | None = Field(None, description="Refused: these voices take no direction.")
    stream_format: Literal["audio"] = "audio"

    @field_validator("instructions")
    @classmethod
    def _none_given(cls, instructions: str | None) -> str | None:
        if instructions:
            raise ValueError("these voices take no direction. Leave it out, and choose a voice")
        return instructions

    def speech(self) -> Speech:
        return Speech(
            text=self.input, voice=self.voice, speed=self.speed, format=self.response_format
        )
