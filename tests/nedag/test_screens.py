"""Knockout screens, from the conditions' names to the responses behind an edge."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.screens import learned, real, scores, simulated
from nedag import NedagGP, read_table
from nedag.examples import load_example
from nedag.examples.screen import simulate_screen
from nedag.formats import export_result
from nedag.model.data import prepare
from nedag.search.responses import responses_in
from nedag.tables import table_from_frame


def test_the_example_needs_no_settings_and_each_edge_shows_its_responses(tmp_path):
    result = NedagGP().fit(read_table(load_example("screen", tmp_path).content)).result_
    found = {(edge.source, edge.target) for edge in result.edges}
    true, precision, _ = scores(found, set(simulate_screen(replicates=4, controls=24)[1]))
    assert true >= 17
    assert precision >= 0.85
    clear = [edge for edge in result.edges if edge.responses and abs(edge.responses[0].z) > 6]
    assert len(clear) >= 12
    for edge in clear:
        (response,) = edge.responses
        assert (response.condition, response.rows) == (f"KO_{edge.source}", 4)
        assert edge.shape != ("falling" if response.shift < 0 else "rising")
        assert edge.direction == "data"
    assert not [notice for notice in result.graph.notices if notice.level == "warning"]
    assert b"KO_G" in export_result(result, "csv").content


def test_many_noisy_rows_count_too_though_nothing_shows_within_a_condition():
    frame, targets, truth = simulated(replicates=40, controls=40, technical=0.3, seed=3)
    true, precision, _ = scores(learned(frame, targets), truth)
    assert true >= 0.6 * len(truth)
    assert precision >= 0.85


def direct(change, replicates=3, noise=lambda rng, size: rng.normal(size=size), **reading):
    """The pairs with clear evidence, in a screen of a to l that `change` alters."""
    names = list("abcdefghijkl")
    condition = np.repeat(["none"] * 4 + names, replicates)
    frame = pd.DataFrame(noise(np.random.default_rng(0), (len(condition), 12)), columns=names)
    for name in names:
        frame.loc[condition == name, name] -= 10
    change(frame, lambda name: condition == name)
    reading |= {"condition": "condition", "targets": {name: [name] for name in names}}
    data = prepare(table_from_frame(frame.assign(condition=condition), reading).dataset(), 0)
    return {data.names[k] + data.names[j] for k, j in np.argwhere(responses_in(data).direct > 5)}


@pytest.mark.parametrize(("onward", "pairs"), [(-8, {"ab", "bc"}), (8, {"ab", "bc", "ac"})])
def test_a_response_is_indirect_only_if_the_path_has_its_sign(onward, pairs):
    def change(frame, rows):
        frame.loc[rows("a"), ["b", "c"]] += [-8, onward]
        frame.loc[rows("b"), "c"] -= 8

    assert direct(change) == pairs


def test_a_typing_error_a_plate_a_drift_and_a_long_tail_are_no_responses():
    def typing_error(frame, rows):
        frame.loc[rows("a").argmax(), "b"] = 1000

    def plate(frame, rows):
        frame["plate"] = np.where(rows("a") | rows("b") | (frame.index < 4), "p", "q")
        frame.loc[frame["plate"] == "p", "c"] += 9

    def drift(frame, _):
        frame += np.repeat(np.random.default_rng(1).normal(size=(16, 12)), 50, axis=0)

    assert direct(typing_error) == set()
    assert direct(plate, batch=["plate"]) == set()
    assert direct(drift, replicates=50) == set()
    assert direct(lambda *_: None, 1, lambda rng, size: rng.lognormal(0, 0.7, size)) == set()


def test_a_dream4_network(shared_data):
    frame, targets, truth = real(shared_data / "screens/knockouts1")
    true, precision, shd = scores(learned(frame, targets), truth)
    assert (true >= 80, precision >= 0.65, shd <= 0.8) == (True, True, True)
