import json
import re

import pytest

from nedag_cli.main import main


@pytest.fixture
def table(tmp_path):
    rows = [f"{at},5;{'NA' if at == 3 else at * at % 7};Oslo" for at in range(20)]
    path = tmp_path / "table.csv"
    path.write_text("\n".join(["dose;TNFα;site", *rows]), encoding="utf-8")
    return str(path)


def test_json_has_the_promised_fields(table, capsys):
    assert main(["inspect", table, "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert summary["rows"] == 20
    fields = [[c[key] for key in ("name", "kind", "used", "missing")] for c in summary["columns"]]
    assert fields == [
        ["dose", "numeric", True, 0],
        ["TNFα", "numeric", True, 1],
        ["site", "constant", False, 0],
    ]
    assert summary["columns"][0]["mean"] == 10
    assert any("site" in notice["columns"] for notice in summary["notices"])


def test_the_plain_form_shows_the_guesses_and_follows_a_reading(table, tmp_path, capsys):
    (tmp_path / "reading.json").write_text('{"filters": {"dose": {"max": 12}}}')
    assert main(["inspect", table, "--reading", str(tmp_path / "reading.json")]) == 0
    printed = capsys.readouterr()
    assert "Rows: 12 (11 complete)" in printed.out
    assert "separated by semicolons, decimal commas, header in row 1" in printed.out
    assert re.search(r"dose +numeric +yes +0 +6\n", printed.out)
    assert "site" in printed.err


def test_a_missing_file_exits_2(tmp_path, capsys):
    assert main(["inspect", str(tmp_path / "gone.csv")]) == 2
    assert "gone.csv" in capsys.readouterr().err
