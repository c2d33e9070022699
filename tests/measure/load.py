"""Many users at once, on a lab's set-up: accounts, PostgreSQL, Redis and two workers.

    python -m tests.measure.load [--users 20] [--runs 200] [--out FILE]

It starts everything itself, on loopback, and exits 1 if a target is missed.
"""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil

from benchmarks.figures import RESULTS, Figure, figure, save
from nedag_store import credentials
from nedag_store.config import Config
from nedag_store.database import open_database
from nedag_store.users import Accounts
from tests.support.installation import PRIVATE, table
from tests.support.processes import free_port
from tests.support.server import ENDED, Server, Worker
from tests.support.services import Postgres, Redis

VARIABLES, ROWS = 10, 500
POLL_SECONDS = 0.5
MOST_SECONDS = 3600
# Caches and pools fill during the first runs; memory should be level from there on.
WARM_SHARE = 0.2


@dataclass
class Observed:
    accepted: list[str] = field(default_factory=list)
    ended: list[dict[str, Any]] = field(default_factory=list)
    calls: list[tuple[float, float]] = field(default_factory=list)  # when, and how many seconds
    memory: list[tuple[int, float]] = field(default_factory=list)  # runs ended, and megabytes
    log: str = ""


def act_as_user(api: httpx.Client, seeds: range, seen: Observed) -> None:
    """Upload a table, submit all runs at once, and watch them in turn, as the page would."""
    file = (f"{PRIVATE}.csv", table(VARIABLES, ROWS))
    dataset = api.post("/datasets", files={"file": file}).raise_for_status().json()["id"]
    bodies = [{"dataset_id": dataset, "settings": {"seed": seed}} for seed in seeds]
    waiting = [api.post("/runs", json=body).raise_for_status().json()["id"] for body in bodies]
    seen.accepted.extend(waiting)
    deadline = time.time() + MOST_SECONDS
    while waiting and (asked := time.time()) < deadline:
        run = api.get(f"/runs/{waiting[0]}").raise_for_status().json()
        seen.calls.append((asked, time.time() - asked))
        if run["status"] in ENDED:
            seen.ended.append(run)
            waiting.pop(0)
        time.sleep(POLL_SECONDS)


def observe(folder: Path, users: int, runs: int) -> Observed:
    seen = Observed()
    with ExitStack() as stack:
        shared = {
            "database_url": stack.enter_context(Postgres(folder)).new_database(),
            "broker_url": stack.enter_context(Redis(folder)).url,
        }
        tokens = _make_users(Config(data_dir=folder / "data", **shared), users)
        port = free_port()
        access = {"public_url": f"http://127.0.0.1:{port}", "max_queued_runs": runs}
        server = stack.enter_context(Server(folder, worker=False, port=port, **access, **shared))
        workers = [
            stack.enter_context(Worker(folder / name, worker_cores=1, **shared)) for name in "ab"
        ]
        lasting = [psutil.Process(process.pid) for process in (server, *workers)]
        lasting += [helper for process in lasting for helper in process.children()]
        clients = [stack.enter_context(_client(server, token)) for token in tokens]
        with ThreadPoolExecutor(users) as pool:
            acting = [
                pool.submit(act_as_user, api, range(user, runs, users), seen)
                for user, api in enumerate(clients)
            ]
            while wait(acting, timeout=POLL_SECONDS).not_done:
                megabytes = sum(process.memory_info().rss for process in lasting) / 1e6
                seen.memory.append((len(seen.ended), megabytes))
        for user in acting:
            user.result()
    seen.log = "".join(process.log() for process in (server, *workers))
    return seen


def figures(seen: Observed, runs: int) -> list[Figure]:
    succeeded = [run for run in seen.ended if run["status"] == "succeeded"]
    finishes = [seen.log.count(f"run {run_id}: finished") for run_id in seen.accepted]
    starts, ends = (
        np.array([datetime.fromisoformat(run[key]).timestamp() for run in succeeded])
        for key in ("started_at", "finished_at")
    )
    busy = [1000 * took for at, took in seen.calls if ((starts <= at) & (at < ends)).sum() >= 2]
    warm = [megabytes for ended, megabytes in seen.memory if ended >= WARM_SHARE * runs]
    return [
        figure("Runs: succeeded", len(succeeded), "", at_least=runs),
        figure("Runs: finished twice", sum(count > 1 for count in finishes), "", at_most=0),
        figure("Logs: runs that they lack", finishes.count(0), "", at_most=0),
        figure("Logs: users' names for things", seen.log.count(PRIVATE), "", at_most=0),
        figure("Status calls under load: number", len(busy), ""),
        figure("Status calls under load: median", np.median(busy), "ms"),
        figure(
            "Status calls under load: 95th percentile", np.percentile(busy, 95), "ms", at_most=250
        ),
        figure(f"Memory: after {WARM_SHARE:.0%} of the runs", warm[0], "MB"),
        figure(
            "Memory: growth from there to its peak", 100 * (max(warm) / warm[0] - 1), "%", at_most=5
        ),
        figure("Runs: time for all", ends.max() - starts.min(), "s"),
    ]


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--users", type=int, default=20)
    parser.add_argument("--runs", type=int, default=200, help="in all")
    parser.add_argument("--out", type=Path, default=RESULTS / "load.json")
    args = parser.parse_args(argv)
    with tempfile.TemporaryDirectory(prefix="nedag-load-") as folder:
        found = figures(observe(Path(folder), args.users, args.runs), args.runs)
    method = (
        f"{args.users} users with API tokens submit {args.runs} runs at once ({VARIABLES} "
        f"variables, {ROWS} rows) to two one-core workers, on PostgreSQL and Redis, and each asks "
        f"for a status every {POLL_SECONDS} s. All on one machine. Memory is the resident "
        "size of the web process, the workers and the processes that they fork from."
    )
    title, command = "The server under load", "python -m tests.measure.load"
    return 0 if save(args.out, title, command, method, found) else 1


def _make_users(config: Config, count: int) -> list[str]:
    """Their API tokens."""
    with closing(open_database(config)) as database:
        accounts = Accounts(database)
        users = [accounts.add(f"user{n}", f"{PRIVATE} password") for n in range(count)]
        with database.write() as session:
            return [credentials.issue(session, user.id, "token", "load")[1] for user in users]


def _client(server: Server, token: str) -> httpx.Client:
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(base_url=server.api.base_url, headers=headers, timeout=60, trust_env=False)


if __name__ == "__main__":
    sys.exit(main())
