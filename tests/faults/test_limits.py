"""The time cap, a full disk and a backup, on one person's installation."""

import sqlite3
from contextlib import closing

import pytest

from nedag_store.sweeper import sweep
from tests.support.installation import Installation, table
from tests.support.processes import full_disk, is_running, wait_for
from tests.support.server import nedag
from tests.support.site import Site

MOST_SECONDS = 10


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    caps = {"max_run_seconds": MOST_SECONDS}
    with Installation("embedded", tmp_path_factory.mktemp("limits"), **caps) as installation:
        yield installation


@pytest.fixture
def site(installation):
    worker = installation.server.worker_pid()
    yield installation
    installation.assert_succeeds_once(installation.server.submit(installation.small))
    assert installation.server.worker_pid() == worker
    installation.assert_unharmed()


def test_a_run_past_its_time_fails_alone(site):
    run_id, child = site.frozen_run()
    site.assert_succeeds_once(site.server.submit(site.small))
    run = site.server.wait(run_id)
    assert (run["status"], run["error"]["code"], run["attempts"]) == ("failed", "time_limit", 1)
    assert f"{MOST_SECONDS} seconds" in run["error"]["message"]
    assert not is_running(child)


def test_draws_have_only_the_time_that_their_run_has_left(site):
    run_id = site.server.submit(site.small)
    site.server.wait(run_id)
    with closing(sqlite3.connect(site.server.data_dir / "nedag.sqlite")) as database, database:
        database.execute("UPDATE runs SET seconds = ? WHERE id = ?", (MOST_SECONDS - 1e-6, run_id))
    site.server.call("POST", f"/runs/{run_id}/stability", json={"draws": 4})
    run = site.server.wait(run_id, lambda run: run["stability"]["status"] != "running")
    assert (run["status"], run["stability"]["error"]["code"]) == ("succeeded", "time_limit")


def test_a_full_disk_refuses_new_work_clearly_and_loses_none(site):
    api = site.server.api
    run_id, child = site.frozen_run()
    with full_disk(site.server.pid, site.server.worker_pid()):
        upload = {"files": {"file": table(12, 600)}, "data": {"project_id": site.project}}
        for refused in (
            api.post("/datasets", **upload),
            api.post("/runs", json={"dataset_id": site.small}),
            api.patch(f"/projects/{site.project}", json={"name": "Renamed"}),
        ):
            assert (refused.status_code, refused.json()["error"]["code"]) == (507, "disk_full")
        site.assert_unharmed()
        child.resume()
        wait_for(lambda: not is_running(child), "the computation to end")
        assert site.server.run(run_id)["status"] == "running"
    site.assert_succeeds_once(run_id)
    assert site.server.call("GET", f"/projects/{site.project}")["dataset"]["id"] == site.small


def test_a_backup_taken_in_mid_run_restores_and_finishes_that_run(site, tmp_path):
    run_id, child = site.frozen_run()
    done = nedag("backup", tmp_path / "copy", "--data-dir", site.server.data_dir)
    assert done.returncode == 0, done.stderr
    child.resume()
    with Site(tmp_path / "copy") as restored:
        api = restored.client()
        assert site.saved_work(api) == site.saved_work()
        wait_for(lambda: sweep(restored.queue) or restored.queue.get(run_id).status == "queued")
        restored.work()
        assert restored.queue.get(run_id).status == "succeeded"
