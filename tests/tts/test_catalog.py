import pytest

from almanac_serving.settings import Settings
from almanac_tts.catalog import choose


@pytest.mark.parametrize(
    ("settings", "voices"),
    [
        ({"models": "compact"}, ["ljspeech", "ljspeech", "john", "john"]),
        ({"models": "full"}, ["af_heart", "af_nova", "bm_fable", "am_michael"]),
        ({"tts_model": "someone/voices:de/de_DE-eva-low.onnx"}, ["de_DE-eva-low"] * 4),
    ],
)
def test_an_openai_voice_is_its_namesake_or_one_of_like_pitch(settings, voices):
    model = choose(Settings(**settings))
    assert [model.voice(name) for name in ("default", "nova", "fable", "ash")] == voices
