from dataclasses import replace

import numpy as np

from nedag.tables import table_from_frame
from nedag.trust.stability import Draw, draw_rows, with_stability
from tests.support.learning import chain, edges, fit


def test_presence_and_direction_are_counted_apart():
    result = fit(chain()).result_
    draws = [
        Draw(edges=[("a", "b", 1.0), ("d", "c", 0.1)]),
        Draw(edges=[("a", "b", 2.0), ("d", "c", 0.1)]),
        Draw(edges=[("b", "a", 9.0), ("c", "d", 0.1)]),
        Draw(edges=[]),
    ]
    stable = with_stability(result, draws)
    found = {(edge.source, edge.target): edge for edge in stable.edges}
    assert (found["a", "b"].stability, found["a", "b"].presence) == (0.5, 0.75)
    assert 1.0 < found["a", "b"].strength_low < found["a", "b"].strength_high < 2.0
    assert (found["b", "c"].stability, found["b", "c"].strength_low) == (0.0, None)
    (miss,) = stable.graph.stability.near_misses
    assert (miss.source, miss.target, miss.stability, miss.presence) == ("d", "c", 0.5, 0.75)


def test_draws_take_whole_subjects_once():
    dataset = replace(table_from_frame(chain(90)).dataset(), subjects=np.arange(90) % 9)
    first, second = draw_rows(dataset, 0, 0), draw_rows(dataset, 0, 1)
    assert len(set(first)) == len(first) == 60
    assert sorted(np.bincount(dataset.subjects[first], minlength=9)) == [0] * 3 + [10] * 6
    assert set(first) != set(second)


def test_a_column_that_is_constant_in_some_draws_does_no_harm():
    frame = chain(200).assign(rare=[1] + [0] * 199)
    found = edges(fit(frame, {"required": [["rare", "c"]]}, stability=6))
    assert found["a", "b"].stability == found["b", "c"].stability == 1
    assert found["a", "b"].strength_low < found["a", "b"].strength_high
