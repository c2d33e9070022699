import json

import networkx as nx
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from nedag import Knowledge
from nedag.dataset import Dataset, Variable
from nedag.fitted import FittedModel
from nedag.run.conduct import learn, learn_draw
from nedag.settings import Settings

COLUMNS = {
    "copy": lambda x, rng: 3 * x,
    "exact curve": lambda x, rng: x**3,
    "three values": lambda x, rng: np.digitize(x, [-0.5, 0.5]) * 1.0,
    "mostly zero": lambda x, rng: np.where(x > 1.2, x, 0.0),
    "cauchy": lambda x, rng: x + rng.standard_cauchy(len(x)),
    "huge": lambda x, rng: 1e200 * (x + rng.standard_normal(len(x))),
    "constant": lambda x, rng: 0 * x,
    "mostly missing": lambda x, rng: np.where(rng.random(len(x)) < 0.85, np.nan, x),
    "seen when low": lambda x, rng: np.where(x < 0, x + rng.standard_normal(len(x)), np.nan),
    "seen when high": lambda x, rng: np.where(x > 0, rng.standard_normal(len(x)), np.nan),
    "binary": lambda x, rng: 1.0 * (x > 0),
    "categorical": lambda x, rng: np.digitize(x, [-1, 0, 1]) * 1.0,
}


def variable(name):
    if name == "categorical":
        return Variable(name, "categorical", tuple("pqrs"))
    return Variable(name, "binary" if name == "binary" else "numeric")


@settings(max_examples=20)
@given(
    names=st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=4, unique=True),
    rows=st.sampled_from([10, 35, 150]),
    require=st.booleans(),
    seed=st.integers(0, 99),
)
def test_awkward_columns_give_a_finite_result_that_answers_every_question(
    names, rows, require, seed
):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal(rows)
    values = np.column_stack([x, *(COLUMNS[name](x, rng) for name in names)])
    dataset = Dataset(tuple(map(variable, ["x", *names])), values, np.arange(rows))
    usable = len(set(values[~np.isnan(values[:, 1]), 1])) > 5
    knowledge = Knowledge(required=[(names[0], "x")] if require and usable else [])
    outcome = learn(dataset, knowledge, Settings())
    graph, model = outcome.result.to_networkx(), FittedModel.from_bytes(outcome.model.to_bytes())
    answers = [outcome.result, learn_draw(dataset, knowledge, Settings(), 0), *model.ranges()]
    answers += [model.curve(*edge) for edge in graph.edges]
    answers += [model.why_absent(*pair) for pair in sorted(nx.non_edges(graph))[::7]]
    answers += [model.residuals(name) for name in graph] + [model.what_if("x", 0.5)]
    json.dumps([answer.model_dump() for answer in answers], allow_nan=False)
    assert nx.is_directed_acyclic_graph(graph)
    assert set(knowledge.required) <= set(graph.edges)
