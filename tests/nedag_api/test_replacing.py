from tests.support.site import chain_csv


def test_files_that_cannot_be_read_keep_the_choices_for_the_next(api):
    project = api.new_project()
    choices = {"use": {"noise": False}, "header_row": 1, "last_row": 50, "complete_rows": True}
    first = api.call("PATCH", f"/datasets/{project['dataset']['id']}/reading", json=choices)
    options = {"project_id": project["id"], "keep_reading": True, "keep_unreadable": True}
    for content in (b"%PDF-1.7", b"\x89PNG"):
        assert api.upload(content, **options)["problem"]["code"] == "not_a_table"
    last = api.upload(chain_csv(), **options)
    assert last["reading"] == first["reading"]
    dates = [other["created_at"] for other in api.call("GET", f"/datasets/{last['id']}/others")]
    assert (len(dates), dates) == (3, sorted(dates, reverse=True))
