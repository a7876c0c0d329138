"""One suite for both stores."""

import json
import multiprocessing
import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import httpx
import numpy as np
import pytest
from qdrant_client import QdrantClient

from almanac_contracts.errors import ConflictError, UnavailableError, UnreadableFormatError
from almanac_index.build import FieldBuilder
from almanac_search.array_index import ArrayIndex
from almanac_search.library import FieldLibrary
from almanac_search.stores.files import FileStore
from almanac_search.stores.qdrant import QdrantStore
from almanac_search.stores.store import Build
from tests.support import qdrant_front
from tests.support.fields import BUILT_IDEA
from tests.support.processes import free_port, serving

pytestmark = pytest.mark.filterwarnings("ignore:Payload indexes", "ignore:Local mode")

NAME = "test-sample"
# Local mode lives in one process, and on one thread.
across_processes = pytest.mark.parametrize("connect", ["files", "qdrant-http"], indirect=True)


def edition(build, /, pages=None, **info):
    """The same build under other particulars, cut down to its first pages."""
    kept = build.pages[:pages]
    entries = [entry for entry in build.entries if entry.page.page <= len(kept)]
    info = build.manifest.info.model_copy(
        update={"pages": len(kept), "searchable": len(entries), **info}
    )
    return Build(build.manifest.model_copy(update={"info": info}), kept, entries, build.parts)


def publish(store, build):
    with store.lock(build.manifest.info.name):
        store.publish(build)


