"""The guarded API inside the test's process, with no worker: runs stay queued until `work`."""

import itertools
import warnings
from contextlib import ExitStack
from functools import cache
from multiprocessing import forkserver

import numpy as np
from argon2 import PasswordHasher
from sqlalchemy import select
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Mount

import nedag_api
from nedag.tables import Reading, read_table
from nedag_api.work import pool
from nedag_store import credentials, datasets
from nedag_store.broker import QUEUE
from nedag_store.config import Config
from nedag_store.database import open_database
from nedag_store.leases import Leases
from nedag_store.models import Base, Upload, User
from nedag_store.queue import RunQueue

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Using `httpx` with")
    from starlette.testclient import TestClient

PUBLIC_URL = "https://nedag.test"
PASSWORD = "correct horse"


def chain_csv(names=("dose", "level", "effect", "noise"), rows=150, seed=0):
    """The first column drives the second, and the second the third. The last is on its own."""
    noise = np.random.default_rng(seed).normal(size=(4, rows))
    second = noise[0] ** 2 + 0.3 * noise[1]
    third = 2 * np.tanh(second - 1) + 0.3 * noise[2]
    lines = [",".join('"{}"'.format(name.replace('"', '""')) for name in names)]
    for row in zip(noise[0], second, third, noise[3], strict=True):
        lines.append(",".join(f"{value:.4f}" for value in row))
    return ("\n".join(lines) + "\n").encode()


def refusal(response):
    """An error's status and code, once it is known to have our shape."""
    assert response.status_code >= 400, response.text
    body = response.json()
    assert list(body) == ["error"]
    assert sorted(body["error"]) == ["code", "details", "message"]
    assert body["error"]["message"]
    return response.status_code, body["error"]["code"]


def drain(queue):
    """Lose every message that the broker holds."""
    with queue.broker.celery.connection_for_write() as connection:
        while connection.default_channel.basic_get(QUEUE, no_ack=True):
            pass


class Client(TestClient):
    name = None

    def call(self, method, path, **options):
        """The JSON answer of a call that must succeed."""
        response = self.request(method, path, **options)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if response.content else None

    def upload(self, content=None, name="table.csv", **fields):
        file = (name, chain_csv() if content is None else content)
        return self.call("POST", "/datasets", files={"file": file}, data=fields)

    def new_project(self, name="Study", content=None):
        project = self.call("POST", "/projects", json={"name": name})
        self.upload(content, project_id=project["id"])
        return self.call("GET", f"/projects/{project['id']}")

    def start_run(self, dataset_id, **body):
        return self.call("POST", "/runs", json={"dataset_id": dataset_id, **body})


async def _page(scope, receive, send):
    await PlainTextResponse("the page")(scope, receive, send)


@cache
def _cheap_hash():
    return PasswordHasher(time_cost=1, memory_cost=64).hash(PASSWORD)


class Site(ExitStack):
    def __init__(self, data_dir, **settings):
        super().__init__()
        self.config = Config(data_dir=data_dir, **settings)
        self.url = self.config.public_url or "http://127.0.0.1:8050"
        self.database = open_database(self.config)
        self.callback(self.database.close)
        self.queue = RunQueue(self.config, self.database)
        self.callback(self.queue.close)
        forkserver.set_forkserver_preload(list(pool.MODULES))
        self.api = nedag_api.create_app(self.config, self.database, self.queue)
        self.pool = self.api.state.services.pool
        self.callback(self.pool.close)
        routes = [Mount("/api/v1", self.api), Mount("/", _page)]
        self.app = nedag_api.guard(Starlette(routes=routes), self.config, self.database)
        self._numbers = itertools.count(1)

    def client(self, **options):
        """One with no credentials. Paths are relative to /api/v1."""
        client = Client(self.app, base_url=f"{self.url}/api/v1", follow_redirects=False, **options)
        return self.enter_context(client)

    def user(self):
        """A client with a token of a new user, whose password is `PASSWORD`."""
        user = User(name=f"user{next(self._numbers)}", password_hash=_cheap_hash())
        with self.database.write() as session:
            session.add(user)
            session.flush()
            _, token = credentials.issue(session, user.id, "token", "tests")
        client = self.client(headers={"Authorization": f"Bearer {token}"})
        client.name = user.name
        return client

    def work(self):
        """Compute every waiting job with the real learner."""
        from nedag.run.conduct import learn, learn_draw

        leases = Leases(self.queue)
        while claim := leases.claim("tests"):
            asked = self.queue.inputs(claim.run_id)
            with self.database.read() as session:
                name = session.get(Upload, asked.dataset_id).name
                content = datasets.content(session, asked.dataset_id)
            reading = Reading.parse(asked.reading).with_log(asked.settings.log)
            inputs = (read_table(content, reading, name).dataset(), asked.knowledge, asked.settings)
            if claim.is_draw:
                leases.finish_draw(claim, learn_draw(*inputs, claim.draw).model_dump(mode="json"))
            else:
                outcome = learn(*inputs)
                leases.finish_run(claim, outcome.result, outcome.model.to_bytes())

    def finished_run(self, client, dataset_id, **body):
        run = client.start_run(dataset_id, **body)
        self.work()
        return client.call("GET", f"/runs/{run['id']}")

    def rows(self):
        """Every row of every table, to show that something changed nothing."""
        with self.database.read() as session:
            return {
                table.name: sorted(map(repr, map(tuple, session.execute(select(table)))))
                for table in Base.metadata.sorted_tables
            }
