import csv
import io
import json
import re
from xml.etree.ElementTree import fromstring

import networkx as nx
import pygraphviz
import pytest

from nedag.errors import NedagError
from nedag.formats import import_knowledge
from nedag.formats.exporting import (
    RESULT_FORMATS,
    export_knowledge,
    export_result,
    filter_result,
)
from nedag.knowledge import Knowledge
from nedag.result import Disagreement, Edge, NearMiss, Node, Question, Result, Stability
from tests.support.results import AWKWARD_NAMES, made_up_result

PAIRS = list(nx.utils.pairwise(AWKWARD_NAMES))
ENDS = {"source": "IL-6", "target": "R&D"}


@pytest.fixture
def result():
    """Every optional field is set."""
    made = made_up_result(
        AWKWARD_NAMES,
        PAIRS,
        {
            "link_chance": 0.8,
            "responses": [{"condition": 'KO "a"', "rows": 2, "shift": -3.5, "z": -6.0}],
            "direction_chance": 0.55,
            "direction_evidence": -0.25,
            "lag": 0,
            "stability": 0.75,
            "presence": 0.9,
            "strength_low": 0.125,
            "strength_high": 2.5,
        },
        stability=Stability(draws=20, near_misses=[NearMiss(**ENDS, stability=0.4, presence=0.5)]),
        questions=[Question(**ENDS, orients_if_kept=2, orients_if_reversed=0)],
        disagreements=[Disagreement(**ENDS, kind="kept_out", evidence=31, message="Kept out.")],
    )
    named = {"label": "Interleukin 6", "unit": "pg/ml", "lag": 1, "of": "IL"}
    made.nodes[0] = Node(id="IL-6", transform="log", tier=0, warnings=["Odd."], **named)
    return made


def text_of(result, format, **options):
    return export_result(result, format, **options).content.decode("utf-8-sig")


def test_json_reads_back_whole(result):
    content = json.loads(text_of(result, "json"))
    assert Result.model_validate(content) == result
    assert list(nx.node_link_graph(content, edges="edges").edges) == PAIRS


@pytest.mark.parametrize(
    ("format", "parse"),
    [("graphml", nx.parse_graphml), ("cyjs", lambda text: nx.cytoscape_graph(json.loads(text)))],
)
def test_networkx_reads_every_field_back(result, format, parse):
    graph = parse(text_of(result, format))
    assert (type(graph), list(graph), list(graph.edges)) == (nx.DiGraph, AWKWARD_NAMES, PAIRS)
    for edge in result.edges:
        fields, read = edge.model_dump(), graph.edges[edge.source, edge.target]
        read = read | {"source": edge.source, "target": edge.target}
        assert {key: read[key] for key in fields} | {
            "responses": json.loads(read["responses"])
        } == fields
    assert graph.nodes["IL-6"].keys() >= Node.model_fields.keys() - {"id"}
    assert graph.nodes["IL-6"]["parents_interact"] is False
    for key in ("settings", "knowledge", "stability", "questions", "disagreements"):
        assert json.loads(graph.graph[key]) == result.to_dict()["graph"][key]


@pytest.mark.parametrize(
    "parse",
    [
        lambda text: nx.nx_agraph.from_agraph(pygraphviz.AGraph(string=text)),
        lambda text: nx.nx_pydot.read_dot(io.StringIO(text)),
    ],
    ids=["graphviz", "pydot"],
)
def test_dot_is_read_by_graphviz_and_pydot(result, parse):
    graph = parse(text_of(result, "dot"))
    assert (len(graph), len(graph.edges)) == (len(AWKWARD_NAMES), len(PAIRS))
    strengths = [float(text.strip('"')) for *_, text in graph.edges(data="strength")]
    assert sorted(strengths) == sorted(edge.strength for edge in result.edges)


def test_graphml_is_as_cytoscape_needs_it(result):
    root = fromstring(text_of(result, "graphml"))
    assert root.tag == "{http://graphml.graphdrawing.org/xmlns}graphml"
    ids = [key.get("id") for key in root.findall("{*}key")]
    assert len(ids) == len(set(ids))
    graph = root[-1]
    assert graph.get("edgedefault") == "directed"
    order = [["data", "node", "edge"].index(child.tag.partition("}")[2]) for child in graph]
    assert order == sorted(order)
    assert graph.findtext(".//{*}data[@key='node_parents_interact']") == "false"


def test_cyjs_is_flat_and_keeps_positions():
    result = made_up_result(["e0", "b"], [("e0", "b")])
    content = json.loads(text_of(result, "cyjs", positions={"e0": [10, 20]}))
    nodes, edges = content["elements"].values()
    assert nodes[0]["position"] == {"x": 10, "y": 20}
    assert nodes[1]["position"]["y"] > 20
    assert len({item["data"]["id"] for item in nodes + edges}) == 3
    values = [value for item in [content, *nodes, *edges] for value in item["data"].values()]
    assert all(isinstance(value, str | int | float) for value in values)


@pytest.mark.parametrize("format", ["json", "graphml", "cyjs", "dot", "dagitty", "csv"])
def test_awkward_names_and_every_edge_field_survive(result, format):
    download = export_result(result, format)
    imported = import_knowledge(download.content, f"x.{download.extension}", AWKWARD_NAMES)
    assert (imported.knowledge.initial, imported.unmatched) == (PAIRS, [])
    for field in Edge.model_fields.keys() - {"source", "target"}:
        assert re.search(rf"\b{field}\b", download.content.decode())


