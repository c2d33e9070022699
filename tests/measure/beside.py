"""One user's small preview beside another's worst table, on `nedag serve` with accounts.

    python -m tests.measure.beside [--out FILE]

It starts the server itself, on loopback, and exits 1 if a target is missed.
"""

import argparse
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import httpx
import numpy as np
import pandas as pd
import psutil

from benchmarks.figures import RESULTS, figure, save
from benchmarks.simulate import simulate
from tests.support.processes import free_port, is_running, wait_for
from tests.support.server import Server
from tests.support.site import Site

DOCUMENTED_MB = 4000 + 512 + 900
METHOD = (
    "Medians of 20 edits of a preview on 500 × 10, while another user asks over and over for first "
    "previews of 5,000 × 150 counts. Memory is the resident size of the server and all its "
    "processes, without a worker."
)


def worst_table(seed):
    rng = np.random.default_rng(seed)
    level = rng.normal(size=(5000, 150))
    for j in range(1, 150):
        level[:, j] = 0.6 * level[:, j] + 0.5 * level[:, rng.integers(j, size=3)].sum(axis=1) / 1.5
    return pd.DataFrame(rng.poisson(np.exp(level.clip(-3, 3)))).add_prefix("x")


def upload(api, frame):
    file = ("table.csv", frame.to_csv(index=False).encode())
    return api.post("/datasets", files={"file": file}).raise_for_status().json()["id"]


def preview(api, dataset, edit=0, **options):
    """The seconds that it takes."""
    knowledge, asked = {"forbidden": [["x0", f"x{1 + edit % 9}"]]}, time.perf_counter()
    answer = api.post(f"/datasets/{dataset}/preview", json={"knowledge": knowledge}, **options)
    assert answer.raise_for_status().json()["off"] is None, answer.text
    return time.perf_counter() - asked


def edits(api, dataset, count):
    return median(time.sleep(0.1) or preview(api, dataset, edit) for edit in range(count))


def total(processes, measure):
    found = 0
    for process in processes:
        with suppress(psutil.Error):
            found += measure(process)
    return found


def measure(server, ada, bob):
    root, peak = psutil.Process(server.pid), [0.0]

    def watch_memory():
        with suppress(psutil.Error):
            while True:
                family = [root, *root.children(recursive=True)]
                peak[0] = max(peak[0], total(family, lambda p: p.memory_info().rss / 1e6))
                time.sleep(0.2)

    def keep_busy(tables):
        with suppress(httpx.HTTPError, AssertionError):
            for table in tables:
                preview(bob, table)

    threading.Thread(target=watch_memory, daemon=True).start()
    small = upload(ada, simulate("gp", 10, 10, 500, seed=0).frame)
    preview(ada, small)
    wide = upload(ada, simulate("gp", 150, 150, 500, seed=0).frame)
    first, later = preview(ada, wide), edits(ada, wide, 5)
    tables = [upload(bob, worst_table(seed)) for seed in range(4)]
    preview(ada, small)
    alone = edits(ada, small, 20)

    with suppress(httpx.TimeoutException):
        preview(bob, tables[0], timeout=1.5)
    left = time.perf_counter()
    wait_for(lambda: not any(p.status() == psutil.STATUS_RUNNING for p in server.descendants()))
    cancelled = time.perf_counter() - left

    busy = threading.Thread(target=keep_busy, args=[tables], daemon=True)
    busy.start()
    time.sleep(1)
    beside = edits(ada, small, 20)
    assert busy.is_alive(), "the large tables were done too soon"
    family, pressed = server.descendants(), time.perf_counter()
    server.stop()
    wait_for(lambda: not any(map(is_running, family)))
    return [
        figure("A small preview: alone", 1000 * alone, "ms"),
        figure("A small preview: beside the worst table", beside / alone, "times that", at_most=3),
        figure("A preview of 150 variables: the first", first, "s"),
        figure("A preview of 150 variables: an edit", later, "s"),
        figure("Until work ends: its user leaves", cancelled, "s"),
        figure("Until work ends: Ctrl-C", time.perf_counter() - pressed, "s", at_most=5),
        figure("Peak memory", peak[0], "MB", at_most=DOCUMENTED_MB),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=RESULTS / "beside.json")
    out, port = parser.parse_args().out, free_port()
    url = f"http://127.0.0.1:{port}"
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, worker=False, port=port, public_url=url) as server,
        Site(server.data_dir, public_url=url) as site,
    ):
        options = {"base_url": f"{url}/api/v1", "timeout": 300, "trust_env": False}
        users = [httpx.Client(headers=site.user().headers, **options) for _ in range(2)]
        figures = measure(server, *users)
    command = "python -m tests.measure.beside"
    return 0 if save(out, "Beside a large table", command, METHOD, figures) else 1


if __name__ == "__main__":
    sys.exit(main())
