"""As in a container: the wheel, away from the checkout, under docker-compose.yml's commands."""

import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import venv
import zipfile
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path

import httpx
import networkx as nx
import pytest
import yaml

from nedag.compiled import stamp
from nedag.examples import load_example
from nedag.formats.exporting import RESULT_FORMATS
from nedag_store.users import Accounts
from tests.support.server import Server, Worker, environment
from tests.support.site import PASSWORD, Site, chain_csv

ROOT = Path(__file__).resolve().parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
NAMES = ("private_dose", "private_level", "private_effect", "private_noise")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", folder]
    subprocess.run(command, cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_every_package_and_nothing_else(wheel):
    sources = {
        path.relative_to(ROOT / root).as_posix()
        for root in ("backend", "worker", "frontend")
        for path in (ROOT / root).glob("*/**/*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == sources


@pytest.fixture(scope="module")
def local(wheel, tmp_path_factory):
    """Gives a command of docker-compose.yml, for an environment that has the wheel."""
    prefix = tmp_path_factory.mktemp("env")
    venv.create(prefix, symlinks=True)
    python = prefix / "bin" / "python"
    install = ["--python", python, "install", "--no-deps", "--no-index", "--no-compile", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    # It borrows our dependencies. Our editable install's own .pth file is not read that way.
    (packages,) = prefix.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    # The same source gives the same compiled loops, and compiling them again takes a minute.
    shutil.copytree(stamp().parent, packages / "nedag" / "__pycache__" / "compiled")
    search_path = subprocess.check_output([python, "-P", "-m", "site"], cwd=prefix, text=True)
    assert str(ROOT / "backend") not in search_path

    def command(words, server):
        arguments = (word.replace("8050", str(server.port)) for word in words[1:])
        return [prefix / "bin" / words[0], *arguments]

    return command


@pytest.fixture(scope="module")
def server(local, lab_services, tmp_path_factory):
    """It is told that it stands behind a proxy, so it requires accounts."""
    folder, (postgres, redis) = tmp_path_factory.mktemp("served"), lab_services
    addresses = {"database_url": postgres.new_database(), "broker_url": redis.new_database()}
    web = Server(folder, public_url="http://nedag.test", **addresses)
    worker = Worker(folder / "worker", **addresses)
    web.command = [*local(SERVICES["web"]["command"], web), "--port", str(web.port)]
    worker.command = local(SERVICES["worker"]["command"], web)
    with ExitStack() as stack:
        for process in [stack.push(each.launch()) for each in (web, worker)]:
            process.wait_until_ready()
        with Site(folder / "site", **addresses) as site:
            Accounts(site.database).add("private_user", PASSWORD)
        web.call("POST", "/session", json={"name": "private_user", "password": PASSWORD})
        web.worker = worker
        yield web


def test_the_health_checks_pass_and_the_log_says_how_to_begin(server, local):
    for service in (SERVICES["web"], SERVICES["worker"]):
        env = environment(**server.settings) | {"no_proxy": "*"}
        subprocess.run(local(service["healthcheck"]["test"][1:], server), env=env, check=True)
    assert "nedag user add" in server.log()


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


def test_the_log_has_run_ids_and_no_user_data(server, run_id):
    log = server.log() + server.worker.log()
    assert run_id in log
    assert "private" not in log
    assert "Traceback" not in log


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


def test_the_page_is_served_and_its_routes_are_guarded(server):
    with httpx.Client(base_url=server.url, cookies=server.api.cookies, trust_env=False) as browser:
        browser.timeout = 60
        assets = re.findall(r'"(/assets/[^"]+)"', browser.get("/").text)
        assert assets
        assert all(browser.get(path).is_success for path in (*assets, "/_dash-layout"))
        assert browser.get("/_dash-layout", headers={"Host": "other.test"}).status_code == 400
        foreign = {"Origin": "http://other.test"}
        assert browser.post("/_dash-update-component", headers=foreign).status_code == 403


def test_the_manuals_script_works(server, tmp_path, monkeypatch):
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    script = manual.split("```python\n")[1].split("```")[0]
    token = server.call("POST", "/tokens", json={"name": "script"})["token"]
    options = f"headers={{'Authorization': 'Bearer {token}'}}, trust_env=False, timeout"
    (tmp_path / "survey.csv").write_bytes(load_example("simulated", tmp_path).content)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(script.replace("8050", str(server.port)).replace("timeout", options), names)
    names["api"].close()
    assert names["graph"].has_edge("BMI", "Glucose")
