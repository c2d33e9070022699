"""Workers, Redis and PostgreSQL go away and come back under a lab's server."""

import subprocess

import pytest

from tests.faults.either_set_up import EitherSetUp
from tests.support.installation import Installation
from tests.support.processes import is_running, wait_for
from tests.support.site import Site


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    with Installation("lab", tmp_path_factory.mktemp("lab"), lease_seconds=30) as installation:
        yield installation


@pytest.fixture
def site(installation):
    yield installation
    installation.assert_unharmed()


class TestLab(EitherSetUp):
    pass


def test_a_run_submitted_while_redis_is_down_starts_when_it_is_back(site):
    site.redis.kill()
    run_id = site.server.submit(site.small)
    assert site.server.run(run_id)["status"] == "queued"
    assert site.server.api.get("/health").json()["error"]["code"] == "broker_unavailable"
    site.redis.start()
    site.assert_succeeds_once(run_id)
    wait_for(lambda: site.server.call("GET", "/health")["workers"] == 2, "both workers to count")


def test_runs_outlive_a_redis_that_restarts_empty(site):
    first, one = site.frozen_run()
    second, other = site.frozen_run()
    waiting = [site.server.submit(site.small) for _ in range(2)]
    assert [site.server.run(run_id)["progress"]["queue_place"] for run_id in waiting] == [1, 2]
    site.redis.kill()
    site.redis.start()
    one.resume()
    other.resume()
    for run_id in (first, second, *waiting):
        assert site.assert_succeeds_once(run_id)["attempts"] == 1


def test_a_run_that_ends_while_postgresql_is_down_is_stored_afterwards(site):
    run_id, child = site.frozen_run()
    site.postgres.crash()
    refused = site.server.api.get(f"/runs/{run_id}")
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "database_unavailable")
    child.resume()
    wait_for(lambda: not is_running(child), "the computation to end")
    site.postgres.start()
    site.assert_succeeds_once(run_id)
    site.assert_succeeds_once(site.server.submit(site.small))


def test_a_worker_that_is_stopped_hands_its_run_to_another(site):
    run_id, child = site.frozen_run()
    (worker,) = [worker for worker in site.workers if child in worker.descendants()]
    assert worker.stop() == 0
    assert site.assert_succeeds_once(run_id)["attempts"] == 1
    assert site.server.call("GET", "/health")["workers"] == 1


def test_a_dump_restores_on_another_server(site, tmp_path):
    dump, restored = tmp_path / "nedag.dump", site.postgres.new_database()
    with dump.open("wb") as file:
        command = [site.postgres.program("pg_dump"), "--format=custom"]
        subprocess.run([*command, site.settings["database_url"]], stdout=file, check=True)
    with dump.open("rb") as file:
        command = [site.postgres.program("pg_restore"), "--single-transaction"]
        subprocess.run([*command, "--dbname", restored], stdin=file, check=True)
    with Site(tmp_path, database_url=restored) as other:
        api = other.client()
        assert site.saved_work(api) == site.saved_work()
        assert api.start_run(site.small)["status"] == "queued"