def test_dot_keeps_nested_fields_as_json_and_labels_as_text():
    knowledge = Knowledge(tiers=[['a "b"', "c\\"]])
    text = text_of(made_up_result(["a\\n", "&lt;"], [], knowledge=knowledge), "dot")
    quoted = re.search(r'knowledge="(.*?)(?<!\\)"', text)[1]
    assert Knowledge.model_validate_json(quoted.replace('\\"', '"')) == knowledge
    assert 'label="a&#92;&#92;n"' in text
    assert 'label="&amp;lt;"' in text


def test_dagitty_gets_only_what_its_parser_takes(result):
    download = export_result(result, "dagitty")
    text = download.content.decode()
    assert '"a \\"b\\"" -> "node_"' in text
    assert 'strength_raw="0.0000003"' in text
    assert '"node"' not in text
    assert '"node" as "node_"' in download.notices[0].message


def test_no_cell_is_a_formula_and_numbers_stay_numbers():
    names = ["=1+1", "+x", "-x", "@x", "\tx", " =x", "TNFα"]
    result = made_up_result(names, nx.utils.pairwise(names), {"direction_evidence": -0.25})
    content = export_result(result, "csv").content
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row["source"] for row in rows] == [f"'{name}" for name in names[:-1]]
    assert (rows[-1]["target"], rows[-1]["direction_evidence"]) == ("TNFα", "-0.25")
    assert content.startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("format", ["csv", "table"])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_whichever_sign_a_spreadsheet_cuts_at(format, separator):
    names = ["x;=2+2", 'y;"@A1', "z\t+1", "w\n-1+1", "v; =1;=2", "end"]
    text = text_of(made_up_result(names, nx.utils.pairwise(names)), format)
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert "x;'=2+2" in text
    assert not [cell for cell in cells if cell.strip(' "').startswith(tuple("=+-@"))]


@pytest.mark.parametrize("format", sorted(RESULT_FORMATS.keys() - {"png", "pdf", "docx", "table"}))
def test_a_download_says_whether_it_is_filtered(result, format):
    assert "2 of 7 edges (the strongest 2)" in text_of(filter_result(result, top=2), format)
    assert "of 7 edges" not in text_of(result, format)


@pytest.mark.parametrize("format", RESULT_FORMATS)
def test_an_empty_graph_exports(format):
    download = export_result(made_up_result(["left", "right"], []), format)
    marks = {
        "csv": b"source,target",
        "png": b"PNG",
        "pdf": b"PDF",
        "docx": b"PK",
        "table": b"Cause",
    }
    assert marks.get(format, b"right") in download.content


def test_filters(result):
    def strengths(**filters):
        return [edge.strength for edge in filter_result(result, **filters).edges]

    result.edges.reverse()
    assert strengths(min_strength=1) == [1, 2]
    assert strengths(min_strength=0.5, top=1) == [2]
    assert strengths(top=0) == []
    assert filter_result(result, min_strength=0, top=99).graph.filter is None
    assert (len(result.edges), result.graph.filter) == (7, None)
    for bad in ({"top": -1}, {"min_strength": float("nan")}):
        with pytest.raises(NedagError, match="0 or more"):
            filter_result(result, **bad)


def test_an_unknown_format_lists_the_real_ones(result):
    with pytest.raises(NedagError, match="graphml"):
        export_result(result, "tiff")
    with pytest.raises(NedagError, match="tetrad"):
        export_knowledge(Knowledge(), "graphml")


KNOWLEDGE = Knowledge(
    required=[("IL-6", "TNFα")],
    forbidden=[("R&D", 'a "b"')],
    initial=[("node", "IL-6")],
    tiers=[["node", "=1+1"], [], ["blood pressure"]],
    no_edges_within_tiers=[0],
)
NEWER = {
    "confidence": [("node", "IL-6", 0.6)],
    "signs": [("IL-6", "TNFα", -1)],
    "undirected": [("R&D", "node")],
    "hidden": [("TNFα", "R&D")],
}


def test_knowledge_for_dagitty_keeps_its_edges_and_names_the_rest():
    knowledge = KNOWLEDGE.model_copy(update=NEWER)
    download = export_knowledge(knowledge, "dagitty", AWKWARD_NAMES)
    back = import_knowledge(download.content, "k.dagitty", AWKWARD_NAMES).knowledge
    kept = {"required", "initial", "undirected", "hidden"}
    assert back.model_dump(exclude_defaults=True) == knowledge.model_dump(include=kept)
    assert "forbidden edges, tiers, confidences and signs" in download.notices[-1].message


def test_knowledge_as_json_has_tier_names_only_if_any():
    assert b"tier_names" not in export_knowledge(KNOWLEDGE, "json").content
    named = KNOWLEDGE.model_copy(update={"tier_names": ["early", "", "late"], **NEWER})
    content = export_knowledge(named, "json").content
    assert json.loads(content)["format_version"] == 1
    assert import_knowledge(content, "k.json", AWKWARD_NAMES).knowledge == named


def test_knowledge_for_tetrad_shows_what_it_renamed_and_left_out():
    download = export_knowledge(KNOWLEDGE, "tetrad", [*AWKWARD_NAMES, "R_D"])
    assert download.content.decode().splitlines() == [
        *("/knowledge", "addtemporal", "", "1* node _1_1", "2", "3 blood.pressure", ""),
        *("forbiddirect", "R_D_2 a._b_", "", "requiredirect", "IL-6 TNFalpha"),
    ]
    renamed, left_out = download.notices
    assert '"TNFα" as "TNFalpha"' in renamed.message
    assert "no initial edges" in left_out.message
