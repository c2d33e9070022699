"""Faults under `nedag serve` alone. After each, a run ends once and earlier work is unharmed."""

import socket
import sqlite3
import time
from contextlib import closing

import psutil
import pytest

from nedag_store.sweeper import sweep
from tests.faults.either_set_up import EitherSetUp, wait_until_gone
from tests.support.installation import Installation, table
from tests.support.processes import full_disk, has_loaded, is_running, wait_for
from tests.support.server import nedag
from tests.support.site import Site


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("embedded")
    with Installation("embedded", folder, max_run_memory_mb=700) as installation:
        yield installation


@pytest.fixture
def site(installation):
    yield installation
    installation.assert_unharmed()


class TestOwnMachine(EitherSetUp):
    pass


def test_a_killed_computation_starts_again_and_gives_the_same_graph(site):
    run_id, child = site.frozen_run()
    child.kill()
    assert site.assert_succeeds_once(run_id)["attempts"] == 2
    undisturbed = site.server.submit(site.larger)
    site.assert_succeeds_once(undisturbed)
    first, second = (site.server.call("GET", f"/runs/{r}/result") for r in (run_id, undisturbed))
    assert first["edges"]
    assert [(edge["source"], edge["target"]) for edge in first["edges"]] == [
        (edge["source"], edge["target"]) for edge in second["edges"]
    ]


def test_a_run_goes_on_after_the_machine_has_slept(site):
    run_id, child = site.frozen_run()
    server, worker = psutil.Process(site.server.pid), psutil.Process(site.server.worker_pid())
    for process in (server, worker):
        process.suspend()
    time.sleep(site.settings["lease_seconds"] + 1)
    for process in (server, worker, child):  # the worker may wake last
        process.resume()
        time.sleep(0.7)
    assert site.assert_succeeds_once(run_id)["attempts"] == 1


def test_a_computation_killed_three_times_fails_clearly(site):
    run_id, child = site.frozen_run()
    for _ in range(2):
        site.holder.hold_next()
        child.kill()
        child = site.held(besides=[child])
    child.kill()
    run = site.server.wait(run_id)
    assert (run["status"], run["error"]["code"]) == ("failed", "interrupted")
    assert "Run it again" in run["error"]["message"]


def test_deletion_ends_the_computation(site):
    project = site.server.call("POST", "/projects", json={})["id"]
    run_id, child = site.frozen_run(site.server.upload(table(), project_id=project))
    site.server.call("DELETE", f"/projects/{project}")
    wait_until_gone(child)
    assert site.server.api.get(f"/runs/{run_id}").status_code == 404


def test_a_run_past_its_memory_fails_alone(site):
    workers = site.worker_pids()
    large = site.server.submit(site.server.upload(table(8, 2000)), likelihood="exact")
    beside = site.server.submit(site.small)
    run = site.server.wait(large)
    assert (run["status"], run["error"]["code"], run["attempts"]) == ("failed", "memory_limit", 1)
    assert "limit of 700 MB" in run["error"]["message"]
    site.assert_succeeds_once(beside)
    assert site.worker_pids() == workers


def test_an_upload_cut_short_replaces_nothing(site):
    request = site.server.api.build_request(
        "POST", "/datasets", data={"project_id": site.project}, files={"file": table(12, 600)}
    )
    body = request.read()
    headers = b"".join(b"%s: %s\r\n" % pair for pair in request.headers.raw)
    with socket.create_connection(("127.0.0.1", site.server.port)) as connection:
        connection.sendall(b"POST /api/v1/datasets HTTP/1.1\r\n" + headers + b"\r\n" + body[:9000])
    site.assert_succeeds_once(site.server.submit(site.small))
    assert site.server.call("GET", f"/projects/{site.project}")["dataset"]["id"] == site.small


def test_runs_outlive_a_kill_of_everything(site):
    running, _ = site.frozen_run()
    others = [site.server.submit(site.larger, seed=seed) for seed in (1, 2)]
    for process in site.processes:
        process.kill()
    site.start_all()
    assert site.assert_succeeds_once(running)["attempts"] == 2
    for run_id in others:
        site.assert_succeeds_once(run_id)


def test_cancel_ends_the_computation(site):
    run_id, child = site.frozen_run()
    cancelled = site.server.call("POST", f"/runs/{run_id}/cancel")
    assert cancelled["status"] == "cancelled"
    wait_until_gone(child)
    assert site.server.run(run_id) == cancelled
    assert site.server.api.get(f"/runs/{run_id}/result").status_code == 409


def test_a_run_has_every_core_only_while_it_is_alone(site):
    cores = site.settings["worker_cores"]
    alone, child = site.frozen_run()
    beside = site.server.submit(site.small)
    site.assert_succeeds_once(beside)
    child.resume()
    site.assert_succeeds_once(alone)
    assert f"run {alone}: computing on {cores} of {cores} cores" in site.log()
    assert f"run {beside}: computing on 1 of {cores} cores" in site.log()


def test_draws_have_only_the_time_that_their_run_has_left(site):
    run_id = site.server.submit(site.small)
    site.server.wait(run_id)
    with closing(sqlite3.connect(site.server.data_dir / "nedag.sqlite")) as database, database:
        database.execute("UPDATE runs SET seconds = 7199 WHERE id = ?", [run_id])
    site.holder.hold_next()
    site.server.call("POST", f"/runs/{run_id}/stability", json={"draws": 1})
    run = site.server.wait(run_id, lambda run: run["stability"]["status"] != "running")
    assert (run["status"], run["stability"]["error"]["code"]) == ("succeeded", "time_limit")
    assert "7,200 seconds" in run["stability"]["error"]["message"]
    wait_for(lambda: not site.computations(), "the draw to be ended")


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


def test_only_the_workers_children_load_the_learner(site):
    if not psutil.LINUX:
        pytest.skip("reads the processes' memory maps")
    workers = [psutil.Process(pid) for pid in site.worker_pids()]
    for process in (psutil.Process(site.server.pid), *workers):
        assert not has_loaded(process, "libtorch")
        assert not has_loaded(process, "llvmlite")
    assert all(any(has_loaded(c, "llvmlite") for c in worker.children()) for worker in workers)


def test_the_worker_leaves_when_its_server_is_killed(installation):
    """It comes last, since it ends the installation."""
    family = installation.server.descendants()
    assert family
    psutil.Process(installation.server.pid).kill()
    wait_until_gone(*family)
