"""A project's test of its diagram goes into the report of a run that has the same knowledge."""

CHAIN = [["level", "noise"], ["noise", "effect"]]


def test_the_report_has_the_test_of_its_own_knowledge_alone(lab):
    client = lab.user()
    project = client.new_project()
    dataset, edits = project["dataset"]["id"], f"/projects/{project['id']}/knowledge/edits"
    client.call("POST", edits, json={"edits": [{"op": "set_initial", "edges": CHAIN}]})
    run = lab.finished_run(client, dataset)["id"]

    def reported(**body):
        test = client.call("POST", f"/datasets/{dataset}/test", json=body)
        result = client.get(f"/runs/{run}/export", params={"format": "json"}).json()
        return test["p"], result["graph"].get("diagram_test", {}).get("p")

    assert reported(knowledge={"required": CHAIN})[1] is None
    p, kept = reported()
    assert p == kept < 0.001
    client.call("POST", edits, json={"edits": [{"op": "set_initial", "edges": CHAIN[:1]}]})
    assert reported(unlinked=["dose"])[1] is None
