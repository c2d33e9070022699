"""Schemathesis, against our own OpenAPI schema. FUZZ_EXAMPLES=200 looks harder."""

import os

import schemathesis
from hypothesis import HealthCheck, Phase, given, note, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.support.site import Site, refusal

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "4"))
NAMES = ("source", "target", "variable")


def aim(case, known, column):
    """Random ids would all end at 404, so put real ones, and real names, in their place."""
    for values in (case.path_parameters, case.query, case.body):
        if isinstance(values, dict):
            values.update({key: known[key] for key in known if key in values})
            values.update({key: column() for key in NAMES if key in values})


def fuzz(operation, user, known, statuses):
    cases = st.one_of(*(operation.as_strategy(generation_mode=mode) for mode in GenerationMode))
    columns = st.sampled_from(["dose", "level", "effect", "\0"])

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(case=cases, data=st.data())
    def check(case, data):
        if data.draw(st.sampled_from([True, True, True, False])):
            aim(case, known, lambda: data.draw(columns))
        response = case.call(headers={"Authorization": user.headers["Authorization"]})
        note(f"{response.request.method} {response.request.url} {response.request.body!r}")
        statuses.append(response.status_code)
        assert response.status_code < 500, response.text
        if response.status_code >= 400:
            refusal(response)

    check()


def test_no_request_gets_a_5xx(backend, tmp_path):
    with Site(tmp_path, public_url="http://testserver", **backend()) as site:
        user = site.user()
        project = user.new_project()
        run_id = site.finished_run(user, project["dataset"]["id"])["id"]
        known = {"project_id": project["id"], "dataset_id": project["dataset"]["id"]}
        known |= {"run_id": run_id, "other": run_id}

        schema = schemathesis.openapi.from_asgi("/api/v1/openapi.json", site.app)
        operations = [found.ok() for found in schema.get_all_operations()]
        kept = [each for each in operations if each.method != "delete"]
        statuses = []
        for operation in kept + [each for each in reversed(operations) if each not in kept]:
            fuzz(operation, user, known, statuses)
    assert len(operations) > 40
    assert sum(status < 300 for status in statuses) > len(statuses) / 5
