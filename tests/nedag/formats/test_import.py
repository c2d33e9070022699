import json

import pytest

from nedag.errors import NedagError
from nedag.formats import import_knowledge

NAMES = ["age", "bmi", "IL-6", "CRP", "blood pressure", "TNFα", "x1", "x2", "[Ca2+]"]
CHAIN = [("age", "IL-6"), ("IL-6", "CRP")]


def read(text, file_name="file.txt", edges_as=None, names=NAMES):
    content = text if isinstance(text, bytes) else text.encode()
    return import_knowledge(content, file_name, names, edges_as)


def message(imported, code):
    [notice] = [notice for notice in imported.notices if notice.code == code]
    return notice.message


GRAPHML = """<?xml version="1.0"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="k" for="node" attr.name="name" attr.type="string"/><graph edgedefault="directed">
<node id="71"><data key="k">age</data></node><node id="72"><data key="k">IL-6</data></node>
<node id="73"><data key="k">CRP</data></node>
<edge source="71" target="72"/><edge source="72" target="73"/>{}</graph></graphml>"""
YED = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="urn:y"><graph>{}
<edge source="n0" target="n1"/><edge source="n1" target="n2"/></graph></graphml>""".format(
    "".join(
        f'<node id="n{at}"><data key="d6"><y:ShapeNode><y:NodeLabel>{name}</y:NodeLabel>'
        "</y:ShapeNode></data></node>"
        for at, name in enumerate(["age", "IL-6", "CRP"])
    )
)
CYJS = {
    "data": {},
    "elements": {
        "nodes": [{"data": {"id": at, "name": n}} for at, n in enumerate(["age", "IL-6", "CRP"])],
        "edges": [{"data": {"source": "0", "target": "1"}}, {"data": {"source": 1, "target": 2}}],
    },
}
NODE_LINK = {"nodes": [{"id": "age"}], "links": [{"source": a, "target": b} for a, b in CHAIN]}

CHAINS = {
    "csv": ("list", "source,target\nage,IL-6\nIL-6,CRP\n"),
    "csv, target first": ("list", "To;From\nIL-6;age\nCRP;IL-6"),
    "csv, effect sizes": ("list", "effect,from,to\n0.5,age,IL-6\n2,IL-6,CRP"),
    "csv, no header": ("list", "age,IL-6\nIL-6,CRP"),
    "csv, from a chat": ("list", "```csv\nfrom,to\nage\u200b,IL-6\xa0\nIL-6,CRP\n```"),
    "csv, our own": ("list", "Source,Target,Origin\nage,IL-6,required\nIL-6,CRP,learned"),
    "csv, weights": ("list", "age,IL-6,0.5\nIL-6,CRP,2"),
    "csv, titled": ("list", "My edges,,\n,,\n# from a review\ncause,effect,\nage,IL-6,\nIL-6,CRP,"),
    "csv, commented header": ("list", "# source\ttarget\nage\tIL-6\nIL-6\tCRP"),
    "csv, Excel's hint": ("list", "sep=;\nfrom;to\nage;IL-6\nIL-6;CRP"),
    "spaces": ("list", "  age   IL-6\n IL-6   CRP\n"),
    "R write.csv": ("list", '"","from","to"\n"1","age","IL.6"\n"2","IL.6","CRP"\n'),
    "R write.table": ("list", '"from" "to"\n"1" "age" "IL.6"\n"2" "IL.6" "CRP"\n'),
    "R print": ("list", '     from   to\n[1,] "age"  "IL.6"\n[2,] "IL.6" "CRP"\n'),
    "arrows": ("list", "age -> IL-6\nCRP <- IL-6"),
    "arrow chain": ("list", "age→IL-6→CRP"),
    "arrows on a line": ("list", "age->IL-6, IL-6-->CRP"),
    "arrows with bullets": ("list", '1. "age" -> "IL-6"\n- IL-6 -> CRP;'),
    "sif without its extension": ("list", "age\tpd\tIL-6\nIL-6\tpd\tCRP\nbmi"),
    "model string": ("bnlearn", '[1] "[age][IL.6|age][CRP|IL.6]"\n'),
    "dagitty": ("dagitty", 'dag {\nbb="0,0,1,1"\n"IL-6" [pos="-0.1,0.5"]\nage -> "IL-6" -> CRP\n}'),
    "dagitty, unquoted": ("dagitty", "dag{age->IL-6;CRP<-IL-6}"),
    "dagitty in R": ("dagitty", "g <- dagitty('dag { age [exposure] age -> IL.6 -> {CRP} }')"),
    "dot": (
        "dot",
        '// by hand\ndigraph G { node [shape=box]; rankdir=LR; n1 [label="age"]; /* x -> y */\n'
        'subgraph cluster_0 { n1 -> "IL-6" }\nCRP -> "IL-6" [dir=back]; }',
    ),
    "tetrad graph": (
        "tetrad-graph",
        "Graph Nodes:\nage;IL-6;CRP\n\nGraph Edges:\n1. age --> IL-6 dd nl\n2. CRP <-- IL-6\n\n"
        "Graph Attributes:\nBIC: -12.5\n",
    ),
    "graphml from Cytoscape": ("graphml", GRAPHML.format("")),
    "graphml from yEd": ("graphml", YED),
    "cyjs": ("json", json.dumps(CYJS)),
    "node-link": ("json", json.dumps(NODE_LINK)),
    "pairs": ("json", json.dumps(CHAIN)),
}


@pytest.mark.parametrize("case", CHAINS)
@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16"), ("\r", "utf-8-sig")]
)
def test_every_way_to_write_a_graph_gives_the_same_edges(case, line_end, encoding):
    format, text = CHAINS[case]
    imported = read(text.replace("\n", line_end).encode(encoding))
    assert (imported.format, imported.knowledge.initial) == (format, CHAIN)
    assert imported.unmatched == []
    assert "taken as initial" in message(imported, "edge_kind_assumed")


def test_differences_that_nobody_can_see_do_not_count():
    imported = read("blood\xa0pressure -> cafe\u0301", names=["blood pressure", "café"])
    assert imported.knowledge.initial == [("blood pressure", "café")]


def test_what_a_list_leaves_open_is_said():
    assert "no edges and no tiers" in message(read("from,to\n"), "nothing_imported")
    assert '"bmi"' in message(read("variable,tier\nage,1\nbmi,NA"), "no_tier")


def test_windows_text_and_a_name_that_looks_like_json():
    assert read("µ,é".encode("cp1252"), names=["µ", "é"]).knowledge.initial == [("µ", "é")]
    assert read("[Ca2+],age").knowledge.initial == [("[Ca2+]", "age")]


@pytest.mark.parametrize(
    ("file_name", "edges_as", "kind"),
    [
        ("edges.csv", "required", "required"),
        ("Blacklist.csv", None, "forbidden"),
        ("my_white_list.csv", None, "required"),
        ("blacklist.csv", "initial", "initial"),
        ("white_cells.csv", None, "initial"),
    ],
)
def test_the_caller_or_the_file_name_says_what_the_edges_are(file_name, edges_as, kind):
    knowledge = read("from,to\nage,bmi", file_name, edges_as).knowledge
    assert knowledge.model_dump(exclude_defaults=True) == {kind: [("age", "bmi")]}


def test_a_kind_in_the_file_outranks_the_callers():
    text = "from,to,kind\nage,bmi,Required\nCRP,age,forbidden\nx1,x2,"
    knowledge = read(text, edges_as="initial").knowledge
    assert knowledge.required == [("age", "bmi")]
    assert knowledge.forbidden == [("CRP", "age")]
    assert knowledge.initial == [("x1", "x2")]


@pytest.mark.parametrize(
    "text",
    [
        "variable,tier\nCRP,10\nage,2\nbmi,2\nx1,\n",
        "tier;name\nTier 2;CRP\nTier 1;age\nTier 1;bmi",
        "age,0\nbmi,0\nCRP,1",
        "variable;tier\nCRP;1E+01\nage;1,5\nbmi;1.50",
        '"","node","tier"\n"1","age",1.0\n"2","bmi",1\n"3","CRP",2\n"4","x1",NA',
        "Tier 1,Tier 2\nage,CRP\nbmi,",
        "variable,tier\nage,early\nCRP,late\nbmi,early",
        "Tier 1: age, bmi\nTier 2: CRP",
    ],
)
def test_tier_lists(text):
    assert read(text).knowledge.tiers == [["age", "bmi"], ["CRP"]]


def test_sif_takes_many_targets_and_tabs_keep_spaces_in_names():
    assert read("age pd bmi CRP\nx1", "a.sif").knowledge.initial == [("age", "bmi"), ("age", "CRP")]
    tabbed = read("age\tacts on\tblood pressure", "a.sif")
    assert tabbed.knowledge.initial == [("age", "blood pressure")]


def test_tetrad_knowledge():
    imported = read(
        """/knowledge
        // a comment
        requiredirect
        age blood.pressure  # another
        addtemporal
        0*- age "blood pressure"
        1
        2 x*
        3 CRP
        forbiddirect
        bmi x*
        requiredgroup
        bmi IL-6
        CRP IL-6
        """
    )
    knowledge = imported.knowledge
    assert knowledge.tiers == [["age", "blood pressure"], [], ["x1", "x2"], ["CRP"]]
    assert knowledge.no_edges_within_tiers == [0]
    assert knowledge.required == [
        ("age", "blood pressure"),
        ("bmi", "CRP"),
        ("bmi", "IL-6"),
        ("IL-6", "CRP"),
    ]
    too_far = {(a, b) for a in ("age", "blood pressure") for b in ("x1", "x2", "CRP")}
    assert set(knowledge.forbidden) == too_far | {("bmi", "x1"), ("bmi", "x2")}
    assert '"blood.pressure" as "blood pressure"' in message(imported, "respelled")


def test_tetrad_knowledge_with_commas_and_further_tier_structures():
    knowledge = read(
        """/knowledge comma
        addtemporal
        1* age, blood pressure
        2  "x,y" , CRP
        tierstructure Lab visits
        1 bmi
        2* x1, x2
        requiredirect
        blood pressure, CRP
        """,
        names=[*NAMES, "x,y"],
    ).knowledge
    assert knowledge.tiers == [["age", "blood pressure"], ["x,y", "CRP"]]
    assert (knowledge.no_edges_within_tiers, knowledge.required) == (
        [0],
        [("blood pressure", "CRP")],
    )
    assert set(knowledge.forbidden) == {("x1", "bmi"), ("x2", "bmi"), ("x1", "x2"), ("x2", "x1")}


def test_a_real_tetrad_file(shared_data):
    folder = shared_data / "auto_mpg"
    names = next(folder.glob("*.data.*")).read_text().splitlines()[0].split()
    imported = read((folder / "auto-mpg.knowledge.txt").read_bytes(), names=names)
    assert (imported.unmatched, imported.notices) == ([], [])
    assert [len(tier) for tier in imported.knowledge.tiers] == [3, 1, 1, 1, 2]
    assert imported.knowledge.tiers[-1] == ["acceleration", "mpg"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Graph Edges:\n1. age --> IL-6\n2. IL-6 --> CRP\n3. x1 o-> x2", "x1 o-> x2"),
        ("Graph Edges:\n1. age --> IL-6\n2. x1 --- x2\n3. IL-6 --> CRP", "x1 --- x2"),
        ('dag { age -> "IL-6" -> CRP x1 <-> x2 }', "x1 <-> x2"),
        ('pag { age -> "IL-6" -> CRP x1 @-> x2 }', "x1 @-> x2"),
        ('digraph { age -> "IL-6" -> CRP; edge [dir=none]; x1 -> x2 }', "x1 -- x2"),
        ("age -> IL-6 -> CRP\nx1 -- x2", "x1 -- x2"),
        ("from,edge,to\nage,-->,IL-6\nIL-6,-->,CRP\nx1,o-o,x2", "x1 o-o x2"),
        (GRAPHML.format('<edge source="x1" target="x2" directed="false"/>'), "x1 -- x2"),
    ],
)
def test_what_is_no_arrow_is_listed_and_not_imported(text, shown):
    imported = read(text)
    assert imported.knowledge.initial == CHAIN
    assert shown in message(imported, "not_arrows")


@pytest.mark.parametrize(
    "text",
    [
        "from,to\nage,bmi\nage,crp",
        "age -> bmi\nage -> crp",
        "dag { age -> {bmi crp} }",
        "[age][bmi|age][crp|age]",
        '{"initial": [["age", "bmi"]], "tiers": [["crp"]]}',
        "Graph Nodes:\nage,bmi,crp\n\nGraph Edges:\n1. age --> bmi",
    ],
)
def test_a_name_that_does_not_match_is_listed_with_suggestions(text):
    imported = read(text)
    assert imported.knowledge.names() == ["age", "bmi"]
    assert [(item.name, item.suggestions) for item in imported.unmatched] == [("crp", ["CRP"])]
    assert 'Did you mean "CRP"?' in message(imported, "unmatched_names")


def test_a_spelling_that_fits_two_names_and_an_idle_wildcard_match_nothing():
    imported = read("addtemporal\n1 IL.6 gene*", names=["IL-6", "IL/6"])
    assert [item.name for item in imported.unmatched] == ["IL.6", "gene*"]
    assert imported.unmatched[0].suggestions == ["IL-6", "IL/6"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (" \n", "empty"),
        (b"PK\x03\x04", "Save the list as CSV"),
        (b"age,bmi\0\nx1,x2\n", "NUL"),
        (b"\x89PNG\0\0", "binary"),
        (",age,bmi\nage,0,1\nbmi,0,0", "matrix"),
        ("age,bmi\n31,22.5\n45,27.1", "not a list of edges"),
        ("age,bmi\n31,22\n45,27", "not a list of edges"),
        ("age bmi CRP\nx1 x2", "not a list of edges"),
        ("from,to\nage,bmi\nCRP,", "line 3.*lacks a source or a target"),
        ("from,to\nage,bmi\nage,bmi,CRP", "line 3.*more cells"),
        ("from,to,kind\nage,bmi,required\nx1,x2,requierd", "line 3.*requierd"),
        ("variable,tier\nage,1\nbmi,late", '"late"'),
        ("age -> bmi\nCRP ->", "line 2"),
        ("addtemporal\nage bmi", "line 2.*starts with its number"),
        ("requiredirect\nage bmi CRP", "line 2.*a source and a target"),
        ("requiredgroup\nage bmi", "line 2.*line of targets"),
        ("Graph Edges:\n1. age bmi", "line 2"),
        ("dag {\nage -> \n}", "line 3.*Expected a name"),
        ("dag { age -> bmi", "end of the file"),
        ("dag { age -> bmi }\nCRP -> x1", "line 2"),
        ("dag " + "{" * 5000, "fewer braces"),
        ('{"required": [["age", "bmi"]],\n}', "line [12].*not valid JSON"),
        ('{"required": [], "required": []}', "twice"),
        ('{"requierd": []}', "requierd"),
        ('{"required": [["\\ud800", "a"]]}', "not valid JSON"),
        ('{"tiers": [["age"]], "no_edges_within_tiers": [1]}', "Count from 0"),
        ("[" * 100_000, "not valid JSON"),
        ("<graphml><graph>", "not well-formed"),
        ("<html></html>", "not GraphML"),
        ('<!DOCTYPE g [<!ENTITY a "b">]><graphml><graph/></graphml>', "entities"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_file_that_cannot_be_read_says_why(text, said):
    with pytest.raises(NedagError, match=said):
        read(text)


def test_files_that_are_too_large_or_multiply_too_far_are_refused():
    with pytest.raises(NedagError, match="10 MB"):
        read(b"age,bmi\n" * 1_300_000)
    with pytest.raises(NedagError, match="combinations"):
        read("forbiddirect\n* *", names=[f"v{at}" for at in range(1500)])
