import json

import pytest

from nedag import estimate_effect
from nedag_cli.main import main
from tests.support.site import chain_csv, refusal

KNOWLEDGE = {"tiers": [["dose"], ["level"], ["effect"]]}


@pytest.fixture(scope="module")
def run(local, api):
    return f"/runs/{local.finished_run(api, api.upload()['id'], knowledge=KNOWLEDGE)['id']}"


def test_the_route_the_command_and_the_library_give_one_answer(api, run, tmp_path, capsys):
    question = {"exposure": "dose", "outcome": "effect", "from": 0, "to": 1}
    served = api.call("POST", f"{run}/effect", json=question)
    assert served["low"] < served["estimate"] < served["high"]

    (table := tmp_path / "table.csv").write_bytes(chain_csv())
    (known := tmp_path / "k.json").write_text(json.dumps(KNOWLEDGE))
    flags = [f"--{key}={value}" for key, value in question.items()]
    assert main(["effect", str(table), "--knowledge", str(known), *flags]) == 0
    assert json.loads(capsys.readouterr().out) == served

    assert estimate_effect(table, KNOWLEDGE, *question.values()).model_dump(mode="json") == served
    body = question | {"knowledge": KNOWLEDGE}
    assert api.call("POST", f"/datasets/{api.upload()['id']}/effect", json=body) == served


def test_the_command_learns_only_to_hint_and_answers_for_every_later_variable(tmp_path, capsys):
    (table := tmp_path / "table.csv").write_bytes(chain_csv())
    assert main(["effect", str(table), "--exposure=dose", "--after=level", "--after=effect"]) == 0
    printed = capsys.readouterr()
    assert [answer["outcome"] for answer in json.loads(printed.out)] == ["level", "effect"]
    assert "Edges:" not in printed.err

    assert main(["effect", str(table), "--exposure=dose", "--outcome=effect", "--from=0"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["estimate"], answer["unplaced"]) == (None, ["level"])
    assert [other["suggested"] for other in answer["alternatives"]] == [True, False]


def test_a_question_is_kept_once_until_it_is_deleted(api, run):
    question = {"exposure": "level", "outcome": "effect"}
    answer, _ = (api.call("POST", f"{run}/effect", json=question) for _ in range(2))
    assert api.call("GET", f"{run}/effects").count(answer) == 1
    assert answer["sentence"] in api.get(f"{run}/export?format=html").text
    api.call("DELETE", f"{run}/effects/{answer['id']}")
    assert answer not in api.call("GET", f"{run}/effects")
    wrong = api.post(f"{run}/effect", json=question | {"to": 1e9})
    assert refusal(wrong) == (422, "invalid_question")
