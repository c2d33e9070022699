"""What is deleted is gone, and what remains still makes sense."""

from nedag_cli.main import main
from tests.support.site import PUBLIC_URL, Site, chain_csv, refusal

SECRET = "hiv_status"


def test_deleted_data_leave_the_sqlite_files_and_later_backups(tmp_path):
    def holding(folder):
        return [
            path.name for path in folder.glob("*.sqlite*") if SECRET.encode() in path.read_bytes()
        ]

    with Site(tmp_path / "data") as site:
        api = site.client()
        project = api.new_project(content=chain_csv(("dose", "level", SECRET, "noise")))
        site.finished_run(api, project["dataset"]["id"])
        assert holding(tmp_path / "data")
        api.call("DELETE", f"/projects/{project['id']}")
        assert holding(tmp_path / "data") == []
        assert main(["backup", str(tmp_path / "copy"), "--data-dir", str(tmp_path / "data")]) == 0
    assert (tmp_path / "copy" / "nedag.sqlite").exists()
    assert holding(tmp_path / "copy") == []


def test_a_deleted_runs_number_is_not_given_again(api):
    dataset = api.new_project()["dataset"]["id"]
    api.call("DELETE", f"/runs/{api.start_run(dataset)['id']}")
    assert api.start_run(dataset)["number"] == 2


def test_a_removed_guests_runs_no_longer_count_against_them(tmp_path):
    with Site(tmp_path, public_url=PUBLIC_URL, max_queued_runs=1) as site:
        owner, guest = site.user(), site.user()
        project, own = owner.new_project(), {"dataset_id": guest.upload()["id"]}
        shares = f"/projects/{project['id']}/shares"
        owner.call("POST", shares, json={"user": guest.name})
        guest.start_run(project["dataset"]["id"])
        assert refusal(guest.post("/runs", json=own)) == (429, "too_many_runs")
        owner.call("DELETE", f"{shares}/{guest.name}")
        assert guest.post("/runs", json=own).status_code == 202
