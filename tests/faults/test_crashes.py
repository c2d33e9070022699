"""One suite for both set-ups. After each fault, a run ends once and earlier work is unharmed."""

import socket
from contextlib import closing

import psutil
import pytest

from nedag_store.broker import Broker
from nedag_store.config import Config
from tests.support.installation import SET_UPS, Installation, table
from tests.support.processes import is_running, wait_for


@pytest.fixture(scope="module", params=SET_UPS)
def installation(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    with Installation(request.param, folder, max_run_memory_mb=700) as installation:
        yield installation


@pytest.fixture
def site(installation):
    yield installation
    installation.assert_unharmed()


def wait_until_gone(*processes):
    wait_for(lambda: not any(map(is_running, processes)), f"{processes} to end")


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


def test_a_computation_killed_three_times_fails_clearly(site):
    run_id, child = site.frozen_run()
    for _ in range(2):
        child.kill()
        child = site.freeze(besides=[child])
    child.kill()
    run = site.server.wait(run_id)
    assert (run["status"], run["error"]["code"]) == ("failed", "interrupted")
    assert "Run it again" in run["error"]["message"]


def test_a_killed_workers_run_is_taken_over_and_nothing_lingers(site):
    run_id, child = site.frozen_run()
    worker = child.parent().parent()
    orphans = worker.children(recursive=True)
    worker.kill()
    child.resume()
    wait_until_gone(*orphans)
    for lone in site.workers:
        if lone.pid == worker.pid:
            lone.kill()
            lone.start()
    assert site.assert_succeeds_once(run_id)["attempts"] == 2


def test_runs_outlive_a_kill_of_everything(site):
    running, _ = site.frozen_run()
    others = [site.server.submit(site.larger, seed=seed) for seed in (1, 2)]
    for process in site.processes:
        process.kill()
    site.start_all()
    assert site.assert_succeeds_once(running)["attempts"] == 2
    for run_id in others:
        site.assert_succeeds_once(run_id)


def test_a_message_delivered_again_changes_nothing(site):
    run_id, child = site.frozen_run()
    config = Config(data_dir=site.server.data_dir, broker_url=site.settings.get("broker_url"))
    with closing(Broker(config)) as broker:
        for repeated in (run_id, run_id, site.first_run, "unknown"):
            assert broker.wake(repeated)
        wait_for(lambda: broker.backlog() == 0, "the messages to be taken")
    child.resume()
    assert site.assert_succeeds_once(run_id)["attempts"] == 1
    assert site.log().count(f"run {run_id}: started") == 1


def test_cancel_ends_the_computation(site):
    run_id, child = site.frozen_run()
    cancelled = site.server.call("POST", f"/runs/{run_id}/cancel")
    assert cancelled["status"] == "cancelled"
    wait_until_gone(child)
    assert site.server.run(run_id) == cancelled
    assert site.server.api.get(f"/runs/{run_id}/result").status_code == 409


@pytest.mark.parametrize("doomed", ["run", "project"])
def test_deletion_ends_the_computation(site, doomed):
    project = site.server.call("POST", "/projects", json={})["id"]
    run_id = site.server.submit(site.server.upload(table(12, 600), project_id=project))
    child = site.freeze()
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


def test_a_run_has_every_core_only_while_it_is_alone(site):
    cores = site.settings["worker_cores"]
    alone, child = site.frozen_run()
    beside = site.server.submit(site.small)
    site.assert_succeeds_once(beside)
    child.resume()
    site.assert_succeeds_once(alone)
    assert f"run {alone}: computing on {cores} of {cores} cores" in site.log()
    assert f"run {beside}: computing on 1 of {cores} cores" in site.log()


def test_draws_run_side_by_side_and_give_way_to_a_short_run(site):
    long = site.server.submit(site.larger)
    ended = site.assert_succeeds_once(long)
    site.server.call("POST", f"/runs/{long}/stability", json={"draws": 3})
    one = site.freeze()
    other = site.freeze(besides=[one])
    assert len({child.parent().pid for child in (one, other)}) == len(site.worker_pids())

    site.assert_succeeds_once(site.server.submit(site.small))
    assert site.server.run(long)["stability"]["status"] == "running"
    # A draw that is killed starts again, like a run.
    for child in filter(is_running, (one, other)):
        child.kill()
    run = site.server.wait(long, until=lambda run: run["stability"]["status"] != "running")
    assert run["stability"] == {"status": "succeeded", "draws": 3, "done": 3, "error": None}
    assert run["finished_at"] == ended["finished_at"]


def test_a_run_that_asks_for_stability_ends_with_it(site):
    run_id = site.server.submit(site.small, site.knowledge, stability=3)
    assert site.server.wait(run_id)["stability"]["done"] == 3
    result = site.server.call("GET", f"/runs/{run_id}/result")
    assert [edge["stability"] for edge in result["edges"] if edge["origin"] == "required"] == [1]


def test_neither_the_web_process_nor_the_worker_itself_loads_torch(site):
    def has_torch(process):
        return any("libtorch" in mapped.path for mapped in process.memory_maps())

    if not psutil.LINUX:
        pytest.skip("reads the processes' memory maps")
    workers = [psutil.Process(pid) for pid in site.worker_pids()]
    assert not any(map(has_torch, [psutil.Process(site.server.pid), *workers]))
    assert all(any(map(has_torch, worker.children())) for worker in workers)
