"""Every callback of the real page, as the wrong user and as nobody, behind a proxy."""

import json
import re

import httpx
import pytest

from tests.support.server import Server
from tests.support.site import PASSWORD, Site

PUBLIC = "http://nedag.test"
EDGE = {"source": "dose", "target": "level"}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    with (
        Server(folder, worker=False, public_url=PUBLIC) as server,
        Site(server.data_dir, public_url=PUBLIC) as site,
    ):
        yield server, site


def browser(served, user=None):
    server, site = served
    headers = {"Host": "nedag.test", "Origin": PUBLIC}
    client = httpx.Client(base_url=server.url, headers=headers, timeout=180, trust_env=False)
    if user is not None:
        login = client.post("/api/v1/session", json={"name": user.name, "password": PASSWORD})
        client.headers["Cookie"] = login.headers["set-cookie"].split(";")[0]
    site.callback(client.close)
    return client


@pytest.fixture(scope="module")
def owner(served):
    return served[1].user()


@pytest.fixture(scope="module")
def run(served, owner):
    return served[1].finished_run(owner, owner.new_project()["dataset"]["id"])


@pytest.fixture(scope="module")
def bodies(served, owner, run):
    """A request for each callback, as the owner's browser would send it."""
    project = f"/projects/{run['project_id']}"
    listed = owner.call("GET", f"/datasets/{run['dataset_id']}/variables")
    variables = {each["name"]: each for each in listed}
    form = {"method": "auto", "noise": "flexible", "likelihood": "fast", "detail": "all"}
    form |= {"seed": 0, "draws": 0}
    # A new callback may need its inputs added here before its owner's request succeeds.
    values = {
        "location": f"{project}/data",
        "project-id": run["project_id"],
        "data-dataset": run["dataset_id"],
        "data-readable": True,
        "data-open": {"dialog": "experiments", "at": 1},
        "run-request": {"form": form},
        "result-run": run,
        "result-tabs": "history",
        "result-selection": EDGE,
        "result-sheet": {"view": "table", "edges": [list(EDGE.values())]},
        "result-correction": {"kind": "require", **EDGE},
        "result-absent-from": "dose",
        "result-absent-to": "noise",
        "shown-table": run["dataset_id"],
        "groups-column": "dose",
        "groups-choices": {"dose": {"levels": ["a", "b"]}},
        "groups-first": "a",
        "groups-second": "b",
        "groups-link": "0",
        "groups-found": {
            "links": [EDGE | {"curves": [], "p": 0.01, "adjusted_p": 0.02}],
            "groups": [],
            "titles": {},
        },
        "ask-variables": variables,
        "ask-exposure": "dose",
        "ask-outcome": "level",
        "ask-request": {"question": {"exposure": "dose", "outcome": "level"}},
    }
    callbacks = browser(served, owner).get("/_dash-dependencies").json()
    pages = ["/", *(f"{project}/{step}" for step in ("data", "knowledge", "results", "ask"))]
    requests = {
        body(callback, values | {"route": {"path": page}})
        for callback in callbacks
        if not callback.get("clientside_function")
        for page in pages
    }
    assert len(requests) > 15
    return sorted(requests)


def body(callback, values):
    def filled(item):
        if item["id"].startswith("{"):
            member = json.loads(item["id"]) | {"name": "condition"}
            return [{"id": member, "property": item["property"], "value": None}]
        clicked = item["property"].startswith("n_")
        return item | {"value": 1 if clicked else values.get(item["id"])}

    def named(output):
        return dict(zip(("id", "property"), output.rsplit(".", 1), strict=True))

    output, inputs = callback["output"], [filled(item) for item in callback["inputs"]]
    if callback.get("no_output"):
        outputs = []
    elif output.startswith(".."):
        outputs = [named(each) for each in output[2:-2].split("...")]
    else:
        outputs = named(output)
    first = callback["inputs"][0]
    changed = f"{first['id']}.{first['property']}".replace('["ALL"]', '"condition"')
    state = [filled(item) for item in callback["state"]]
    request = {"output": output, "outputs": outputs, "inputs": inputs, "state": state}
    return json.dumps(request | {"changedPropIds": [changed]})


def call(client, request):
    headers = {"Content-Type": "application/json"}
    return client.post("/_dash-update-component", content=request, headers=headers)


def blanked(text, run):
    """With ids that name nothing in place of the owner's."""
    for key in ("id", "dataset_id", "project_id"):
        text = text.replace(run[key], "0" * 32)
    return text


def gist(text):
    """Without the random keys that tell one message from the next."""
    return re.sub(r'"key":"[\w-]+"', "", text)


def test_nobody_gets_401_from_every_callback(served, bodies):
    nobody, before = browser(served), served[1].rows()
    assert {call(nobody, request).status_code for request in bodies} == {401}
    assert nobody.get("/login").status_code == 200
    assert served[1].rows() == before


def test_the_wrong_user_learns_nothing_and_changes_nothing(served, owner, run, bodies):
    site = served[1]
    right, wrong = browser(served, owner), browser(served, site.user())
    private = 0
    for request in bodies:
        # The owner goes first, so that anything the page remembered of them would show.
        allowed = call(right, request)
        assert allowed.is_success, request
        before = site.rows()
        refused, absent = call(wrong, request), call(wrong, blanked(request, run))
        assert refused.is_success, request
        assert gist(blanked(refused.text, run)) == gist(absent.text), request
        assert site.rows() == before, request
        private += gist(allowed.text) != gist(refused.text)
    assert private >= len(bodies) - 5  # the others only rearrange what the browser sent
    assert owner.call("GET", f"/projects/{run['project_id']}")["run_count"] > 1
