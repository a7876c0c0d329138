import random
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta

import pytest
from redis import Redis

from almanac_advisor.memory import blank_conversation
from almanac_contracts.errors import UnavailableError, UnknownSessionError, UnreadableFormatError
from almanac_gateway.stores.redis_conversations import RedisConversations
from almanac_gateway.stores.sqlite_conversations import SqliteConversations
from tests.support.processes import RedisServer, wait_until


@pytest.fixture(params=["sqlite", "redis"])
def connect(request, home):
    """Each call is another gateway's connection to the same store."""
    if request.param == "sqlite":
        return lambda: SqliteConversations(home / "conversations.sqlite")
    url = request.getfixturevalue("redis_url")
    return lambda: RedisConversations(url)


def begin(store, **changes):
    conversation = blank_conversation("fair").model_copy(update=changes)
    store.create(conversation)
    return conversation.session_id


def with_goal(goal):
    return lambda latest: latest.model_copy(update={"goals": (*latest.goals, goal)})


def test_what_one_gateway_saves_another_reads(connect):
    session_id = begin(connect())
    saved = connect().update(session_id, with_goal("naïve 🦉\u2028"))
    assert connect().get(session_id) == saved
    assert list(connect().scan()) == [saved]


def test_changes_at_once_are_all_kept(connect):
    stores = [connect(), connect()]
    session_id = begin(stores[0])
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: stores[n % 2].update(session_id, with_goal(str(n))), range(40)))
    assert sorted(map(int, stores[0].get(session_id).goals)) == list(range(40))


def test_a_change_that_fails_changes_nothing(connect):
    store = connect()
    session_id = begin(store)
    with pytest.raises(ZeroDivisionError):
        store.update(session_id, lambda _: 1 / 0)
    assert store.update(session_id, with_goal("next")).goals == ("next",)


def test_interruptions_are_counted_across_gateways_and_changes(connect):
    session_id = begin(connect())
    assert connect().interruptions(session_id) == 0
    assert connect().interrupt(session_id) == 1
    connect().update(session_id, with_goal("a"))
    assert connect().interruptions(session_id) == 1


@pytest.mark.parametrize("fate", ["deleted", "expired", "never made"])
def test_a_conversation_that_is_gone_is_unknown_and_stays_gone(connect, fate):
    store, session_id = connect(), "guess*"
    if fate == "deleted":
        store.delete(session_id := begin(store))
    elif fate == "expired":
        session_id = begin(store, expires_at=datetime.now(UTC) - timedelta(seconds=2))
    for use in (store.interrupt, store.interruptions, store.get, store.delete):
        with pytest.raises(UnknownSessionError):
            use(session_id)
    with pytest.raises(UnknownSessionError):
        store.update(session_id, with_goal("a"))
    assert list(store.scan()) == []


def test_a_scan_reaches_every_conversation(connect):
    store = connect()
    made = {begin(store) for _ in range(45)}
    assert sorted(conversation.session_id for conversation in store.scan()) == sorted(made)


def test_sqlite_keeps_a_change_made_just_before_kill_9(home):
    path = home / "conversations.sqlite"
    session_id = begin(SqliteConversations(path))
    script = (
        "import os, pathlib, sys\n"
        "from almanac_gateway.stores.sqlite_conversations import SqliteConversations\n"
        "store = SqliteConversations(pathlib.Path(sys.argv[1]))\n"
        "store.update(sys.argv[2], lambda c: c.model_copy(update={'goals': ('kept',)}))\n"
        "store.update(sys.argv[2], lambda c: os.kill(os.getpid(), 9))"
    )
    assert subprocess.run([sys.executable, "-c", script, path, session_id]).returncode == -9
    assert SqliteConversations(path).update(session_id, with_goal("b")).goals == ("kept", "b")


def test_sqlite_leaves_no_word_of_a_deleted_conversation_on_disk(home):
    store = SqliteConversations(home / "conversations.sqlite")
    store.delete(begin(store, goals=("my secret",)))
    assert not any(b"my secret" in file.read_bytes() for file in home.iterdir())


def on_disk(folder, words):
    with suppress(FileNotFoundError):
        return any(words in file.read_bytes() for file in folder.rglob("*") if file.is_file())
    return True


def test_sqlite_wipes_what_expires_with_no_one_asking(home):
    store = SqliteConversations(home / "conversations.sqlite", sweep_seconds=0.05)
    kept = begin(store, goals=("still wanted",))
    begin(store, goals=("my secret",), expires_at=datetime.now(UTC) + timedelta(seconds=1))
    assert store.get(kept).goals
    wait_until(lambda: not on_disk(home, b"my secret"))
    assert store.get(kept).goals == ("still wanted",)


def test_sqlite_leaves_no_scrap_of_expired_ones_among_many_that_grew(home):
    store, chance = SqliteConversations(home / "conversations.sqlite", 600), random.Random(0)
    words = {begin(store): chance.choice(["secret", "public"]) for _ in range(300)}
    for session_id in chance.choices(list(words), k=1500):
        store.update(session_id, with_goal(words[session_id] * chance.choice([3, 20, 200])))
    past = {"expires_at": datetime.now(UTC) - timedelta(days=1)}
    for session_id in (key for key, word in words.items() if word == "secret"):
        store.update(session_id, lambda latest: latest.model_copy(update=past))
    store.sweep()
    assert not on_disk(home, b"secret")
    assert len(list(store.scan())) == list(words.values()).count("public")


@pytest.mark.parametrize("snapshots", ["", "3600 1"], ids=["log", "log and snapshot"])
def test_redis_rewrites_the_files_that_hold_what_expired(tmp_path, snapshots):
    with RedisServer(tmp_path) as server, Redis.from_url(server.url) as redis:
        redis.config_set("save", snapshots, "rdbcompression", "no")
        store = RedisConversations(server.url, sweep_seconds=0.1)
        begin(store, goals=("my secret",), expires_at=datetime.now(UTC) + timedelta(seconds=2))
        if snapshots:
            redis.save()
        wait_until(lambda: on_disk(tmp_path, b"my secret"))
        wait_until(lambda: not on_disk(tmp_path, b"my secret"))
        assert (tmp_path / "dump.rdb").exists() == bool(snapshots)


def test_a_conversation_from_a_newer_release_is_refused_by_name(home):
    path = home / "conversations.sqlite"
    session_id = begin(SqliteConversations(path))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE conversations SET body = json_set(body, '$.version', 2)")
    with pytest.raises(UnreadableFormatError, match="newer release"):
        SqliteConversations(path).get(session_id)


def test_redis_that_is_killed_is_unavailable_and_then_has_lost_nothing(redis_server, redis_url):
    store = RedisConversations(redis_url)
    session_id = begin(store, goals=("kept",))
    redis_server.kill()
    try:
        with pytest.raises(UnavailableError):
            store.get(session_id)
    finally:
        redis_server.start()
    assert store.get(session_id).goals == ("kept",)
