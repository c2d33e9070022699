import json
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import openpyxl
import pytest

from nedag.tables import read_table
from nedag_store import datasets
from tests.support.site import chain_csv, refusal


def patch(api, dataset, change):
    return api.patch(f"/datasets/{dataset['id']}/reading", json=change)


def variable_names(api, dataset):
    return [each["name"] for each in api.call("GET", f"/datasets/{dataset['id']}/variables")]


def test_an_upload_reads_as_the_library_reads_it(api):
    response = api.post("/datasets", files={"file": ("table.csv", chain_csv())})
    assert response.status_code == 201
    summary = read_table(chain_csv(), name="table.csv").summary().model_dump(mode="json")
    assert response.json().items() >= summary.items()
    assert api.call("GET", f"/datasets/{response.json()['id']}") == response.json()


def test_a_file_comes_back_unchanged(api, monkeypatch):
    monkeypatch.setattr(datasets, "PART_BYTES", 500)
    content = chain_csv().decode().replace("\n", "\r\n").encode("utf-16")
    dataset = api.upload(content, name="C:/data/µ.csv")
    assert (dataset["name"], dataset["size"]) == ("µ.csv", len(content))
    patch(api, dataset, {"use": {"noise": False}}).raise_for_status()
    assert api.get(f"/datasets/{dataset['id']}/file").content == content


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"PK\x03\x04broken"])
def test_an_unreadable_file_is_refused_and_not_stored(local, api, content):
    before = local.rows()
    assert refusal(api.post("/datasets", files={"file": ("t.csv", content)}))[0] == 422
    assert local.rows() == before


def test_a_form_that_ends_early_stores_nothing(local, api):
    before = local.rows()
    start = b'--b\r\nContent-Disposition: form-data; name="file"; filename="t.csv"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    response = api.post("/datasets", content=start + chain_csv(), headers=headers)
    assert refusal(response)[0] in (400, 422)
    assert local.rows() == before


def test_overrides_rescue_a_file_that_was_kept_unreadable(api):
    dataset = api.upload(reading=json.dumps({"header_row": 999}), keep_unreadable="true")
    assert "999" in dataset["problem"]["message"]
    assert (dataset["rows"], dataset["columns"], variable_names(api, dataset)) == (0, [], [])
    assert refusal(api.post("/runs", json={"dataset_id": dataset["id"]}))[0] == 422
    assert "998" in patch(api, dataset, {"header_row": 998}).json()["problem"]["message"]
    rescued = patch(api, dataset, {"header_row": None}).json()
    assert (rescued["problem"], rescued["rows"]) == (None, 150)


@pytest.mark.parametrize("change", [{"header_row": 999}, {"kinds": {"dse": "text"}}, {"typo": 1}])
def test_a_bad_override_is_refused_and_not_saved(api, change):
    dataset = api.upload()
    assert refusal(patch(api, dataset, change))[0] == 422
    assert api.call("GET", f"/datasets/{dataset['id']}") == dataset


def test_a_notices_fix_applies_in_one_call(api):
    rows = [f"{1.13**number:.3f},{number * 7 % 11 + number / 100}" for number in range(80)]
    dataset = api.upload("\n".join(["count,other", *rows]).encode())
    (notice,) = (each for each in dataset["notices"] if "skew" in each["code"])
    fixed = patch(api, dataset, notice["fixes"][0]["reading"]).json()
    assert fixed["columns"][0]["transform"] == "log"
    cleared = api.call("PUT", f"/datasets/{dataset['id']}/reading", json={})
    assert cleared == dataset


def test_simultaneous_overrides_lose_none(api):
    dataset, names = api.upload(), ["dose", "level", "effect", "noise"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: patch(api, dataset, {"missing_in": {name: ["-9"]}}), names))
    reading = api.call("GET", f"/datasets/{dataset['id']}")["reading"]
    assert sorted(reading["missing_in"]) == sorted(names)


def test_overrides_of_one_sheet_do_not_block_another(api):
    book, file = openpyxl.Workbook(), BytesIO()
    for sheet, names in ((book.active, "abc"), (book.create_sheet("Second"), "xyz")):
        for row in (list(names), [1, 5, 2], [2, 3, 9], [4, 8, 1], [7, 2, 3]):
            sheet.append(row)
    book.save(file)
    dataset = api.upload(file.getvalue(), "book.xlsx", reading='{"use": {"a": false}}')
    assert variable_names(api, dataset) == ["b", "c"]
    patch(api, dataset, {"sheet": "Second"}).raise_for_status()
    assert variable_names(api, dataset) == ["x", "y", "z"]


def test_a_table_is_fetched_and_cut_once(api, monkeypatch):
    dataset = api.upload(chain_csv(seed=7))
    monkeypatch.delattr(datasets, "content")
    patch(api, dataset, {"use": {"noise": False}}).raise_for_status()
    assert variable_names(api, dataset) == ["dose", "level", "effect"]
    assert api.start_run(dataset["id"])["status"] == "queued"


def test_new_data_keeps_the_projects_knowledge_and_runs(api):
    project = api.new_project()
    path, knowledge = f"/projects/{project['id']}", {"required": [["dose", "level"]]}
    api.call("PUT", f"{path}/knowledge", json={"revision": 0, "knowledge": knowledge})
    api.start_run(project["dataset"]["id"])

    new = api.upload(chain_csv(("Dose", "level", "effect", "noise")), project_id=project["id"])
    now = api.call("GET", path)
    assert (now["dataset"]["id"], now["run_count"]) == (new["id"], 1)
    (conflict,) = api.call("GET", f"{path}/knowledge")["conflicts"]
    assert conflict["suggestions"][0] == "Dose"

    api.call("DELETE", f"/datasets/{new['id']}")
    assert api.call("GET", path)["dataset"] is None


def test_targets_are_read_from_a_file(api):
    file = ("targets.json", b'{"drug": ["level"]}')
    answer = api.call("POST", f"/datasets/{api.upload()['id']}/targets", files={"file": file})
    assert answer == {"targets": {"drug": ["level"]}}


def test_a_replaced_file_keeps_the_choices_that_apply_and_can_be_brought_back(api):
    project = api.new_project()
    old = f"/datasets/{project['dataset']['id']}"
    choices = {"use": {"noise": False}, "labels": {"dose": "Dose"}, "complete_rows": True}
    api.call("PATCH", f"{old}/reading", json=choices)
    content = chain_csv(("dose", "level", "effect", "other"))
    new = api.upload(content, project_id=project["id"], keep_reading=True)
    assert (new["reading"]["labels"], new["reading"]["complete_rows"]) == ({"dose": "Dose"}, True)
    assert new["reading"]["set_aside"] == [{"use": {"noise": False}}]
    assert "noise" in next(n["message"] for n in new["notices"] if n["code"] == "set_aside")

    stale = api.patch(f"{old}/reading?if_current=true", json={"complete_rows": False})
    assert stale.status_code == 409
    api.call("POST", f"{old}/restore")
    assert (
        api.call("GET", f"/projects/{project['id']}")["dataset"]["id"] == project["dataset"]["id"]
    )
    assert choices.items() <= api.call("GET", old)["reading"].items()
