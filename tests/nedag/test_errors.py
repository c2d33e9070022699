"""Whatever a program passes to the library, the error is a NedagError."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from nedag import Knowledge, NedagError, NedagGP, formats, tables
from nedag.compare import compare_graphs
from nedag.errors import checked
from nedag.fitted import FittedModel

WRONG = [None, 3, float("nan"), "zz", b"zz", ["zz"], [[1, 2]], {"zz": 1}, object()]


def test_any_argument_may_be_of_any_type():
    a, noise = np.random.default_rng(0).normal(size=(2, 60))
    learner = NedagGP().fit(pd.DataFrame({"a": a, "b": a + noise / 3}), {"tiers": [["a"], ["b"]]})
    model, result, names, file = learner.model_, learner.result_, ["a", "b"], b"a,b\n"
    calls = [
        (model.curve, "a", "b"),
        (model.residuals, "b"),
        (model.what_if, "a", 0.0),
        (model.why_absent, "b", "a"),
        (FittedModel.from_bytes, b""),
        (tables.read_targets, file),
        (tables.read_table, file, None),
        (tables.load_reading, b"{}"),
        (lambda use: tables.Reading(use=use), {}),
        (formats.import_knowledge, file, "known.csv", names),
        (formats.export_knowledge, Knowledge(), "json"),
        (formats.export_result, result, "json"),
        (formats.filter_result, result, 0.1, 1),
        (formats.compare_with_graph_file, result, file, "graph.csv"),
        (formats.read_aliases, file, names),
        (compare_graphs, [("a", "b")], [("a", "b")]),
        (lambda tiers: Knowledge(tiers=tiers), []),
    ]
    for function, *right in calls:
        for at in range(len(right)):
            for wrong in WRONG:
                with suppress(NedagError):
                    function(*right[:at], wrong, *right[at + 1 :])
    with pytest.raises(NedagError, match="this dict as `knowledge`"):
        formats.export_knowledge({"tiers": []}, "json")


def test_a_fault_of_ours_is_not_blamed_on_the_caller():
    @checked
    def broken(name: str):
        return name + 1

    with pytest.raises(TypeError):
        broken("a")


def test_an_effect_needs_a_fit():
    with pytest.raises(NedagError, match="Call fit before effect"):
        NedagGP().effect("a", "b")
