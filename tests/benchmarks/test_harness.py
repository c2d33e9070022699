import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from benchmarks import cases, report
from benchmarks.__main__ import main
from benchmarks.chances import calibrate
from benchmarks.jobs import Case, Job
from benchmarks.measure import capped, measure
from benchmarks.peers import PEERS
from benchmarks.problems import DATA, load
from benchmarks.runs import Runs
from benchmarks.store import Store
from benchmarks.tables import TABLES
from nedag.metrics import score
from nedag.trust.chances import WEIGHTS

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["docs/benchmarks.md", "README.md"]


@pytest.fixture
def pages(tmp_path):
    return [Path(shutil.copy(ROOT / name, tmp_path)) for name in PAGES]


def fill(store, case, shds):
    for seed, shd in enumerate(shds):
        store.add(Job("nedag", case, seed), {"shd": shd, "fdr": 0, "tpr": 1, "fpr": 0, "bsf": 1})


@pytest.mark.parametrize(
    ("shds", "shown", "missed"),
    [
        ([0] * 9 + [1], "0.1 ± 0.3 |", []),
        ([0] * 8 + [1, 1], "0.2 ± 0.4 |", ["0.2, against ≤ 0.105"]),
        ([0] * 9, "0.0 ± 0.0 (9 of 10 runs) |", ["not measured, against ≤ 0.105"]),
    ],
)
def test_a_target_is_judged_from_all_its_runs(tmp_path, shds, shown, missed):
    fill(Store(tmp_path), cases.GP, shds)
    section, name = TABLES["accuracy"](Runs(Store(tmp_path))), f"{cases.LABELS[cases.GP]}: "
    assert [line.removeprefix(name) for line in section.missed if name in line] == missed
    assert shown in section.blocks[0]


def test_an_interrupted_write_costs_only_that_run(tmp_path):
    fill(Store(tmp_path), cases.GP, [1, 2])
    path = tmp_path / "nedag.jsonl"
    path.write_bytes(path.read_bytes()[:-10])
    fill(Store(tmp_path), cases.MLP, [3])
    assert Runs(Store(tmp_path)).get("nedag", cases.GP, cases.MLP).values("shd") == [1, 3]


def test_forgetting_spares_other_runs(tmp_path):
    store = Store(tmp_path)
    fill(store, cases.GP, [1, 2])
    store.forget([Job("nedag", cases.GP, 0), Job("boss", cases.GP, 0)])
    assert Runs(Store(tmp_path)).get("nedag", cases.GP).values("shd") == [2]


def test_the_command_resumes_and_reports_what_it_could_not_run(tmp_path, capsys):
    places = ["--results", str(tmp_path), "--data", str(tmp_path / "absent")]
    store, done = Store(tmp_path), Job("empty", cases.GP, 0)
    store.add(done, {"shd": 123, "shd_lenient": 123})
    assert main(["peers", "--only", "empty", "--seeds", "1", *places]) == 1
    assert "--data" in capsys.readouterr().err
    store = Store(tmp_path)
    assert store.get(done)["shd"] == 123
    assert store.get(Job("empty", cases.GP_DENSE, 0))["shd"] == 80
    assert store.get(Job("empty", cases.GP_DENSE, 1)) is None


def test_the_report_fills_the_markers_and_prints_the_missed_targets(tmp_path, capsys):
    figures = [
        {"name": "Request: quick", "value": 80, "unit": "ms", "at_most": 100},
        {"name": "Request: slow", "value": 120, "unit": "ms", "at_most": 100},
    ]
    stored = {"title": "Load", "command": "a command", "method": "A method.", "figures": figures}
    (tmp_path / "load.json").write_text(json.dumps(stored))
    (tmp_path / "docs").mkdir()
    for name in PAGES:
        (tmp_path / name).write_text("Before\n<!-- load -->stale<!-- /load -->\nAfter")
    main(["report", "--results", str(tmp_path), "--docs", str(tmp_path)])
    page = (tmp_path / PAGES[0]).read_text()
    assert page.startswith("Before\n<!-- load -->\n`a command`. A method.")
    assert page.endswith("| Request | quick: 80 ms; slow: 120 ms |\n<!-- /load -->\nAfter")
    missed = [line for line in capsys.readouterr().out.splitlines() if "in load" in line]
    assert missed == ["Missed in load: Load, Request: slow: 120 ms, against ≤ 100 ms"]


def test_the_pages_show_the_stored_results(pages):
    report.write(Store(ROOT / "benchmarks/results"), *pages)
    for page, name in zip(pages, PAGES, strict=True):
        assert page.read_text() == (ROOT / name).read_text(), "run `python -m benchmarks report`"


def test_the_chances_have_the_weights_that_the_stored_shares_give():
    fitted = calibrate(Runs(Store(ROOT / "benchmarks/results"))).weights
    for model, weights in WEIGHTS.items():
        assert fitted[model] == pytest.approx(weights, abs=0.002), "run benchmarks.chances"


def test_a_peer_that_passes_its_cap_is_ended_and_shown_so(tmp_path):
    assert capped(lambda: {"shd": 1}, 60) == {"shd": 1}
    store = Store(tmp_path)
    store.add(Job("boss", cases.SAMPLED[0]), capped(lambda: {"shd": sum(range(10**12))}, 0.05))
    assert "| `asia` | – | capped | – |" in TABLES["suite"](Runs(store)).blocks[0]


def test_stored_results_belong_to_the_present_simulators():
    store = Store(ROOT / "benchmarks/results")
    for case in (cases.GP, cases.MLP, cases.SINE):
        record, truth = store.get(Job("notears-mlp", case, 0)), load(case, 0).truth
        found = np.zeros(truth.shape)
        found[tuple(np.transpose(record["edges"]))] = 1
        assert score(found, truth).shd == record["shd"]


@pytest.mark.parametrize(
    ("peer", "library"),
    [
        ("boss", "causallearn"),
        ("flop", "flopsearch"),
        ("pc", "causallearn"),
        ("direct-lingam", "lingam"),
    ],
)
def test_a_peer_reports_edges_from_row_to_column(peer, library):
    pytest.importorskip(library)
    a, b, first, second = np.random.default_rng(0).uniform(-1, 1, (4, 2000))
    values = np.column_stack([a, b, a + b + first, a + b + first + second])
    assert np.argwhere(PEERS[peer]()(values, 0)).tolist() == [[0, 2], [1, 2], [2, 3]]


def test_a_record_lines_its_edges_up_with_the_truth():
    case = Case("sine", 4, 4, n=2000)
    record, problem = measure(Job("nedag", case), DATA), load(case, 0)
    assert record["verdicts"] == "cccc"
    assert record["edges"] == np.argwhere(problem.truth).tolist()
    assert record["slope_rms"] == pytest.approx(problem.strengths[problem.truth], rel=0.35)
