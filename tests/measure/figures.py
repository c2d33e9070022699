"""Times large figures from a real server, and its answers to /health meanwhile.

python -m tests.measure.figures
"""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from benchmarks.figures import RESULTS, figure, save
from nedag_store.config import Config
from nedag_store.database import open_database
from nedag_store.leases import Leases
from nedag_store.queue import RunQueue
from tests.support.browser import new_project, noise_table
from tests.support.results import made_up_result, random_dag
from tests.support.server import Server

METHOD = (
    "Random DAGs, stored as finished runs and downloaded from `nedag serve` after one small "
    "figure has loaded the fonts. /health is asked every 20 ms during each download."
)


def stored_run(server, nodes, edges):
    """The project and the id of a run with a made-up result. The server must have no worker."""
    project = new_project(server, noise_table(["a", "b"]))
    run = server.submit(server.call("GET", f"/projects/{project}")["dataset"]["id"])
    names, config = [f"gene {at}" for at in range(nodes)], Config(data_dir=server.data_dir)
    with closing(open_database(config)) as database, closing(RunQueue(config, database)) as queue:
        leases = Leases(queue)
        leases.finish_run(leases.claim("-"), made_up_result(names, random_dag(names, edges)), b"")
    return project, run


def timed(server, path):
    start = time.perf_counter()
    server.api.get(path).raise_for_status()
    return time.perf_counter() - start


def main():
    figures = []
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, worker=False) as server,
        ThreadPoolExecutor(1) as pool,
    ):
        timed(server, f"/runs/{stored_run(server, 5, 5)[1]}/export?format=png")
        for nodes, target in ((100, {"at_most": 3}), (500, {})):
            run, waits = stored_run(server, nodes, 1000)[1], []
            for format in ("svg", "png", "pdf"):
                download = pool.submit(timed, server, f"/runs/{run}/export?format={format}")
                while not download.done():
                    waits.append(timed(server, "/health"))
                    time.sleep(0.02)
                name = f"{format.upper()} of {nodes} nodes and 1,000 edges"
                figures.append(figure(name, download.result(), "s", **target))
            aim = target and {"at_most": 0.2}
            figures.append(figure(f"The slowest /health at {nodes} nodes", max(waits), "s", **aim))
    save(RESULTS / "figures.json", "Figures", "python -m tests.measure.figures", METHOD, figures)


if __name__ == "__main__":
    main()
