import io

import pytest

from nedag_cli.main import main
from tests.support.site import PASSWORD, PUBLIC_URL, Site


@pytest.fixture
def lab(tmp_path):
    with Site(tmp_path, public_url=PUBLIC_URL) as site:
        yield site


@pytest.fixture
def user(tmp_path, monkeypatch, capsys):
    """Runs `nedag user ...`, and gives its exit status and what it printed."""
    monkeypatch.delenv("NEDAG_DATABASE_URL", raising=False)

    def run(*arguments, password=PASSWORD):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{password}\n"))
        status = main(["user", *arguments, "--data-dir", str(tmp_path)])
        return status, "".join(capsys.readouterr()).strip()

    return run


def can_log_in(site, name, password):
    return site.client().post("/session", json={"name": name, "password": password}).is_success


def test_a_user_is_added_and_given_a_new_password_and_a_token(lab, user):
    assert user("add", "Ada") == (0, "Added ada.")
    assert can_log_in(lab, "ada", PASSWORD)
    assert user("password", "ada", password="another one")[0] == 0
    assert not can_log_in(lab, "ada", PASSWORD)
    assert can_log_in(lab, "ada", "another one")
    script = lab.client(headers={"Authorization": f"Bearer {user('token', 'ada')[1]}"})
    assert script.call("GET", "/session")["user"] == "ada"


def test_bad_input_exits_2_with_its_cause(lab, user):
    name = lab.user().name
    for (status, message), words in [
        (user("add", name), "already"),
        (user("add", "two words"), "no spaces"),
        (user("add", "bob", password="short"), "8 characters"),
        (user("token", "bob"), "no user"),
    ]:
        assert status == 2
        assert words in message
    assert user("list") == (0, name)


def test_removing_a_user_loses_no_work_unless_asked(lab, user):
    leaver, heir = lab.user(), lab.user()
    project, loose = leaver.new_project(), leaver.upload()
    leaver.call("POST", f"/projects/{project['id']}/shares", json={"user": heir.name})
    run = leaver.start_run(project["dataset"]["id"])
    assert user("remove", leaver.name)[0] == 2
    assert user("remove", leaver.name, "--give-to", leaver.name)[0] == 2
    assert user("remove", leaver.name, "--give-to", heir.name)[0] == 0
    assert leaver.get("/projects").status_code == 401
    (inherited,) = heir.call("GET", "/projects")
    assert (inherited["is_owner"], inherited["shared_with"]) == (True, [])
    assert heir.get(f"/runs/{run['id']}").is_success
    assert heir.get(f"/datasets/{loose['id']}").is_success

    assert user("remove", heir.name, "--delete-work")[0] == 0
    assert not any(lab.rows().values())


def test_a_user_adopts_the_work_done_without_accounts(tmp_path, lab, user):
    with Site(tmp_path) as local:
        project = local.client().new_project()
    ada = lab.user()
    assert user("adopt", ada.name) == (0, f"Projects given to {ada.name}: 1.")
    assert [each["id"] for each in ada.call("GET", "/projects")] == [project["id"]]
