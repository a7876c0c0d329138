"""Every caller here is made up inside this process: no request leaves it."""

import pytest
from fastapi.testclient import TestClient

from almanac_contracts.errors import BadInputError, RateLimitedError
from almanac_gateway.guards.callers import VISITOR_HEADER, Caller
from almanac_gateway.guards.rates import Rates
from almanac_gateway.organiser.keys import Holder
from almanac_gateway.settings import GatewaySettings
from tests.gateway.callers import RECEIPTS, refusal, turn
from tests.support.processes import RedisServer

ELSEWHERE = {"Origin": "https://elsewhere.example"}
ROOM = "192.0.2.7"


def from_peer(app, peer="127.0.0.1"):
    return TestClient(app, base_url="http://localhost:7860", client=(peer, 50000))


def visitor(name):
    return Caller(address=ROOM, visitor=name, holder=Holder())


def admitted(rates, caller, requests):
    for done in range(requests):
        try:
            rates.admit(caller)
        except RateLimitedError:
            return done
    return requests


def test_without_keys_only_a_plain_caller_on_this_machine_is_trusted(gateway_with):
    app = gateway_with()
    assert from_peer(app).get("/v1/models").status_code == 200
    assert from_peer(app, "::1").get("/metrics", headers={"Host": "[::1]:7860"}).status_code == 200
    assert from_peer(app, ROOM).get("/v1/models").status_code == 401
    for headers in [
        {"Host": "almanac.example"},
        {"Host": "localhost.elsewhere.example"},
        {"Host": "[broken"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"X-Forwarded-Host": "localhost"},
        {"Forwarded": "for=127.0.0.1"},
        {"X-Real-IP": "127.0.0.1"},
        {"Origin": "null"},
        ELSEWHERE,
    ]:
        assert from_peer(app).get("/v1/models", headers=headers).status_code == 401, headers


def test_on_a_space_nobody_is_trusted_without_a_key(gateway_with, monkeypatch):
    monkeypatch.setenv("SPACE_ID", "someone/almanac")
    assert from_peer(gateway_with()).get("/v1/models").status_code == 401


def test_being_on_this_machine_does_not_open_a_private_field(gateway_with):
    assert from_peer(gateway_with()).get("/api/atlas?field=secret").status_code == 404


def test_another_sites_page_can_ask_for_a_verdict_but_cannot_reach_a_conversation(client):
    session_id = turn(client, RECEIPTS)[0]["session_id"]
    assert client.post("/api/check", json={"idea": RECEIPTS}, headers=ELSEWHERE).status_code == 200
    for path in ("/api/agent-turn", "/api/chapter", "/api/tools/compare_ideas"):
        response = client.post(path, json={"session_id": session_id}, headers=ELSEWHERE)
        assert refusal(response) == (403, "forbidden")
    session = f"/api/sessions/{session_id}"
    assert client.get(session, headers=ELSEWHERE).status_code == 403
    assert client.get(session, headers={"Origin": "http://testserver"}).status_code == 200
    behind_a_proxy = {"Origin": "https://almanac.example", "Sec-Fetch-Site": "same-origin"}
    assert client.get(session, headers=behind_a_proxy).status_code == 200


def test_the_page_runs_only_its_own_scripts_and_only_the_hub_may_frame_it(client):
    policy = client.get("/").headers["content-security-policy"].split("; ")
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'self' https://huggingface.co" in policy
    assert not any("unsafe" in rule for rule in policy)


@pytest.mark.parametrize(
    ("path", "megabytes"), [("/api/check", 2), ("/api/sessions/import", 9), ("/api/transcribe", 27)]
)
def test_a_body_over_the_limit_is_refused_on_its_stated_length(client, path, megabytes):
    response = client.post(path, content=b"", headers={"Content-Length": str(megabytes * 10**6)})
    assert refusal(response) == (413, "too_large")


def test_a_visitor_over_the_limit_is_told_when_to_come_back_and_others_go_on(gateway_with):
    client = from_peer(gateway_with(rate_limit="2/hour"), ROOM)
    replies = [client.get("/api/pack", headers={VISITOR_HEADER: "ada"}) for _ in range(3)]
    assert refusal(replies[2]) == (429, "rate_limited")
    assert 0 < int(replies[2].headers["retry-after"]) <= 3600
    assert client.get("/api/pack", headers={VISITOR_HEADER: "bo"}).status_code == 200
    assert client.get("/api/status", headers={VISITOR_HEADER: "ada"}).status_code == 200


def test_a_conversation_is_limited_like_a_visitor(gateway_with):
    client = TestClient(gateway_with(rate_limit="1/hour"))
    body = {"message": "hello", "session_id": turn(client, "hello")[0]["session_id"]}
    assert [client.post("/api/agent-turn", json=body).status_code for _ in range(2)] == [200, 429]


def test_a_room_of_200_is_served_beside_a_runaway_script():
    rates = Rates(GatewaySettings())
    assert admitted(rates, visitor(None), 5000) == 1200
    assert all(admitted(rates, visitor(f"builder {n}"), 15) == 15 for n in range(200))


def test_inventing_names_does_not_lift_the_limit_of_an_address():
    rates = Rates(GatewaySettings(rate_limit="2/hour"))
    assert sum(admitted(rates, visitor(str(n)), 1) for n in range(200)) == 80


def test_each_key_has_its_own_limit():
    rates = Rates(GatewaySettings(key_rate_limit="3/hour"))
    teams = [Caller(address=ROOM, visitor=None, holder=Holder("team", key)) for key in "ab"]
    assert [admitted(rates, team, 10) for team in teams] == [3, 3]


def test_off_lifts_every_limit():
    rates = Rates(GatewaySettings(rate_limit="off", key_rate_limit="1/hour"))
    assert admitted(rates, visitor("ada"), 500) == 500
    assert admitted(rates, Caller(address=ROOM, visitor=None, holder=Holder("team", "a")), 5) == 5


def test_gateways_share_their_counts_through_redis_and_count_alone_without_it(tmp_path):
    with RedisServer(tmp_path) as redis:
        settings = GatewaySettings(rate_limit="4/hour", redis_url=redis.url)
        first, second = Rates(settings), Rates(settings)
        assert (admitted(first, visitor("ada"), 3), admitted(second, visitor("ada"), 3)) == (3, 1)
    assert admitted(first, visitor("bo"), 10) == 4


def test_a_mistyped_setting_is_named(monkeypatch):
    monkeypatch.setenv("ALMANAC_RATE_LIMIT", "lots")
    with pytest.raises(BadInputError, match=r"ALMANAC_RATE_LIMIT: Write a rate such as"):
        GatewaySettings()
