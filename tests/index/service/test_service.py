import shutil
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from almanac_contracts.errors import BadInputError
from almanac_contracts.fields import DEFAULT_FIELD
from almanac_index.app import create_app
from almanac_index.service import refresher
from almanac_index.service.jobs import JobQueue, JobRequest
from almanac_index.service.settings import IndexSettings
from almanac_search.stores.files import FileStore
from tests.support.fields import RECORDS, write_records
from tests.support.processes import wait_until


@pytest.fixture
def source(tmp_path):
    write_records(tmp_path / "fair.jsonl", RECORDS[:8])
    return tmp_path / "fair.jsonl"


@pytest.fixture
def small_default(builder):
    builder.build(DEFAULT_FIELD, RECORDS[:2])


@contextmanager
def service(builder, **settings):
    with TestClient(create_app(IndexSettings(**settings), builder)) as client:
        yield client


def finished(client, count):
    def jobs():
        ended = [job for job in client.get("/v1/jobs").json() if job["state"] in ("done", "failed")]
        return len(ended) >= count and ended

    return wait_until(jobs)


def test_it_waits_for_its_store_then_serves_the_starter_though_the_source_fails(builder, tmp_path):
    root = tmp_path / "fields"
    root.write_text("a file where the folder should be")
    builder = replace(builder, store=FileStore(root))
    with service(builder, index_sources=f"{DEFAULT_FIELD}={tmp_path}/gone.csv") as client:
        wait_until(lambda: "cannot be built yet" in client.get("/readyz").text)
        assert client.get("/readyz").status_code == 503
        root.unlink()
        [job] = finished(client, 1)
        assert client.get("/readyz").status_code == 200
    assert job["state"] == "failed"
    assert "gone.csv" in job["error"]["message"]
    assert builder.store.open(DEFAULT_FIELD).manifest.info.pages == 125


@pytest.mark.usefixtures("small_default")
def test_a_job_reports_its_progress_and_summary_and_needs_force_to_shrink(builder, source):
    with service(builder, index_sources=f"fair={source}", index_every_minutes=0) as client:
        assert finished(client, 1)[0]["summary"]["added"] == 8
        write_records(source, RECORDS[:1])
        started = client.post("/v1/jobs", json={"field": "fair"})
        assert started.status_code == 202
        assert finished(client, 2)[0]["error"]["code"] == "source_shrank"
        forced = client.post("/v1/jobs", json={"field": "fair", "force": True}).json()
        finished(client, 3)
        job = client.get(f"/v1/jobs/{forced['id']}").json()
        assert (job["state"], job["summary"]["removed"]) == ("done", 7)
        assert job["progress"] == {"stage": "Storing the field", "done": 1, "total": 1}
        assert client.get("/v1/jobs/nothing").json()["error"]["code"] == "unknown_job"


@pytest.mark.usefixtures("small_default")
def test_the_schedule_picks_up_a_change_with_the_columns_that_were_mapped(builder, tmp_path):
    source, draft = tmp_path / "fair.csv", tmp_path / "draft.csv"
    source.write_text("Zeta,Omega\nHive Ear,Hears when a colony of bees will swarm.\n")
    builder.index(str(source), "fair", columns=["title=Zeta", "description=Omega"])
    with service(builder, index_sources=f"fair={source}", index_every_minutes=0.01) as client:
        finished(client, 1)
        draft.write_text(source.read_text() + "Tide Clock,Tells surfers when the tide turns.\n")
        shutil.move(draft, source)
        wait_until(lambda: builder.store.open("fair").manifest.info.searchable == 2)


@pytest.mark.usefixtures("small_default")
def test_a_caller_needs_an_organisers_key_and_cannot_name_a_source(builder, source):
    with service(builder, api_keys="team", organiser_keys="sesame") as client:
        assert client.post("/v1/jobs", json={"field": "fair"}).status_code == 401
        assert client.get("/v1/jobs", headers={"Authorization": "Bearer no"}).status_code == 401
        assert client.get("/v1/jobs", headers={"Authorization": "Bearer team"}).status_code == 403
        client.headers["Authorization"] = "Bearer sesame"
        unconfigured = client.post("/v1/jobs", json={"field": "fair"})
        assert unconfigured.status_code == 404
        assert "ALMANAC_INDEX_SOURCES" in unconfigured.text
        named = client.post("/v1/jobs", json={"field": "fair", "source": str(source)})
        assert named.status_code == 422
        assert client.get("/v1/jobs").json() == []


@pytest.mark.usefixtures("small_default")
def test_a_damaged_default_field_is_repaired_by_its_scheduled_refresh(builder, source, home):
    (entries,) = home.glob(f"fields/{DEFAULT_FIELD}/*/entries.bin")
    entries.write_bytes(bytes(entries.stat().st_size))
    with service(builder, index_sources=f"{DEFAULT_FIELD}={source}") as client:
        assert finished(client, 1)[0]["summary"]["unchanged"] == 2


def test_the_queue_and_its_history_are_bounded():
    queue = JobQueue()
    assert len({queue.add(JobRequest(field="fair")).id for _ in range(5)}) == 1
    for _ in range(150):
        queue.add(JobRequest(field="fair"))
        queue.update(queue.take(0).id, state="done")
    assert len(queue.newest_first()) == 101


def test_the_pause_after_an_outage_doubles_up_to_a_quarter_of_an_hour(monkeypatch):
    monkeypatch.setattr(refresher, "time", SimpleNamespace(monotonic=lambda: 0))
    retry = None
    pauses = [(retry := refresher._next_retry(retry)).due for _ in range(10)]
    assert pauses == [5, 10, 20, 40, 80, 160, 320, 640, 900, 900]


def test_sources_are_read_from_the_environment(monkeypatch):
    monkeypatch.setenv("ALMANAC_INDEX_SOURCES", "a=hf:org, b-2 = /data/x=1.csv,")
    assert IndexSettings().index_sources == {"a": "hf:org", "b-2": "/data/x=1.csv"}
    monkeypatch.setenv("ALMANAC_INDEX_SOURCES", "hf:org")
    with pytest.raises(BadInputError, match="NAME=SOURCE"):
        IndexSettings()
