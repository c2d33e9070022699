"""A whole installation, in either set-up, with a project whose fate a test can check."""

from contextlib import ExitStack, suppress
from functools import cache

import psutil
import psycopg

from benchmarks.simulate import simulate
from tests.support.holding import Holder
from tests.support.processes import wait_for
from tests.support.server import Server, Worker, computations
from tests.support.services import Postgres, Redis

# Every name that a user gives holds this word, so that a test can search the logs for it.
PRIVATE = "confidential"


@cache
def table(variables=3, rows=200):
    frame = simulate("gp", variables, variables - 1, rows, seed=0).frame
    return frame.add_prefix(f"{PRIVATE}_").to_csv(index=False, float_format="%.4f").encode()


class Installation(ExitStack):
    """Two jobs run at a time.

    embedded  `nedag serve` alone, on SQLite
    lab       `nedag serve --no-worker` and two workers with folders of their own, on PostgreSQL
              and Redis
    """

    def __init__(self, set_up, folder, **settings):
        super().__init__()
        self.is_lab = set_up == "lab"
        self.folder = folder
        self.settings = {"lease_seconds": 4, "worker_cores": 1 if self.is_lab else 2} | settings

    def __enter__(self):
        try:
            self._start()
            self._make_project()
        except BaseException:
            self.close()
            raise
        return self

    def _start(self):
        self.workers, self.holder = [], Holder(self.folder)
        env = self.holder.environment
        if self.is_lab:
            self.postgres = self.enter_context(Postgres(self.folder))
            self.redis = self.enter_context(Redis(self.folder))
            self.settings["database_url"] = self.postgres.new_database()
            self.settings["broker_url"] = self.redis.url
            self.workers = [
                Worker(self.folder / name, env=env, **self.settings) for name in ("one", "two")
            ]
        self.server = Server(self.folder, worker=not self.is_lab, env=env, **self.settings)
        for process in self.processes:
            self.push(process)
        self.start_all()

    @property
    def processes(self):
        return [self.server, *self.workers]

    def start_all(self):
        for process in self.processes:
            process.launch()
        for process in self.processes:
            process.wait_until_ready()

    def _make_project(self):
        call = self.server.call
        self.project = call("POST", "/projects", json={"name": f"{PRIVATE} study"})["id"]
        self.small = self.server.upload(table(), f"{PRIVATE}.csv", project_id=self.project)
        self.larger = self.server.upload(table(5, 300))
        self.knowledge = {"required": [[f"{PRIVATE}_x0", f"{PRIVATE}_x1"]]}
        body = {"revision": 0, "knowledge": self.knowledge}
        call("PUT", f"/projects/{self.project}/knowledge", json=body)
        self.first_run = self.server.submit(self.small, self.knowledge)
        self.assert_succeeds_once(self.first_run)
        self._as_made = self.saved_work()

    def saved_work(self, api=None):
        paths = (
            f"/projects/{self.project}/knowledge",
            f"/datasets/{self.small}/file",
            f"/runs/{self.first_run}",
            f"/runs/{self.first_run}/export?format=json",
            f"/runs/{self.first_run}/ranges",
        )
        return [(api or self.server.api).get(path).raise_for_status().content for path in paths]

    def assert_unharmed(self):
        assert self.saved_work() == self._as_made
        assert PRIVATE not in self.log()

    def assert_succeeds_once(self, run_id):
        run = self.server.wait(run_id)
        assert run["status"] == "succeeded", run
        assert self.server.call("GET", f"/runs/{run_id}/result")["nodes"]
        line = f"run {run_id}: finished"
        assert wait_for(lambda: self.log().count(line), "the log to tell of it") == 1
        return run

    def log(self):
        return "".join(process.log() for process in self.processes)

    def worker_pids(self):
        pids = [worker.pid for worker in self.workers] or [self.server.worker_pid()]
        return list(filter(None, pids))

    def computations(self):
        found = []
        for pid in self.worker_pids():
            with suppress(psutil.NoSuchProcess):
                found += computations(pid)
        return found

    def held(self, besides=()):
        """The computation that `holder.hold_next` has caught."""
        return self.holder.held(self.computations, besides)

    def frozen_run(self, dataset_id=None, **settings):
        """A new run's id, and its suspended computation."""
        others = self.holder.suspended(self.computations())
        wait_for(lambda: len(self.computations()) <= len(others), "earlier computations to end")
        self.holder.hold_next()
        return self.server.submit(dataset_id or self.larger, **settings), self.held(others)

    def skip_the_leases_wait(self):
        """As if `lease_seconds` had passed since the running jobs' workers died."""
        with psycopg.connect(self.settings["database_url"]) as database:
            database.execute("UPDATE jobs SET lease_until = 0 WHERE status = 'running'")
            database.execute("UPDATE workers SET alive_until = 0")
