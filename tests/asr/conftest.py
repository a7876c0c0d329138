import pytest

from almanac_asr.local import LocalTranscriber
from almanac_serving.settings import Settings
from tests.support.models import WHISPER


@pytest.fixture(scope="session")
def transcriber():
    transcriber = LocalTranscriber(Settings(asr_model=WHISPER))
    transcriber.load()
    return transcriber
