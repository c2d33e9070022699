"""A real `nedag serve` and `nedag worker`.

with Server(tmp_path) as server:
    run = server.wait(server.submit(server.upload(csv_bytes)))
"""

import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from tests.support.processes import PATIENCE, Process, free_port, is_running, wait_for

NEDAG = (sys.executable, "-m", "nedag_cli")
ENDED = ("succeeded", "failed", "cancelled")


def environment(**settings):
    """Ours, less any settings of a real installation. `lease_seconds` is NEDAG_LEASE_SECONDS."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NEDAG_")}
    # No test may reach the example's public address.
    settings = {"sachs_url": f"http://127.0.0.1:{free_port()}/sachs"} | settings
    return kept | {f"NEDAG_{name.upper()}": str(value) for name, value in settings.items()}


def nedag(*arguments, stdin="", **settings):
    """Run one command to its end."""
    Process.skip_unless_allowed()
    return subprocess.run(
        [*NEDAG, *map(str, arguments)],
        env=environment(**settings),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


def computations(worker_pid):
    """A worker's grandchildren: the processes that compute jobs."""
    helpers = psutil.Process(worker_pid).children()
    return [child for helper in helpers for child in helper.children() if is_running(child)]


class Worker(Process):
    def __init__(self, folder, *, env=None, **settings):
        folder = Path(folder)
        self.settings = {"data_dir": folder / "data"} | settings
        super().__init__(
            [*NEDAG, "worker"],
            folder / "worker.log",
            env=environment(**self.settings) | (env or {}),
        )

    def is_ready(self):
        return re.search(r"worker \S+: ready", self.log_since_launch())


class Server(Process):
    """`url` is the page and `api` a client for /api/v1. Port and data outlast a restart."""

    def __init__(self, folder, *, worker=True, port=None, env=None, **settings):
        folder = Path(folder)
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = {"data_dir": folder / "data"} | settings
        self.data_dir = Path(self.settings["data_dir"])
        self.api = httpx.Client(base_url=f"{self.url}/api/v1", timeout=PATIENCE, trust_env=False)
        flags = ["--port", self.port, "--no-browser", *([] if worker else ["--no-worker"])]
        super().__init__(
            [*NEDAG, "serve", *flags],
            folder / "server.log",
            env=environment(**self.settings) | (env or {}),
            cwd=folder,
        )

    def is_ready(self):
        return "NEDAG is ready" in self.log_since_launch()

    def __exit__(self, *_):
        self.api.close()
        self.stop()

    def worker_pid(self):
        """The embedded worker's, or None while it is being restarted."""
        for child in psutil.Process(self.pid).children():
            with suppress(psutil.Error):
                if "--embedded" in child.cmdline():
                    return child.pid
        return None

    def add_user(self, name, password):
        done = nedag("user", "add", name, stdin=f"{password}\n", **self.settings)
        assert done.returncode == 0, done.stderr

    def call(self, method, path, **options):
        """The JSON answer of a call that must succeed."""
        response = self.api.request(method, path, **options)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if response.content else None

    def upload(self, content, name="table.csv", **fields):
        return self.call("POST", "/datasets", files={"file": (name, content)}, data=fields)["id"]

    def submit(self, dataset_id, knowledge=None, **settings):
        body = {"dataset_id": dataset_id, "knowledge": knowledge or {}, "settings": settings}
        return self.call("POST", "/runs", json=body)["id"]

    def run(self, run_id):
        return self.call("GET", f"/runs/{run_id}")

    def wait(self, run_id, until=lambda run: run["status"] in ENDED):
        """The run, once it has ended or is as `until` wants it."""

        def reached():
            run = self.run(run_id)
            if until(run):
                return run
            drawing = (run["stability"] or {}).get("status") == "running"
            assert drawing or run["status"] not in ENDED, f"the run ended otherwise: {run}"
            return None

        return wait_for(reached, f"run {run_id}")
