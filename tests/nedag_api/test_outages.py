import errno
import inspect
import os
import tempfile
from io import BytesIO
from zipfile import ZipFile

from sqlalchemy import event

from nedag_api.app import ROUTERS
from nedag_store import projects
from tests.support.site import PUBLIC_URL, Site, chain_csv, refusal


def test_a_stopped_database_or_broker_gives_503_and_the_service_comes_back(lab_services, tmp_path):
    postgres, redis = lab_services
    addresses = {"database_url": postgres.new_database(), "broker_url": redis.new_database()}
    with Site(tmp_path, public_url=PUBLIC_URL, **addresses) as site:
        user = site.user()
        project = user.new_project()
        postgres.stop()
        for path in ("/health", "/projects", f"{PUBLIC_URL}/"):
            assert refusal(user.get(path)) == (503, "database_unavailable")
        postgres.start()
        assert user.call("GET", f"/projects/{project['id']}") == project

        redis.stop()
        assert refusal(user.get("/health")) == (503, "broker_unavailable")
        assert user.start_run(project["dataset"]["id"])["status"] == "queued"
        redis.start()
        assert user.call("GET", "/health")["status"] == "ok"


def test_a_full_database_gives_507_and_damages_nothing(tmp_path):
    def no_more_pages(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")

    with Site(tmp_path) as site:
        api = site.client()
        project, large = api.new_project(), ("large.csv", chain_csv(rows=5000))
        before = site.rows()
        event.listen(site.database.engine, "checkout", no_more_pages)
        response = api.post("/datasets", files={"file": large}, data={"project_id": project["id"]})
        assert refusal(response) == (507, "disk_full")
        assert site.rows() == before


def test_a_full_folder_for_temporary_files_stops_a_large_upload_and_no_archive(
    tmp_path, monkeypatch
):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with Site(tmp_path) as site:
        api = site.client()
        project = api.new_project()
        monkeypatch.setattr(tempfile, "TemporaryFile", full)
        upload = api.post("/datasets", files={"file": ("large.csv", b"1,2\n" * 600_000)})
        assert refusal(upload) == (507, "disk_full")
        archive = ZipFile(BytesIO(api.get(f"/projects/{project['id']}/archive").content))
        assert archive.read("datasets/0") == chain_csv()


def test_a_fault_of_ours_shows_and_logs_no_user_data(tmp_path, monkeypatch, caplog):
    private = "patient 17"

    def broken(*_):
        raise KeyError(private)

    monkeypatch.setattr(projects, "visible_to", broken)
    with Site(tmp_path) as site:
        response = site.client().get("/projects")
    assert refusal(response) == (500, "internal_error")
    assert "KeyError" in caplog.text
    assert "list_projects" in caplog.text
    assert private not in caplog.text + response.text


def test_every_route_runs_in_a_thread_and_not_on_the_event_loop():
    routes = [route for router in ROUTERS for route in router.routes]
    assert len(routes) > 40
    assert not [route.name for route in routes if inspect.iscoroutinefunction(route.endpoint)]
