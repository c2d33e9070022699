"""Faults under `nedag serve` alone. After each, a run ends once and earlier work is unharmed."""

import socket
import time

import psutil
import pytest

from tests.faults.either_set_up import EitherSetUp, wait_until_gone
from tests.support.installation import Installation, table
from tests.support.processes import has_loaded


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


@pytest.mark.parametrize("doomed", ["run", "project"])
def test_deletion_ends_the_computation(site, doomed):
    project = site.server.call("POST", "/projects", json={})["id"]
    run_id, child = site.frozen_run(site.server.upload(table(), project_id=project))
    site.server.call("DELETE", f"/runs/{run_id}" if doomed == "run" else f"/projects/{project}")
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


def test_a_run_that_asks_for_stability_ends_with_it(site):
    run_id = site.server.submit(site.small, site.knowledge, stability=3)
    assert site.server.wait(run_id)["stability"]["done"] == 3
    result = site.server.call("GET", f"/runs/{run_id}/result")
    assert [edge["stability"] for edge in result["edges"] if edge["origin"] == "required"] == [1]


def test_only_the_workers_children_load_the_learner(site):
    if not psutil.LINUX:
        pytest.skip("reads the processes' memory maps")
    workers = [psutil.Process(pid) for pid in site.worker_pids()]
    for process in (psutil.Process(site.server.pid), *workers):
        assert not has_loaded(process, "libtorch")
    assert not any(has_loaded(worker, "llvmlite") for worker in workers)
    assert all(any(has_loaded(c, "llvmlite") for c in worker.children()) for worker in workers)


def test_the_worker_leaves_when_its_server_is_killed(installation):
    """It comes last, since it ends the installation."""
    family = installation.server.descendants()
    assert family
    psutil.Process(installation.server.pid).kill()
    wait_until_gone(*family)