def in_child(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join()
    return child.exitcode


def test_a_build_comes_back_as_it_was_stored(store, sample):
    ledger = json.dumps({"version": 1, "marks": [os.urandom(1_050_000).hex()]}).encode()
    big = replace(sample, parts={**sample.parts, "ledger": ledger})
    publish(store, big)
    loaded = Build.load(store.open(NAME))
    assert (loaded.manifest, loaded.pages, loaded.parts) == (big.manifest, big.pages, big.parts)
    for got, given in zip(loaded.entries, big.entries, strict=True):
        assert (got.page, got.passages, got.terms) == (given.page, given.passages, given.terms)
        assert np.array_equal(got.vectors, given.vectors)


def test_pages_are_found_by_number_and_entries_come_in_the_order_asked(store, sample):
    publish(store, sample)
    stored = store.open(NAME)
    found = stored.numbered([13, 20, 2])
    assert {number: page.blank for number, page in found.items()} == {13: True, 2: False}
    assert stored.numbered([]) == {}
    assert [entry.page.page for entry in stored.entries([7, 2, 14])] == [7, 2, 14]
    assert stored.entries([]) == []


def test_searches_agree_with_a_shelf_in_memory_and_ties_go_to_the_lower_page(store, sample):
    publish(store, sample)
    stored, search_index = store.open(NAME), ArrayIndex(sample.entries)
    first, kite = sample.entries[0], sample.entries[-1]
    assert stored.nearest(first.vectors[0], 50) == search_index.nearest(first.vectors[0], 50)
    assert stored.nearest(kite.vectors[0], 2) == [14, 15]
    assert stored.matching(first.terms, 50) == search_index.matching(first.terms, 50)
    assert stored.matching(kite.terms, 2) == [14, 15]
    assert stored.matching({12345: 1.0}, 5) == stored.matching({}, 5) == []


def test_every_store_gives_the_same_verdicts(store, sample, library, builder, tmp_path):
    reference = replace(builder, store=FileStore(tmp_path))
    publish(reference.store, sample)
    publish(store, sample)
    fields = [FieldLibrary(b).open(NAME) for b in (reference, replace(builder, store=store))]
    for idea in (BUILT_IDEA, "a diary for flying kites", "match volunteers with animal shelters"):
        assert fields[0].check(idea) == fields[1].check(idea)


def test_a_field_with_no_pages_finds_nothing(store, sample):
    publish(store, edition(sample, pages=0))
    stored, entry = store.open(NAME), sample.entries[0]
    assert stored.nearest(entry.vectors[0], 5) == stored.matching(entry.terms, 5) == []
    assert stored.pages() == []


def test_a_reader_keeps_its_build_while_the_next_is_published(store, connect, sample):
    publish(store, sample)
    old = store.open(NAME)
    publish(connect(), edition(sample, pages=3, build="second"))
    assert store.current(NAME) == "second"
    assert len(store.open(NAME).pages()) == 3
    assert Build.load(old).pages == sample.pages


def test_fields_stand_side_by_side_and_are_removed_alone(store, sample, home):
    publish(store, sample)
    publish(store, edition(sample, pages=2, name="test-sample-2"))
    assert {NAME, "test-sample-2"} <= set(store.names())
    FieldBuilder(store, None, home).remove(NAME)
    assert NAME not in store.names()
    assert (store.current(NAME), store.open(NAME)) == (None, None)
    assert len(store.open("test-sample-2").pages()) == 2


def test_a_field_has_one_builder_at_a_time(store, connect):
    with store.lock(NAME):
        with pytest.raises(ConflictError, match="being built"), connect().lock(NAME):
            pass
        with connect().lock("test-other"):
            pass
    with connect().lock(NAME):
        pass


@across_processes
def test_no_verdict_fails_while_builds_are_swapped(store, connect, sample, builder):
    publish(store, sample)
    library = FieldLibrary(replace(builder, store=connect()))
    seen = set()
    with ThreadPoolExecutor() as pool:
        for number in range(4):
            swap = pool.submit(publish, store, edition(sample, build=f"b{number}"))
            while not swap.done():
                assert library.open(NAME).check(BUILT_IDEA).verdict == "echo"
            swap.result()
            seen.add(library.open(NAME).info.build)
    assert seen == {"b0", "b1", "b2", "b3"}


@across_processes
def test_a_builder_killed_at_any_write_leaves_a_whole_field_and_frees_its_lock(
    store, connect, sample
):
    publish(store, sample)
    shorter = edition(sample, pages=3, build="shorter")

    def die_at(step):
        steps = count()

        def mortal(write):
            def call(*args, **kwargs):
                if next(steps) == step:
                    os.kill(os.getpid(), signal.SIGKILL)
                return write(*args, **kwargs)

            return call

        doomed = connect(lease_seconds=0.2)
        with doomed.lock(NAME):
            os.fsync, httpx.Client.send = mortal(os.fsync), mortal(httpx.Client.send)
            doomed.publish(shorter)

    for step in count():
        code = in_child(lambda: die_at(step))  # noqa: B023
        stored = store.open(NAME)
        whole = shorter if stored.manifest.info.build == "shorter" else sample
        assert Build.load(stored).pages == whole.pages
        if whole is shorter:
            break
        assert code == -signal.SIGKILL
    assert step > 5


def test_a_full_disk_leaves_the_old_field_and_no_litter(home, sample):
    store = FileStore(home)
    publish(store, sample)

    def fill(limit):
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        with pytest.raises(UnavailableError, match="Nothing was changed"):
            publish(store, edition(sample, build="next"))

    for limit in (100, 5_000, 40_000):
        assert in_child(lambda: fill(limit)) == 0  # noqa: B023
        assert Build.load(store.open(NAME)).pages == sample.pages
        assert {path.name for path in (home / NAME).iterdir()} == {"current", store.current(NAME)}


def test_a_newer_format_is_refused_as_such(store, sample):
    publish(store, replace(sample, manifest=sample.manifest.model_copy(update={"format": 99})))
    with pytest.raises(UnreadableFormatError, match="newer release"):
        store.open(NAME)


def test_qdrant_keeps_no_more_than_the_last_two_builds(sample):
    client = QdrantClient(":memory:")
    for build in "abc":
        publish(QdrantStore(client), edition(sample, pages=2, build=build))
    names = {collection.name for collection in client.get_collections().collections}
    assert names == {"almanac-locks", f"almanac_{NAME}_b", f"almanac_{NAME}_c"}


def test_a_stalled_builder_that_lost_its_lease_publishes_nothing(sample):
    client = QdrantClient(":memory:")
    stalled, eager = QdrantStore(client, 600), QdrantStore(client, 0.1)
    with stalled.lock(NAME):
        publish(eager, sample)
        with pytest.raises(ConflictError, match="took over"):
            stalled.publish(edition(sample, build="late"))
    assert eager.current(NAME) == sample.manifest.info.build


def test_qdrant_is_reached_directly_whatever_proxy_is_set(monkeypatch):
    with serving(qdrant_front.create_app()) as url, monkeypatch.context() as patch:
        for name in ("no_proxy", "NO_PROXY"):
            patch.delenv(name, raising=False)
        for name in ("http_proxy", "HTTP_PROXY"):
            patch.setenv(name, f"http://127.0.0.1:{free_port()}")
        assert QdrantStore.connect(url).names() == []


def test_qdrant_out_of_reach_is_an_error_and_not_a_verdict_until_it_returns(sample, builder):
    port, front = free_port(), qdrant_front.create_app()
    with serving(front, port) as url:
        store = QdrantStore.connect(url)
        publish(store, sample)
        library = FieldLibrary(replace(builder, store=store))
        field = library.open(NAME)
    for ask in (library.fields, lambda: library.open(NAME), lambda: field.check(BUILT_IDEA)):
        with pytest.raises(UnavailableError, match="Qdrant"):
            ask()
    with serving(front, port):
        assert library.open(NAME).check(BUILT_IDEA).verdict == "echo"
