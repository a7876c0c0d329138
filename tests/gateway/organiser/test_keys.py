import json

from typer.testing import CliRunner

from almanac_cli.commands.keys import app
from tests.gateway.callers import refusal
from tests.gateway.organiser.calls import ask


def embed(client, key):
    headers = {"Authorization": f"Bearer {key}"}
    return client.post("/v1/embeddings", json={"input": "a moth"}, headers=headers).status_code


def test_a_key_is_counted_limited_and_revoked_and_only_its_hash_is_stored(open_gateway):
    client = open_gateway()
    key = ask(client, "POST", "keys", json={"name": "Otters", "limit": "2/day"}).json()["key"]
    assert [embed(client, key) for _ in range(3)] == [200, 200, 429]
    (listed,) = ask(client, "GET", "keys").json()
    assert (listed["name"], listed["requests"]) == ("Otters", 2)
    ask(client, "PATCH", "keys/Otters", json={"limit": None}).raise_for_status()
    assert embed(client, key) == 200
    assert refusal(ask(client, "POST", "keys", json={"name": "otters"})) == (409, "conflict")
    ask(client, "DELETE", "keys/Otters").raise_for_status()
    assert embed(client, key) == 401
    stored = client.wiring.settings.home.glob("records.sqlite*")
    assert key.encode() not in b"".join(file.read_bytes() for file in stored)


def test_a_key_from_the_command_works_at_once_on_every_gateway(
    open_gateway, redis_url, monkeypatch
):
    gateways = [open_gateway(redis_url=redis_url) for _ in range(2)]
    monkeypatch.setenv("ALMANAC_REDIS_URL", redis_url)
    made = json.loads(CliRunner().invoke(app, ["keys", "add", "Otters", "--json"]).stdout)
    assert [embed(gateway, made["key"]) for gateway in gateways] == [200, 200]
    (listed,) = json.loads(CliRunner().invoke(app, ["keys", "list", "--json"]).stdout)
    assert listed["requests"] == 2 and made["key"] not in str(listed)
    CliRunner().invoke(app, ["keys", "revoke", "Otters"])
    assert [embed(gateway, made["key"]) for gateway in gateways] == [401, 401]
