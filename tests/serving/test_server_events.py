import httpx
import pytest

from almanac_contracts.base import Value
from almanac_contracts.errors import ModelUnavailableError
from almanac_serving.server_events import EVENT_STREAM, read_events, server_sent


class Said(Value):
    text: str


def read(stream: str) -> list[str]:
    """Delivers the stream a byte at a time, so that every line and character is cut."""
    pieces = (bytes([byte]) for byte in stream.encode())
    response = httpx.Response(200, headers={"Content-Type": EVENT_STREAM}, content=pieces)
    return [said.text for said in read_events(response, Said, "test")]


def test_what_is_written_is_read_back():
    texts = ["one", "two\nlines", "a\u2028ь", "[DONE]"]
    assert read("".join(server_sent(Said(text=text) for text in texts))) == texts


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_another_servers_comments_pings_and_folded_data_are_understood(newline):
    stream = (
        ": ping\n\n"
        'id: 1\nevent: chunk\ndata:{"text":\ndata: "a\u2028ь"}\n\n'
        ": ping\n\nevent: ping\n\n"
        "data: [DONE]\n\n"
    )
    assert read(stream.replace("\n", newline)) == ["a\u2028ь"]


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        ("", "hung up"),
        ('data: {"text": "cu', "hung up"),
        ('data: {"error": {"message": "Out of memory"}}\n\n', "mid-reply.*Out of memory"),
    ],
)
def test_a_stream_that_does_not_reach_its_end_is_an_error(ending, reason):
    with pytest.raises(ModelUnavailableError, match=reason):
        read(f'data: {{"text": "one"}}\n\n{ending}')
