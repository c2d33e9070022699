import networkx as nx
import numpy as np
import pytest
from scipy.stats import kurtosis

from benchmarks.jobs import Case, Hints
from benchmarks.problems import knowledge, load
from benchmarks.simulate import simulate


@pytest.mark.parametrize("graph", ["er", "sf"])
@pytest.mark.parametrize(("d", "edges"), [(5, 10), (20, 40), (20, 0)])
def test_graphs_are_acyclic_with_exactly_the_edges_asked_for(graph, d, edges):
    made = simulate("gp", d, edges, 10, 0, graph)
    assert len(made.edges) == edges
    assert nx.is_directed_acyclic_graph(nx.DiGraph(made.edges))


def test_too_many_edges_are_refused():
    with pytest.raises(ValueError, match="0 to 10 edges"):
        simulate("gp", 5, 11, 10, 0)


def test_the_order_of_the_columns_gives_nothing_away():
    forward = np.triu(simulate("linear", 100, 400, 1, 0).adjacency).sum()
    assert 150 < forward < 250


def test_scale_free_graphs_have_hubs():
    er, sf = (simulate("linear", 100, 200, 1, 0, graph).adjacency for graph in ("er", "sf"))
    assert sf.sum(axis=0).max() > 1.5 * er.sum(axis=0).max()


@pytest.mark.parametrize("mechanism", ["gp", "mlp", "sine", "linear"])
def test_an_intervention_changes_exactly_the_descendants(mechanism):
    made = simulate(mechanism, 10, 20, 1, 0)
    truth = nx.DiGraph(made.edges)
    cause = next(name for name in truth if truth.in_degree(name) and truth.out_degree(name))
    before, after = made.draw(50, 1), made.draw(50, 1, {cause: 3.0})
    assert (after[cause] == 3).all()
    assert set(before.columns[(before != after).any()]) == {cause} | nx.descendants(truth, cause)


def response(made, x):
    ((source, target),) = made.edges
    return (made.draw(len(x), 0, {source: x}) - made.draw(len(x), 0, {source: 0.0}))[target].values


def test_a_gp_curve_has_amplitude_and_slope_one():
    x = np.linspace(-50, 50, 2000)
    curves = [response(simulate("gp", 2, 1, 1, seed), x) for seed in range(10)]
    assert np.mean(np.std(curves, axis=1)) == pytest.approx(1, rel=0.1)
    assert np.std(np.gradient(curves, x, axis=1)) == pytest.approx(1, rel=0.1)


@pytest.mark.parametrize("mechanism", ["sine", "linear"])
def test_the_true_strength_is_the_rms_slope(mechanism):
    made, x = simulate(mechanism, 2, 1, 1, 0), np.linspace(-200, 200, 20_000)
    slope = np.sqrt(np.mean(np.gradient(response(made, x), x) ** 2))
    assert slope == pytest.approx(made.strengths.max(), rel=0.01)


@pytest.mark.parametrize(
    ("noise", "excess"), [("gaussian", 0), ("uniform", -1.2), ("exponential", 6)]
)
def test_linear_variables_are_standardised_and_carry_their_noise(noise, excess):
    made = simulate("linear", 6, 10, 50_000, 0, noise=noise)
    assert made.frame.std().to_numpy() == pytest.approx(1, rel=0.03)
    root = made.frame.iloc[:, made.adjacency.sum(axis=0).argmin()]
    assert kurtosis(root) == pytest.approx(excess, rel=0.15, abs=0.1)


def test_knowledge_is_true_and_of_the_rate_asked_for():
    problem = load(Case("mlp", 20, 40, n=10), 0)
    known = knowledge(problem, Hints(required=0.2, initial=0.5, tiers=0.75), 0)
    tier, edges = known.tier_of(), problem.simulation.edges
    assert (len(known.required), len(known.initial), len(tier)) == (8, 20, 15)
    assert set(known.required) < set(known.initial) < set(edges)
    assert all(tier[a] < tier[b] for a, b in edges if a in tier and b in tier)


def test_rows_of_an_experiment_carry_its_condition():
    problem = load(Case("linear", 2, 1, n=300, variant="experiments"), 0)
    ((source, target),) = problem.simulation.edges
    rows = problem.frame.groupby(np.array(problem.conditions))
    linked = {name: abs(part[source].corr(part[target])) > 0.25 for name, part in rows}
    assert linked == {"observed": True, f"set {source}": True, f"set {target}": False}
    assert problem.targets[f"set {target}"] == [target]


def test_the_real_data_sets_load_with_their_graphs(shared_data):
    sachs = load(Case("sachs"), 0, shared_data)
    assert (sachs.frame.shape, sachs.truth.sum(), len(sachs.known)) == ((853, 11), 17, 15)
    assert len(knowledge(sachs, Hints(required=0.5), 0).required) == 8
    assert len(load(Case("sachs-pma"), 0, shared_data).frame) == 913
    assert load(Case("sachs-all", variant="experiments"), 0, shared_data).targets["u0126"] == [
        "Mek"
    ]
    assert load(Case("light-tunnel"), 0, shared_data).truth.sum() == 39


@pytest.mark.parametrize(
    ("variant", "share"), [("missing-dependent", 0.1), ("missing-quarter-dependent", 0.25)]
)
def test_dependent_gaps_have_their_share_and_follow_a_whole_column(variant, share):
    frame = load(Case("linear", 15, 25, n=4000, variant=variant), 0).frame
    assert frame.isna().to_numpy().mean() == pytest.approx(share, abs=0.01)
    assert frame.iloc[:, :3].corrwith(frame["x9"].isna()).max() > 0.2


def test_a_hidden_driver_ties_columns_that_have_no_edge():
    frame = load(Case("linear", 4, 0, n=4000, variant="hidden-driver"), 0).frame
    assert frame.shape == (4000, 4)
    assert frame.corr().min().min() > 0.05


def test_wrong_guesses_are_all_wrong_and_half_are_reversed_edges():
    problem = load(Case("gp", 20, 40), 0)
    guesses = knowledge(problem, Hints(wrong=10), 0).initial
    assert len(set(guesses) - set(problem.known)) == 10
    assert sum((target, source) in problem.known for source, target in guesses) == 5
