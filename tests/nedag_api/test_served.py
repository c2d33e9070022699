"""The API as `nedag serve` runs it, with a real worker."""

import socket
from io import BytesIO
from pathlib import Path

import httpx
import networkx as nx
import psutil
import pytest

from nedag.examples import load_example
from nedag.formats.exporting import RESULT_FORMATS
from tests.support.processes import has_loaded
from tests.support.server import Server
from tests.support.site import PASSWORD, chain_csv

NAMES = ("private_dose", "private_level", "private_effect", "private_noise")


@pytest.fixture(scope="module")
def server(lab_services, tmp_path_factory):
    """It is told that it stands behind a proxy, so it requires accounts."""
    folder = tmp_path_factory.mktemp("served")
    postgres, redis = lab_services
    addresses = {"database_url": postgres.new_database(), "broker_url": redis.new_database()}
    with Server(folder, public_url="http://nedag.test", **addresses) as server:
        server.add_user("private_user", PASSWORD)
        server.call("POST", "/session", json={"name": "private_user", "password": PASSWORD})
        yield server


@pytest.fixture(scope="module")
def run_id(server):
    """A run that has been asked everything, rightly and wrongly."""
    dataset_id = server.upload(chain_csv(NAMES), "private.csv")
    run = server.wait(server.submit(dataset_id, {"required": [NAMES[2:]]}, stability=2))
    assert run["status"] == "succeeded", run
    path = f"/runs/{run['id']}"
    for format in RESULT_FORMATS:
        server.api.get(f"{path}/export", params={"format": format}).raise_for_status()
    server.call("GET", f"{path}/why-absent", params={"source": NAMES[0], "target": NAMES[3]})
    server.call("POST", f"{path}/what-if", json={"variable": NAMES[0], "value": 1})
    assert server.api.get(f"{path}/residuals", params={"variable": "private"}).is_client_error
    form = {"Content-Type": "multipart/form-data; boundary=b"}
    assert server.api.post("/datasets", content="--b\r\nprivate", headers=form).is_client_error
    return run["id"]


def test_a_table_goes_in_and_a_graph_comes_out(server, run_id):
    graphml = server.api.get(f"/runs/{run_id}/export", params={"format": "graphml"}).content
    assert nx.shortest_path(nx.read_graphml(BytesIO(graphml)), NAMES[0], NAMES[3]) == list(NAMES)


def test_the_web_process_never_loads_torch(server, run_id):
    if not Path("/proc/self/maps").exists():
        pytest.skip("this system does not list a process's libraries")

    assert not has_loaded(psutil.Process(server.pid), "libtorch")
    assert any(has_loaded(process, "llvmlite") for process in server.descendants())


def test_the_log_has_run_ids_and_no_user_data(server, run_id):
    assert run_id in server.log()
    assert "private" not in server.log()
    assert "Traceback" not in server.log()


def test_a_large_upload_is_refused_before_it_is_sent(server):
    request = (
        "POST /api/v1/datasets HTTP/1.1\r\nHost: nedag.test\r\n"
        f"Cookie: nedag_session={server.api.cookies['nedag_session']}\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 300000000\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(request.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_client_that_sends_too_much_still_hears_why(server):
    response = server.api.post("/projects", json={"name": "x" * 30_000_000})
    assert (response.status_code, response.json()["error"]["code"]) == (413, "too_large")


def test_the_pages_own_routes_are_guarded(server):
    def status(method, path, **headers):
        options = {"cookies": server.api.cookies, "trust_env": False, "timeout": 60}
        return httpx.request(method, server.url + path, headers=headers, **options).status_code

    assert status("GET", "/_dash-layout") == 200
    assert status("GET", "/_dash-layout", Host="other.test") == 400
    assert status("POST", "/_dash-update-component", Origin="http://other.test") == 403


def test_the_manuals_script_works(server, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    script = manual.split("```python\n")[1].split("```")[0]
    token = server.call("POST", "/tokens", json={"name": "script"})["token"]
    options = f"headers={{'Authorization': 'Bearer {token}'}}, trust_env=False, timeout"
    (tmp_path / "survey.csv").write_bytes(load_example("simulated", tmp_path).content)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(script.replace("8050", str(server.port)).replace("timeout", options), names)
    names["api"].close()
    assert names["graph"].has_edge("BMI", "Glucose")
