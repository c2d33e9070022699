"""A project's answers, and when they are outdated."""

import io

QUESTION = {"exposure": "dose", "outcome": "level", "after": ["effect", "noise"]}


def test_an_answer_needs_no_run_and_is_outdated_only_by_what_could_change_it(lab):
    user = lab.user()
    project = user.new_project()
    path, reading = f"/projects/{project['id']}", f"/datasets/{project['dataset']['id']}/reading"

    def outdated():
        return [answer["outdated"] for answer in user.call("GET", f"{path}/answers")]

    def know(knowledge):
        revision = user.call("GET", path)["revision"]
        user.call("PUT", f"{path}/knowledge", json={"revision": revision, "knowledge": knowledge})

    know({"tiers": [["dose"], ["level", "noise"]]})
    [answer] = user.call("POST", f"{path}/answers", json=QUESTION)["answers"]
    assert answer["estimate"] is not None
    know({"tiers": [["dose"], [], ["noise", "level"]], "tier_names": ["First"]})
    user.call("PATCH", reading, json={"labels": {"dose": "Dose"}})
    assert outdated() == [[]]
    know({"tiers": [["dose"], ["level"]]})
    assert outdated() == [["knowledge"]]
    user.call("PATCH", reading, json={"complete_rows": True})
    assert outdated() == [["data", "knowledge"]]
    user.call("POST", f"{path}/answers", json=QUESTION)
    assert outdated() == [[]]

    archive = io.BytesIO(user.get(f"{path}/archive").content)
    copy = user.call("POST", "/projects/import", files={"file": ("p.zip", archive)})
    kept = user.call("GET", f"{path}/answers")
    assert user.call("GET", f"/projects/{copy['id']}/answers") == kept


def test_a_runs_own_answer_is_listed_marked_and_deleted_with_the_projects(lab):
    user = lab.user()
    project = user.new_project()
    path, dataset = f"/projects/{project['id']}/answers", project["dataset"]["id"]
    run = f"/runs/{lab.finished_run(user, dataset)['id']}"
    answer = user.call("POST", f"{run}/effect", json=QUESTION)
    assert user.call("GET", path) == [answer]
    assert "Outdated" not in user.get(f"{run}/export?format=html").text
    user.call("PATCH", f"/datasets/{dataset}/reading", json={"complete_rows": True})
    assert user.call("GET", f"{run}/effects")[0]["outdated"] == ["data"]
    assert (
        "Outdated: this answer was made from other data"
        in user.get(f"{run}/export?format=html").text
    )
    user.call("POST", path, json=QUESTION)
    report = user.get(f"{run}/export?format=html").text
    assert "Outdated" not in report
    assert "asked of other data than the graph was learned from" in report
    user.call("DELETE", f"{path}/{answer['id']}")
    assert user.call("GET", f"{run}/effects") == []
