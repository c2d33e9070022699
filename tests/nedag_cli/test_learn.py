import json
import os
import re
import subprocess
import sys
from html import unescape
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from nedag.examples import load_example
from nedag.examples.simulate import PARENTS
from nedag.formats import export_knowledge
from nedag_cli.main import main


@pytest.fixture(autouse=True)
def _table(tmp_path, monkeypatch):
    """a → b → "IL-6 level". Arm `set_b` set b by experiment."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    arm = np.repeat(["control", "set_b"], [200, 100])
    a = rng.normal(size=300)
    b = np.where(arm == "set_b", rng.normal(size=300), a**2 + 0.4 * rng.normal(size=300))
    level = np.exp(np.tanh(b) + 0.2 * rng.normal(size=300))
    columns = {"a": a, "b": b, "IL-6 level": level, "arm": arm, "site": "Oslo"}
    pd.DataFrame(columns).to_csv("my table.csv", index=False)


def learn(*arguments):
    return main(["learn", "my table.csv", *arguments])


def pairs(result):
    return {(edge["source"], edge["target"]) for edge in result["edges"]}


def test_the_example_comes_out_as_simulated_with_only_json_on_standard_output(capsys, tmp_path):
    name, content, knowledge = load_example("simulated", tmp_path)
    Path(name).write_bytes(content)
    Path("k.json").write_bytes(export_knowledge(knowledge, "json").content)
    assert main(["learn", name, "--knowledge", "k.json"]) == 0
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    truth = {(parent, child) for child, parents in PARENTS.items() for parent in parents}
    assert len(pairs(result) ^ truth) <= 2
    assert {edge["shape"] for edge in result["edges"]} == {"rising", "falling", "non-monotone"}
    assert "100%|" in printed.err
    assert printed.err.count("Smoker (no to yes)") == 1


def test_the_reports_command_repeats_the_run(capsys):
    Path("reading.json").write_text('{"filters": {"a": {"max": 2}}}')
    Path("targets.csv").write_text("condition,target\ncontrol,\nset_b,b\n")
    Path("edges.csv").write_text("from,to\nb,IL.6.level\n")
    status = learn(
        *("--reading", "reading.json", "--condition", "arm", "--targets", "targets.csv"),
        *("--knowledge", "edges.csv", "--edges-as", "required", "--log", "IL-6 level"),
        *("--noise", "gaussian", "--stability", "2", "--seed", "5"),
        *("--out", "first.json", "--out", "report.HTML", "--out", "first.graphml"),
    )
    assert (status, capsys.readouterr().out) == (0, "")
    first = json.loads(Path("first.json").read_text())
    assert pairs(first) == {("a", "b"), ("b", "IL-6 level")}
    assert first["graph"]["knowledge"]["required"] == [["b", "IL-6 level"]]
    assert first["graph"]["reading"]["targets"] == "withheld"
    assert nx.read_graphml("first.graphml").edges["a", "b"]["stability"] == 1

    report = Path("report.HTML").read_text()
    assert "<title>Effect of a on b</title>" in report
    assert "<title>Residuals of b</title>" in report
    for path in ("targets.csv", "edges.csv"):
        Path(path).unlink()
    # The report quotes no cell, so it asks for the reading.
    experiments = {"condition": "arm", "targets": {"control": [], "set_b": ["b"]}}
    Path("reading.json").write_text(json.dumps({"filters": {"a": {"max": 2}}} | experiments))
    script = unescape(re.search(r'<pre id="script">(.*?)</pre>', report, re.DOTALL)[1])
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["sh", "-ec", script], env=os.environ | {"PATH": search_path}, check=True)
    second = json.loads(next(Path().glob("nedag-*-result.json")).read_text())
    second["graph"]["seconds"] = first["graph"]["seconds"]
    assert second == first


def test_the_papers_method_keeps_the_edges_asked_for(capsys):
    assert learn("--method", "paper", "--edges", "1") == 0
    assert len(json.loads(capsys.readouterr().out)["edges"]) == 1


def test_a_real_tetrad_file_works_with_its_table(shared_data, capsys):
    table, knowledge = sorted((shared_data / "auto_mpg").iterdir())
    assert main(["learn", str(table), "--knowledge", str(knowledge)]) == 0
    result = json.loads(capsys.readouterr().out)
    tier = {node["id"]: node["tier"] for node in result["nodes"]}
    assert len(tier) == 8
    assert result["edges"]
    assert all(tier[source] <= tier[target] for source, target in pairs(result))


@pytest.mark.parametrize(
    ("arguments", "knowledge", "said"),
    [
        (["--out", "graph.bmp"], None, ".graphml"),
        (["--out", "nowhere/graph.json"], None, "folder nowhere does not exist"),
        (["--out", "x" * 300 + ".json"], None, "too long"),
        (["--out", "./my table.csv"], None, "one of the inputs"),
        (["--method", "paper"], None, "--edges"),
        (["--edges", "3"], None, "finds the number of edges itself"),
        (["--method", "paper", "--edges", "99"], None, "99 edges"),
        (["--seed", "-1"], None, "seed"),
        (["--log", "nothing"], None, "nothing"),
        (["--reading", "gone.json"], None, "Cannot open gone.json"),
        (["--condition", "arm"], None, "needs --targets"),
        (["--targets", "my table.csv"], None, "needs --condition"),
        (["--edges-as", "required"], None, "--knowledge"),
        ([], "a -> il6 level", 'Did you mean "IL-6 level"?'),
        ([], "site -> a", '"site", but that column is left out'),
        ([], '{"required": [["a", "b"], ["b", "a"]]}', "a → b → a"),
        ([], "{", "not valid JSON"),
    ],
)
def test_bad_input_exits_2_with_one_message_before_any_work(arguments, knowledge, said, capsys):
    if knowledge:
        Path("k.txt").write_text(knowledge)
        arguments = ["--knowledge", "k.txt"]
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert learn("--out", "fine.json", *arguments) == 2
    printed = capsys.readouterr()
    assert said in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_does_not_lose_the_result(capsys):
    Path("graph.csv").symlink_to("/dev/full")
    assert learn("--out", "graph.csv") == 2
    printed = capsys.readouterr()
    assert "No space left" in printed.err
    assert ("a", "b") in pairs(json.loads(printed.out))


def test_a_database_is_read_through_aliases_and_unmeasured_steps(capsys):
    Path("db.csv").write_text("source,target\nP1,P2\nP2,P3\n")
    Path("aliases.csv").write_text("a,P1\nb,P3\n")
    assert learn("--knowledge", "db.csv", "--aliases", "aliases.csv", "--via", "1") == 0
    assert json.loads(capsys.readouterr().out)["graph"]["knowledge"]["initial"] == [["a", "b"]]
