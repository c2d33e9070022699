from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from nedag.errors import NedagError
from nedag_store.models import Credential
from nedag_store.users import ATTEMPT_WINDOW, ATTEMPTS_PER_ADDRESS, ATTEMPTS_PER_NAME, Accounts
from tests.support.site import PASSWORD, Site, refusal


def log_in(client, name, password=PASSWORD):
    return client.post("/session", json={"name": name, "password": password})


def test_a_login_sets_a_secure_cookie_that_logging_out_ends(lab):
    name, browser = lab.user().name, lab.client()
    assert browser.call("GET", "/session")["user"] is None

    response = log_in(browser, name.upper())
    flags = response.headers["set-cookie"].lower().split("; ")
    assert {"httponly", "secure", "samesite=lax"} <= set(flags)
    assert browser.call("GET", "/session")["user"] == name

    copy = lab.client(cookies=dict(browser.cookies))
    assert copy.get("/projects").status_code == 200
    browser.call("DELETE", "/session")
    assert refusal(copy.get("/projects")) == (401, "login_required")


def test_a_session_expires(lab):
    browser = lab.client()
    log_in(browser, lab.user().name).raise_for_status()
    with lab.database.write() as session:
        session.execute(update(Credential).filter_by(kind="session").values(expires_at=1))
    assert refusal(browser.get("/projects")) == (401, "login_required")


def test_an_unknown_name_gets_the_same_answer_as_a_wrong_password(lab):
    browser = lab.client()
    wrong = log_in(browser, lab.user().name, "not the password")
    assert refusal(wrong) == (401, "wrong_login")
    assert log_in(browser, "no\0body").json() == wrong.json()
    assert not browser.cookies


def test_no_secret_is_stored_as_it_is(lab):
    Accounts(lab.database).add("Ada", PASSWORD)
    browser = lab.client()
    log_in(browser, "ada").raise_for_status()
    log_in(browser, "password typed as name")
    token = browser.call("POST", "/tokens", json={"name": "script"})["token"]
    stored = str(lab.rows())
    assert "$argon2id$v=19$m=65536" in stored
    for secret in (PASSWORD, token, browser.cookies["nedag_session"], "password typed as name"):
        assert secret not in stored


def test_simultaneous_guesses_are_limited(lab):
    name, browser = lab.user().name, lab.client(client=("192.0.2.1", 1))
    with ThreadPoolExecutor(8) as pool:
        guesses = pool.map(lambda n: log_in(browser, name, f"guess {n}").status_code, range(20))
    assert sorted(guesses) == [401] * ATTEMPTS_PER_NAME + [429] * (20 - ATTEMPTS_PER_NAME)

    right = log_in(lab.client(client=("192.0.2.2", 1)), name)
    assert refusal(right) == (429, "too_many_logins")
    assert 0 < int(right.headers["retry-after"]) <= ATTEMPT_WINDOW + 1
    assert log_in(browser, lab.user().name).status_code == 200


