"""Starting and stopping, and the one line that says why a start failed."""

import re
import socket
import subprocess
import sys

import httpx
import pytest

from nedag.errors import NedagError
from nedag_cli.service import open_queue
from nedag_store.config import Config
from tests.support.holding import Holder
from tests.support.installation import table
from tests.support.processes import free_port, is_running, wait_for
from tests.support.server import Server, Worker, computations, nedag
from tests.support.site import Site, drain


def one_line(done):
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    return line


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "nedag_cli", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in done.stdout for name in ("serve", "worker", "inspect", "learn", "user"))
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "nedag_cli.serve" in imported
    assert not imported & {"torch", "pandas", "dash", "fastapi", "celery", "sqlalchemy"}


def test_a_busy_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = one_line(nedag("serve", "--port", port, data_dir=tmp_path))
    assert f"Port {port} is in use" in line
    assert "--port" in line


def test_an_unusable_folder_or_broker_gets_one_line_and_no_password(tmp_path):
    (tmp_path / "file").touch()
    address = f"127.0.0.1:{free_port()}"
    for settings, said in [
        ({"data_dir": tmp_path / "file" / "data"}, f"Cannot write to the data folder {tmp_path}"),
        ({"broker_url": f"redis://:secret@{address}/0"}, f"Cannot reach the broker.*{address}"),
        ({"broker_url": "127.0.0.1:1"}, "Give redis://HOST:PORT/0"),
    ]:
        config = Config(**{"data_dir": tmp_path} | settings)
        with pytest.raises(NedagError, match=said) as refused, open_queue(config):
            pass
        assert not re.search("secret|\n", refused.value.message)


def test_a_worker_that_cannot_load_the_learner_takes_no_runs(tmp_path, monkeypatch):
    (tmp_path / "numba.py").write_text("raise ImportError('a damaged installation')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    done = nedag("worker", data_dir=tmp_path / "data")
    assert done.returncode == 2
    assert "a damaged installation" in done.stderr
    assert "cannot load the learner" in done.stderr.splitlines()[-1]


def test_backup_neither_invents_a_database_nor_overwrites_one(tmp_path):
    data, copy = tmp_path / "data", tmp_path / "copy"
    assert "There is no database" in one_line(nedag("backup", copy, data_dir=data))
    for folder in (data, copy):
        folder.mkdir()
        (folder / "nedag.sqlite").write_text(folder.name)
    assert "exists already" in one_line(nedag("backup", copy, data_dir=data))
    assert (copy / "nedag.sqlite").read_text() == "copy"


def test_ctrl_c_stops_everything_and_the_run_goes_on_at_the_next_start(tmp_path):
    holder = Holder(tmp_path)
    with Server(tmp_path, env=holder.environment) as server:
        assert "NEDAG" in httpx.get(server.url, trust_env=False).text
        assert server.api.get("/nothing").json()["error"]["code"] == "not_found"
        holder.hold_next()
        run_id = server.submit(server.upload(table()))
        holder.held(lambda: computations(server.worker_pid()))
        family = server.descendants()
        assert server.stop() == 0
        wait_for(lambda: not any(map(is_running, family)), "its processes to end")
        assert "Traceback" not in server.log()

    with Site(server.data_dir) as site:
        waiting = site.queue.get(run_id)
        assert (waiting.status, waiting.attempts) == ("queued", 0)
        assert waiting.progress.stage == "Waiting for a worker to start"
        assert nedag("worker", "--check", **server.settings).returncode == 1
        drain(site.queue)  # A stopping worker may take the message of the run that it hands back.
        with Worker(tmp_path):
            wait_for(lambda: site.queue.get(run_id).status == "succeeded", "the run to go on")


def test_a_run_past_the_time_limit_is_ended(tmp_path):
    holder = Holder(tmp_path)
    holder.hold_next()
    with Site(tmp_path / "data") as site:
        client = site.client()
        run_id = client.start_run(client.upload(table())["id"])["id"]
        with Worker(tmp_path, env=holder.environment, max_run_seconds=0.01) as worker:
            wait_for(lambda: site.queue.get(run_id).status == "failed", "the run to fail")
            wait_for(lambda: not computations(worker.pid), "its computation to end")
        error = client.call("GET", f"/runs/{run_id}")["error"]
    assert error["code"] == "time_limit"
    assert "0.01 seconds" in error["message"]
