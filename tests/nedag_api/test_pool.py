"""The pool, with real processes. Work that must not end by itself sleeps for an hour."""

import operator
import os
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import flask
import psutil
import pytest
import uvicorn
from a2wsgi import WSGIMiddleware
from starlette.applications import Starlette
from starlette.routing import Mount

from nedag.errors import NedagError
from nedag.tables import Reading
from nedag_api.services import AppServices
from nedag_api.work.pool import ASKER, Asker, Pool, Unfinished
from nedag_store.models import Upload
from nedag_ui.client import Api, ApiError, api
from tests.support.processes import free_port, wait_for
from tests.support.site import Site, refusal
from tests.support.work import hold, hold_table


@pytest.fixture
def site(tmp_path):
    with ThreadPoolExecutor(8) as threads, Site(tmp_path, max_work_memory_mb=1500) as site:
        site.threads = threads
        yield site


def ask(site, user, function, *arguments, has_left=lambda: False, **options):
    def call():
        ASKER.set(Asker(user, has_left))
        return site.pool.run(function, *arguments, **options)

    return site.threads.submit(call)


def holder(file):
    """The id of the process that has come to `hold(file)`."""
    return int(wait_for(lambda: file.exists() and file.read_text()))


def test_a_subject_goes_back_to_its_process_until_that_is_killed_for_its_time(site):
    first, second = (site.pool.run(os.getpid, subject=subject) for subject in "ab")
    assert len({first, second, os.getpid()}) == 3
    assert site.pool.run(os.getpid, subject="a") == first
    with pytest.raises(NedagError, match=r"limit of 0\.2 seconds"):
        site.pool.run(time.sleep, 3600, subject="a", seconds=0.2)
    assert not psutil.pid_exists(first)
    assert site.pool.run(os.getpid, subject="b") == second


def test_over_the_memory_bound_idle_processes_go_and_then_the_largest(site, tmp_path):
    idle = site.pool.run(os.getpid, subject="idle")
    small = ask(site, "ada", hold, tmp_path / "small", subject="small")
    holder(tmp_path / "small")
    error = ask(site, "bob", hold, tmp_path / "large", 1500, subject="large").exception()
    assert (error.code, "1,500 MB" in error.message) == ("memory_limit", True)
    assert not psutil.pid_exists(idle)
    assert small.running()


def test_one_user_cannot_fill_it_and_closing_ends_all_work(site, tmp_path):
    greedy = [ask(site, "ada", hold, tmp_path / f"ada{n}") for n in range(4)]
    wait_for(lambda: len(list(tmp_path.glob("ada*"))) == 2)
    greedy += [ask(site, "bob", hold, tmp_path / f"bob{n}") for n in range(3)]
    wait_for(lambda: list(tmp_path.glob("bob*")))
    assert ask(site, "eve", operator.add, 1, 2).result() == 3
    pids = [holder(file) for file in (*tmp_path.glob("ada*"), *tmp_path.glob("bob*"))]
    assert len(pids) == 3
    site.pool.close()
    assert {each.exception().error.code for each in greedy} == {"interrupted"}
    assert not any(map(psutil.pid_exists, pids))


def test_work_ends_when_its_user_leaves_or_its_table_is_deleted(site, tmp_path):
    client, left = site.client(), threading.Event()
    with site.database.read() as session:
        upload = session.get(Upload, client.upload()["id"])
    tables = site.api.state.services.tables
    on_table = site.threads.submit(tables.on_table, upload, Reading(), hold_table, tmp_path / "a")
    awaited = ask(site, "ada", hold, tmp_path / "b", has_left=left.is_set)
    pids = holder(tmp_path / "a"), holder(tmp_path / "b")
    client.call("DELETE", f"/datasets/{upload.id}")
    left.set()
    assert on_table.exception().error.code == "not_found"
    assert awaited.exception().error.code == "abandoned"
    assert not any(map(psutil.pid_exists, pids))


def test_work_for_the_page_ends_when_the_browser_leaves(site, tmp_path):
    """With real sockets: the browser hangs up on the page, whose own call to the API stays open."""
    port, page, ended = free_port(), flask.Flask(__name__), threading.Event()
    Api(f"http://127.0.0.1:{port}").install(page)

    @site.api.get("/hold")
    def held(services: AppServices):
        services.pool.run(hold, tmp_path / "held")

    @page.get("/")
    def callback():
        with pytest.raises(ApiError, match="withdrawn"):
            api().get("/hold")
        ended.set()
        return ""

    served = site.api.state.services.tickets.issuing(WSGIMiddleware(page))
    app = Starlette(routes=[Mount("/api/v1", site.api), Mount("/", served)])
    server = uvicorn.Server(uvicorn.Config(app, port=port, log_config=None))
    site.threads.submit(server.run)
    try:
        wait_for(lambda: server.started)
        with socket.create_connection(("127.0.0.1", port)) as browser:
            browser.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            pid = holder(tmp_path / "held")
        wait_for(ended.is_set)
        assert not psutil.pid_exists(pid)
    finally:
        server.should_exit = True


def test_a_crash_costs_one_request_and_logs_no_data(site, caplog):
    with pytest.raises(Unfinished) as fault:
        site.pool.run(float, "confidential")
    assert fault.value.error.code == "internal_error"
    assert "ValueError" in caplog.text
    assert "confidential" not in caplog.text
    with pytest.raises(Unfinished) as crash:
        site.pool.run(os._exit, 1)
    assert crash.value.error.code == "interrupted"

    idle = psutil.Process(site.pool.run(os.getpid))
    idle.kill()
    wait_for(lambda: not psutil.pid_exists(idle.pid))
    assert site.pool.run(os.getpid) != idle.pid


def test_a_file_is_not_called_unreadable_because_the_server_stops(site):
    site.pool.close()
    answer = site.client().post("/datasets", files={"file": b"a,b"}, data={"keep_unreadable": True})
    assert refusal(answer) == (503, "interrupted")


def test_it_works_without_fork(site):
    with closing(Pool(site.config.model_copy(update={"work_processes": 1}), fork=False)) as pool:
        assert pool.run(os.getpid) == pool.run(os.getpid) != os.getpid()