def test_the_limit_also_counts_by_address_and_lapses(lab):
    now = [4e9]
    accounts = Accounts(lab.database, clock=lambda: now[0])
    *targets, last = (lab.user().name for _ in range(ATTEMPTS_PER_ADDRESS // 10 + 1))
    for name in targets * 10:
        with pytest.raises(NedagError, match="is wrong"):
            accounts.verify(name, "guess", "192.0.2.3")
    with pytest.raises(NedagError, match="too many failed logins"):
        accounts.verify(last, PASSWORD, "192.0.2.3")
    now[0] += ATTEMPT_WINDOW
    assert accounts.verify(last, PASSWORD, "192.0.2.3").name == last


def test_a_new_password_ends_the_other_sessions(lab):
    name, here, there = lab.user().name, lab.client(), lab.client()
    for browser in (here, there):
        log_in(browser, name).raise_for_status()

    def change(old, new):
        return here.put("/session/password", json={"old": old, "new": new})

    assert refusal(change("not it", "a new password")) == (403, "wrong_password")
    assert refusal(change(PASSWORD, "short")) == (422, "weak_password")
    assert change(PASSWORD, "a new password").status_code == 204
    assert here.get("/projects").status_code == 200
    assert there.get("/projects").status_code == 401
    assert log_in(there, name).status_code == 401
    assert log_in(there, name, "a new password").status_code == 200


def test_a_token_works_until_it_is_deleted(lab):
    user = lab.user()
    made = user.call("POST", "/tokens", json={"name": "nightly"})
    script = lab.client(headers={"Authorization": f"Bearer {made['token']}"})
    assert script.call("GET", "/session")["user"] == user.name
    assert made["token"] not in user.get("/tokens").text
    assert lab.client(cookies={"nedag_session": made["token"]}).get("/projects").status_code == 401

    user.call("DELETE", f"/tokens/{made['id']}")
    assert refusal(script.get("/projects")) == (401, "login_required")


def test_a_guest_can_work_in_a_project_but_not_dispose_of_it(lab):
    owner, guest, other = lab.user(), lab.user(), lab.user()
    project = owner.new_project()
    path, dataset_id = f"/projects/{project['id']}", project["dataset"]["id"]
    assert guest.call("GET", "/projects") == []
    assert refusal(owner.post(f"{path}/shares", json={"user": "typo"})) == (422, "unknown_user")
    for user in (guest, guest, other, owner):
        shared = owner.call("POST", f"{path}/shares", json={"user": user.name})
    assert shared["shared_with"] == sorted([guest.name, other.name])

    (seen,) = guest.call("GET", "/projects")
    assert (seen["owner"], seen["is_owner"]) == (owner.name, False)
    run = guest.start_run(dataset_id)
    added = guest.upload(project_id=project["id"])
    assert owner.get(f"/runs/{run['id']}").status_code == 200
    for response in (
        guest.delete(path),
        guest.delete(f"/datasets/{dataset_id}"),
        guest.post(f"{path}/shares", json={"user": lab.user().name}),
        guest.delete(f"{path}/shares/{other.name}"),
    ):
        assert refusal(response) == (403, "owner_only")

    other.call("DELETE", f"{path}/shares/{other.name}")
    owner.call("DELETE", f"{path}/shares/{guest.name}")
    assert other.call("GET", "/projects") == []
    for gone in (path, f"/runs/{run['id']}", f"/datasets/{added['id']}"):
        assert refusal(guest.get(gone)) == (404, "not_found")


def test_work_with_and_without_accounts_stays_apart(lab):
    user = lab.user()
    owned, loose = user.new_project(), user.upload()
    without_accounts = lab.config.model_dump(exclude={"public_url"})
    with Site(**without_accounts) as local:
        anyone = local.client()
        assert anyone.call("GET", "/projects") == []
        assert anyone.get(f"/projects/{owned['id']}").status_code == 404
        assert anyone.get(f"/datasets/{loose['id']}").status_code == 404
        assert refusal(log_in(anyone, user.name)) == (403, "no_accounts")
        assert refusal(anyone.get("/tokens")) == (403, "no_accounts")
        unowned, unowned_data = anyone.new_project(), anyone.upload()
    assert user.get(f"/projects/{unowned['id']}").status_code == 404
    assert user.get(f"/datasets/{unowned_data['id']}").status_code == 404


def test_each_user_has_a_limit_on_unfinished_runs(backend, tmp_path):
    with Site(tmp_path, host="0.0.0.0", max_queued_runs=2, **backend()) as site:
        busy, other = site.user(), site.user()
        dataset_id = busy.upload()["id"]
        first, _ = busy.start_run(dataset_id), busy.start_run(dataset_id)
        third = busy.post("/runs", json={"dataset_id": dataset_id})
        assert refusal(third) == (429, "too_many_runs")
        assert other.start_run(other.upload()["id"])["status"] == "queued"
        busy.call("POST", f"/runs/{first['id']}/cancel")
        assert busy.start_run(dataset_id)["status"] == "queued"
