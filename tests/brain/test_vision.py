"""Images in chat, through OpenAI's own client, on both runtimes of a real model."""

from pathlib import Path

import openai
import pytest
from PIL import Image

from almanac_brain.app import create_app
from almanac_brain.vision import app as vision_app
from almanac_brain.vision.images import open_image, with_plain_images
from almanac_contracts.models import BrainRequest, ChatMessage, Picture
from almanac_serving import on_demand
from almanac_serving.settings import Settings
from tests.support import models
from tests.support.pictures import Shape, about, as_url, circle, encoded
from tests.support.processes import serving

HEIC = Path(__file__).parents[1] / "data" / "red-above-blue.heic"


def as_shown(url):
    message = ChatMessage(role="user", images=(Picture(url=url),))
    return open_image(
        with_plain_images(BrainRequest(messages=(message,))).messages[0].images[0].url
    )


def client_of(url):
    return openai.OpenAI(base_url=f"{url}/v1", api_key="-", max_retries=0)


@pytest.fixture(
    scope="module", params=["transformers", pytest.param("llama.cpp", marks=pytest.mark.full)]
)
def client(request, tmp_path_factory):
    """A brain service, which passes images on to a vision service."""
    spec = models.SMOLVLM
    if request.param == "llama.cpp":
        spec = tmp_path_factory.mktemp("vision") / "smolvlm.gguf"
        spec.symlink_to(models.gguf(models.SMOLVLM, "f16"))
        projector = models.gguf(models.SMOLVLM, "f16", "--mmproj")
        spec.with_name("mmproj-model-f16.gguf").symlink_to(projector)
    with (
        pytest.MonkeyPatch.context() as patch,
        serving(vision_app.create_app(Settings(vision_model=str(spec)))) as vision_url,
        serving(create_app(Settings(brain_model=models.SMOLLM, vision_url=vision_url))) as url,
        client_of(url) as client,
    ):
        patch.setattr(on_demand, "PATIENCE_SECONDS", 600)
        client.vision = str(spec)
        assert client.models.list().data[1].state == "idle"
        yield client


def test_an_image_goes_to_the_vision_model_and_is_seen(client):
    options = {"model": "default", "max_tokens": 40, "temperature": 0}
    question = "What colour is the circle? <image> <__media__>"
    reply = client.chat.completions.create(
        messages=about(circle("red"), question=question), **options
    )
    assert reply.model == client.vision
    assert "red" in reply.choices[0].message.content.lower()
    parsed = client.chat.completions.parse(
        messages=about(circle("blue")), response_format=Shape, **options
    )
    assert parsed.choices[0].message.parsed == Shape(colour="blue")


def test_the_brain_by_name_refuses_an_image(client):
    with pytest.raises(openai.UnprocessableEntityError, match="sees no images"):
        client.chat.completions.create(model=models.SMOLLM, messages=about(circle("red")))


@pytest.mark.parametrize(
    ("urls", "status", "cause"),
    [
        (lambda own: [f"{own}/healthz"], 422, "No address is fetched"),
        (lambda own: [encoded(b"not a picture")], 422, "damaged, or is not"),
        (lambda own: [circle("red")[:200]], 422, "damaged, or is not"),
        (lambda own: [as_url(Image.new("L", (8, 8)), "EPS")], 422, "damaged, or is not"),
        (lambda own: [as_url(Image.new("1", (8_000, 8_000)))], 413, "52,000,000 pixels"),
        (lambda own: [encoded(bytes(21 * 2**20))], 413, "20 MB"),
        (lambda own: [circle("red")] * 5, 413, "4 images"),
    ],
)
def test_a_bad_image_is_refused_by_its_cause_and_loads_no_model(urls, status, cause):
    with serving(vision_app.create_app(Settings())) as url, client_of(url) as client:
        with pytest.raises(openai.APIStatusError, match=cause) as refusal:
            client.chat.completions.create(model="default", messages=about(*urls(url)))
        assert refusal.value.status_code == status
        assert client.models.list().data[0].state == "idle"


def test_a_photo_is_turned_as_its_camera_says_and_scaled_down():
    photo = Image.new("RGB", (4_000, 2_000), "blue")
    photo.paste("red", (0, 0, 2_000, 2_000))
    exif = Image.Exif()
    exif[0x0112] = 6
    shown = as_shown(as_url(photo, "JPEG", exif=exif))
    assert shown.size == (512, 1_024)
    assert shown.getpixel((256, 100))[0] > 200 > shown.getpixel((256, 900))[0]


def test_a_heic_photo_is_turned_once():
    shown = as_shown(encoded(HEIC.read_bytes()))
    assert shown.size == (64, 128)
    assert shown.getpixel((32, 10))[0] > 200 > shown.getpixel((32, 118))[0]


def test_a_clear_background_is_white_and_sixteen_bits_keep_their_greys():
    assert as_shown(as_url(Image.new("RGBA", (8, 8)))).getpixel((0, 0)) == (255, 255, 255)
    assert as_shown(as_url(Image.new("I;16", (8, 8), 2**15))).getpixel((0, 0)) == (128, 128, 128)
