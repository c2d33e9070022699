"""The small files of ../shared/cases, each with the result that its README calls right."""

import pytest

from nedag import NedagGP, read_table
from nedag.formats import import_knowledge
from nedag.tables import load_reading
from tests.support.learning import edges

CHAIN = {("STAT3", "CRP"), ("CRP", "fatigue")}
FORK = {*CHAIN, ("sleep", "fatigue")}


@pytest.fixture(scope="module")
def cases(shared_data):
    if not (shared_data.parent / "cases").is_dir():
        pytest.skip("../shared/cases is absent")
    return shared_data.parent / "cases"


@pytest.mark.parametrize(
    ("name", "arrows", "undirected"),
    [
        ("formulas.txt", FORK, 0),
        ("formulas_one_cause.txt", CHAIN, 0),
        ("dagify.R", {*FORK, ("age", "CRP")}, 0),
        ("ggdag_tidy.csv", FORK, 0),
        ("denial_sentences.txt", {("STAT3", "CRP")}, 0),
        ("denial_column_no.csv", CHAIN, 0),
        ("denial_column_0.csv", CHAIN, 0),
        ("denial_column_false.csv", CHAIN, 0),
        ("tetrad_bootstrap.txt", CHAIN, 0),
        ("tetrad_undirected.dot", {("STAT3", "CRP")}, 1),
        ("causal_learn.dot", CHAIN, 1),
        ("string_network.tsv", set(), 2),
        ("undirected.cyjs", set(), 2),
        ("latent.dagitty", FORK - {("STAT3", "CRP")}, 0),
        ("omnipath.tsv", {("IL-6", "STAT3"), ("STAT3", "CRP")}, 1),
        ("network.gml", CHAIN, 0),
    ],
)
def test_knowledge(cases, name, arrows, undirected):
    names = [variable.name for variable in read_table(cases / "knowledge/table.csv").variables()]
    imported = import_knowledge((cases / "knowledge" / name).read_bytes(), name, names)
    known = imported.knowledge
    assert ({*known.initial, *known.required}, len(known.undirected)) == (arrows, undirected)
    assert imported.unmatched == []


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("code_9.csv", "likely_missing_code", ["9"]),
        ("codes_98_99.csv", "likely_missing_code", ["98", "99"]),
        ("codes_97_98_99.csv", "likely_missing_code", ["97", "98", "99"]),
        ("code_in_category.csv", "likely_missing_code", ["999", "housing"]),
        ("geo_like.tsv", "variables_in_rows", []),
        ("maxquant_like.tsv", "variables_in_rows", []),
        ("long_format.csv", "long_format", ["analyte"]),
        ("correlation_matrix.csv", "matrix_of_pairs", ["correlation"]),
        ("one_hot.csv", "one_hot", ["soil"]),
        ("derived_ratio.csv", "product_of_columns", ["BMI", "weight", "height"]),
        ("shares.csv", "parts_of_a_whole", []),
        ("hidden_rows.xlsx", "hidden_rows", ["10"]),
        ("filtered_rows.xlsx", "hidden_rows", ["15"]),
    ],
)
def test_a_table_gets_its_notice_and_each_remedy_applies(cases, name, code, words):
    table = read_table(cases / "tables" / name)
    found = [notice for notice in table.notices if notice.code == code]
    assert found
    assert [word for word in words if word not in " ".join(n.message for n in found)] == []
    for fix in found[0].fixes[:1]:
        mended = table.reread(table.reading.patched(fix.reading))
        assert found[0] not in mended.notices


def test_tables_that_need_no_remedy(cases):
    def read(name):
        return read_table(cases / "tables" / name)

    assert "variables_in_rows" not in {notice.code for notice in read("flowjo_like.csv").notices}
    assert "phone" not in read("phone_number.csv").dataset().names
    for name in ("spss.sav", "stata.dta", "sas.xpt"):
        assert read(name).dataset().values.shape == (60, 3)


def test_averaging_keeps_a_crossovers_arms_apart(cases):
    reading = load_reading((cases / "tables/crossover.reading.json").read_bytes())
    learner = NedagGP().fit(read_table(cases / "tables/crossover.csv", reading))
    assert learner.result_.graph.rows_used == 60
    assert ("treatment", "pressure") in edges(learner)


@pytest.mark.parametrize(
    ("name", "truth"),
    [
        ("learning/collider.csv", "A>C B>C C>D D>E"),
        ("learning/outcome_yes_no.csv", "dose>relapse enzyme>relapse"),
        ("learning/outcome_three_levels.csv", "dose>outcome fitness>outcome"),
    ],
)
def test_graph(cases, name, truth):
    found = edges(NedagGP().fit(read_table(cases / name)))
    assert set(found) == {tuple(edge.split(">")) for edge in truth.split()}


def test_gaps_leave_a_chain_undetermined(cases):
    found = edges(NedagGP().fit(read_table(cases / "learning/chain_with_gaps.csv")))
    assert {"".join(sorted(pair)): edge.direction for pair, edge in found.items()} == {
        "AB": "undetermined",
        "BC": "undetermined",
    }


def test_an_outcome_coded_0_and_1_has_causes_and_no_direction_is_wrongly_fixed(cases):
    """Between stroke and pressure the two ways round differ by one nat."""
    found = edges(NedagGP().fit(read_table(cases / "learning/outcome_0_1.csv")))
    truth = {("age", "stroke"), ("pressure", "stroke"), ("age", "pressure")}
    assert set(map(frozenset, found)) == set(map(frozenset, truth))
    assert ("age", "stroke") in found
    assert {pair for pair, edge in found.items() if edge.direction == "data"} <= truth
