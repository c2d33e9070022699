"""Every parser succeeds or raises our own error, and any name survives a round trip."""

import json
import random
from itertools import combinations, pairwise

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nedag.errors import NedagError
from nedag.formats import export_knowledge, export_result, import_knowledge
from nedag.knowledge import Knowledge
from nedag.knowledge.diagram import diagram_of
from nedag.knowledge.facts import Facts
from tests.support.results import made_up_result

NAMES = ["a", "b", "IL-6", "c d"]
COMMON = ["a", "b", "IL-6", "c d", "zz", " ", " ", "\n", "\n", '"', "\\", "#", "1", "é", "\x0b"]
LANGUAGES = {
    "tetrad": (
        "k.txt",
        "/knowledge\naddtemporal\n",
        ["1 ", "2* ", "0- ", "*", "\nforbiddirect\n", "\nrequiredgroup\n", "//", "[", "²"],
    ),
    "tetrad graph": (
        "k.txt",
        "Graph Nodes:\na;b\n",
        ["Graph Edges:\n", "1. ", " --> ", " o-o ", " <-- ", ";", "\n1. a --> b"],
    ),
    "dagitty": (
        "k.txt",
        "dag {",
        ["->", "<-", "--", "@", "{", "}", "}", "[", "]", "=", "subgraph ", "edge ", "/*", "dir"],
    ),
    "sif": ("k.sif", "", ["\t", " pd ", "required"]),
    "list": (
        "k.csv",
        "",
        [",", ",", ";", "\t", "from,to\n", "variable,tier\n", "Tier 1", "forbidden", "->", ":"],
    ),
    "statements": (
        "k.txt",
        "",
        ["~", "~~", "=~", "+", "(", ")", "`", "*", " - ", " causes ", " not ", " and ", ",", "->"],
    ),
    "gml": ("k.gml", "graph [", ["node [", "edge [", "]", "]", " id ", " source ", " target "]),
    "bnlearn": ("k.txt", "[a]", ["[", "]", "|", ":", "[b|a]"]),
    "graphml": (
        "k.graphml",
        "<graphml><graph>",
        ['<node id="a"/>', "<node/>", '<edge source="a" target="b"/>', "<edge/>", "<data/>", "&"],
    ),
}


def succeeds_or_refuses(content, file_name):
    try:
        imported = import_knowledge(content, file_name, NAMES)
    except NedagError as error:
        said = error.message
    else:
        assert set(imported.knowledge.names()) <= set(NAMES)
        said = imported.model_dump_json()
    assert said.encode()


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=30)
@given(st.data())
def test_a_jumble_of_a_formats_own_words(language, data):
    file_name, start, words = LANGUAGES[language]
    body = "".join(data.draw(st.lists(st.sampled_from(COMMON + 2 * words), max_size=20)))
    end = "</graph></graphml>" if language == "graphml" else ""
    succeeds_or_refuses((start + body + end).encode(), file_name)


KEYS = ["required", "tiers", "tier_names", "no_edges_within_tiers", "nodes", "edges", "elements"]
JSON = st.recursive(
    st.sampled_from([None, True, 0, 1.5, "a", "b", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*KEYS, "data", "id", "source", "target"]), inner)
    ),
    max_leaves=8,
)


@settings(max_examples=60)
@given(JSON)
def test_any_json(content):
    succeeds_or_refuses(json.dumps(content).encode(), "k.json")


@given(st.binary(), st.sampled_from(["k.json", "k.sif", "k.graphml", "k.dot", "k.csv", ""]))
def test_any_bytes(content, file_name):
    succeeds_or_refuses(content, file_name)


TRICKY = st.text("ab .-_\"'\\\n\t,;=#*<>&{[:α\x01", min_size=1, max_size=5)
HEADERS = st.one_of(
    TRICKY,
    st.sampled_from(["node", "node_", "graph", "to", "addtemporal", "1"]),
    st.text(max_size=4),
).filter(lambda name: name and name == name.strip() and not set(name) & set("\0\r"))
COLUMNS = st.lists(HEADERS, min_size=2, max_size=5, unique=True)


@pytest.mark.parametrize("format", ["json", "graphml", "cyjs", "dot", "dagitty", "csv"])
@given(COLUMNS)
def test_any_names_survive_in_a_result(format, names):
    download = export_result(made_up_result(names, pairwise(names)), format)
    imported = import_knowledge(download.content, f"x.{download.extension}", names)
    assert (imported.knowledge.initial, imported.unmatched) == (list(pairwise(names)), [])


@pytest.mark.parametrize("format", ["json", "tetrad"])
@given(COLUMNS)
def test_any_names_survive_in_knowledge(format, names):
    pairs = list(pairwise(names))
    knowledge = Knowledge(
        required=pairs[:1],
        forbidden=pairs[1:],
        tiers=[names[:1], [], names[2:]],
        no_edges_within_tiers=[2],
    )
    download = export_knowledge(knowledge, format, names)
    assert import_knowledge(download.content, "k.txt", names[::-1]).knowledge == knowledge


def test_a_dag_with_latent_and_selection_nodes_keeps_its_d_separations():
    names, latent, selected = list("abcd"), ["u", "v"], {"S", "T"}
    for seed in range(60):
        rng = random.Random(seed)
        order = rng.sample([*names, *latent, *sorted(selected)], 8)
        truth = nx.DiGraph([pair for pair in combinations(order, 2) if rng.random() < 0.27])
        truth.add_nodes_from(order)
        arrows = "; ".join(f"{a} -> {b}" for a, b in truth.edges)
        text = f"dag {{ u [latent]; v [latent]; S [selected]; T [selected,latent]; {arrows} }}"
        imported = import_knowledge(text.encode(), "k.dagitty", names)
        assert not imported.unmatched
        edited = Facts.of(imported.knowledge).knowledge()
        for format in ("json", "dagitty"):
            again = import_knowledge(export_knowledge(edited, format, names).content, "k", names)
            graph, given = diagram_of(again.knowledge, names)
            for a, b in combinations(names, 2):
                c, d = set(names) - {a, b}
                for known in (set(), {c}, {d}, {c, d}):
                    expected = nx.is_d_separator(truth, a, b, known | selected)
                    assert nx.is_d_separator(graph, a, b, known | given) == expected, text


def test_a_selection_node_that_is_a_column_keeps_its_edges():
    text = b"dag { ward [selected]; a -> ward; b -> ward }"
    knowledge = import_knowledge(text, "k.txt", ["a", "b", "ward"]).knowledge
    assert knowledge.initial == [("a", "ward"), ("b", "ward")]
    assert [(each.name, each.causes) for each in knowledge.selected] == [("ward", ["ward"])]
    for format in ("json", "dagitty"):
        content = export_knowledge(knowledge, format).content
        assert import_knowledge(content, "k.txt", ["a", "b", "ward"]).knowledge == knowledge
