"""An import means what the file meant: directions, denials, signs and unmeasured causes."""

import json

import pytest

from nedag.errors import NedagError
from nedag.formats import import_knowledge

NAMES = ["a", "b", "c", "d", "IL-6", "blood pressure", "cause of death", "CD4+", "x - y"]
MARKS = {"initial": ">", "required": ">>", "forbidden": "!", "undirected": "--", "hidden": "<>"}


def read(text, edges_as=None, file_name="file.txt"):
    return import_knowledge(text.encode(), file_name, NAMES, edges_as)


def meant(text, **options):
    """Such as {"a > b +", "c -- d 0.9"}, with "?" before a name that matched nothing."""
    imported = read(text, **options)
    knowledge = imported.knowledge
    more = {(a, b): " +" if sign > 0 else " -" for a, b, sign in knowledge.signs}
    for a, b, p in knowledge.confidence:
        more[a, b] = f"{more.get((a, b), '')} {p:g}"
    return {f"?{each.name}" for each in imported.unmatched} | {
        f"{a} {mark} {b}{more.get((a, b), '')}"
        for key, mark in MARKS.items()
        for a, b in getattr(knowledge, key)
    }


def cyjs(*interactions, **graph):
    edges = [{"data": {"source": a, "target": b, "interaction": i}} for a, i, b in interactions]
    return json.dumps({**graph, "elements": {"nodes": [], "edges": edges}})


def graphml(edges):
    key = '<key id="i" for="edge" attr.name="interaction"/>'
    return f'<graphml xmlns:y="urn:y">{key}<graph edgedefault="directed">{edges}</graph></graphml>'


FORMULAS = {
    "c ~ a + b\nd~c": "a > c, b > c, c > d",
    "c + d ~ a": "a > c, a > d",
    "# model\nc ~ a +\n   b  # both\nd ~ a\n + c": "a > c, b > c, a > d, c > d",
    "blood pressure ~ IL-6 + CD4+ + `x - y`": (
        "IL-6 > blood pressure, CD4+ > blood pressure, x - y > blood pressure"
    ),
    "fit <- lm(log(d) ~ s(a, k = 3) + b*c + I(IL.6^2) + (1 | site) - 1, data = my)": (
        "a > d, b > d, c > d, IL-6 > d"
    ),
    'g <- dagify(c ~ a + u, b ~ u, a ~~ d,\n exposure = "a", latent = "u")\nggdag(g)': (
        "a > c, c <> b, a <> d"
    ),
    "m <- '\n f =~ a + b\n d ~ b1*a + 0*b + 0.5*c\n d ~~ d\n total := b1*2\n'": (
        "a <> b, a > d, c > d"
    ),
    "c ~ a + IL-8\nc -> d": "a > c, c > d, ?IL-8",
    "lhs,op,rhs,est\nc,~,a,0.3\na,~~,b,0.1\nc,~~,c,1": "a > c, a <> b",
}
SENTENCES = {
    "a causes b.\nc is caused by b\nd depends on a and c": "a > b, b > c, a > d, c > d",
    "a leads to b\nb doesn't affect a\nc has no effect on a\nd is not caused by a": (
        "a > b, b ! a, c ! a, a ! d"
    ),
    "a cannot cause b, c or d\nb never influences c": "a ! b, a ! c, a ! d, b ! c",
    "a causes b\nb may not cause c\nc does not raise d\na is independent of d": "a > b",
    "a causes b\nneither b nor c causes d": "a > b",
    "a protects from b\nc increases with d\nd falls as a rises\nless a causes c": "a > b -",
    "a\tcauses\tb\nc\tincreases with\td\nd\tfollows\ta": "a > b",
    "a is inhibited by b\nc doesn’t cause d\nBlood Pressure raises c": (
        "b > a -, c ! d, ?Blood Pressure"
    ),
    "a inhibits b\nb activates c\nc is associated with d": "a > b -, b > c +, c -- d",
    "- blood pressure affects cause of death\n- x - y -> a": (
        "blood pressure > cause of death, x - y > a"
    ),
    "a, b -> c\nc -/-> a\nc -| d\na - b\na <-> d": "a > c, b > c, c ! a, c > d -, a -- b, a <> d",
    "a -> b\nForbidden:\nc -> d\n# required\nb -> c": "a > b, c ! d, b >> c",
    "a\tcauses\tb\nb\tdoes not cause\tc\nc\tinteracts with\td": "a > b, b ! c, c -- d",
    "a pd b c\nc pp d": "a > b, a > c, c -- d",
}
COLUMNS = {
    "from,to,edge\na,b,Yes\nb,c,no\nc,d,maybe": "a > b, c > d",
    "from,to,seen in mice\na,b,TRUE\nb,c,FALSE": "a > b",
    "from,to,keep\na,b,x\nb,c,": "a > b",
    "from,to,excluded\na,b,0\nb,c,1": "a > b",
    "from,to,present\na,b,0": "",
    "from,to,weight\na,b,2.5\nb,c,0": "a > b",
    "a,b,1.00\nb,c,0E+00": "a > b",
    "from,to,required,forbidden\na,b,1,0\nb,c,0,1\nc,d,0,0": "a >> b, b ! c",
    "from,to,relation\na,b,causes\nb,c,no edge\nc,d,no effect\na,d,undirected": (
        "a > b, c ! d, a -- d"
    ),
    "from,to,effect,status\na,b,inhibition,confirmed\nb,c,activation,rejected": "a > b -",
    "from,to,selected\na,b,true\nb,c,false": "a > b, b > c",
    "from,to,confidence\na,b,95%\nb,c,60%": "a > b 0.95, b > c 0.6",
    "from,to,score\na,b,3\nb,c,12": "a > b, b > c",
    ",from,to,strength,direction\n0,a,b,0.9,0.8\n1,b,a,0.9,0.2\n2,c,d,0.1,1\n3,b,c,1,0.5": (
        "a > b 0.9, b -- c 1"
    ),
    "name,x,direction,to,circular\na,0,->,b,FALSE\nb,1,<->,c,FALSE\nc,2,NA,NA,FALSE": (
        "a > b, b <> c"
    ),
    "Node 1,Interaction,Node 2\na,-->,b\nb,---,c": "a > b, b -- c",
    "node1,node2\na,b": "a -- b",
    "Outcomes, Exposures\na, b": "b > a",
    "source,relation,target\na,increases with,b": "",
    "source,relation,target\na,follows,b\nb,causes,c\nc,,d": "b > c, c > d",
    "from,to,confidence\na,b,low\nb,c,Very high\nc,d,0.5": "a > b 0.35, b > c 0.99, c > d 0.5",
    "Edges\nSUID,name,selected\n1,a (activates) b,false\n2,b (pp) c,true": "a > b +, b -- c",
}
DATABASES = {
    "source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_directed\tis_stimulation\t"
    "is_inhibition\tkinaseextra\nP1\tP2\ta\tb\tTrue\tFalse\tTrue\tFalse\n"
    "P2\tP3\tb\tc\tTrue\tTrue\tTrue\tTrue\nP3\tP4\tc\tIL6\tFalse\tFalse\tFalse\tFalse\n"
    "P1\tP1\ta\ta\tTrue\tTrue\tFalse\tFalse": "a > b -, b > c, c -- IL-6",
    "protein1 protein2 combined_score\na b 950\nb a 950\nb z 400": "a -- b 0.95",
    "ENTITYA\tTYPEA\tENTITYB\tEFFECT\tMECHANISM\tDIRECT\tSCORE\n"
    "a\tprotein\tb\tdown-regulates activity\tbinding\tNO\t0.7\n"
    "b\tcomplex\tc\tup-regulates\t\tYES\t0.2\n"
    "c\tprotein\td\tform complex\tbinding\tYES\t0.5": "a > b - 0.7, b > c + 0.2, c -- d 0.5",
    "Gene1\tGene2\tAnnotation\tDirection\na\tb\tinhibited by\t|-\nc\td\tcomplex\t-": (
        "b > a -, c -- d"
    ),
    "tf,confidence,target,mor\na,A,b,-1\na,B,c,1": "a > b -, a > c +",
    "a\tb\tRepression\t123;456\nb\tc\tUnknown\t789": "a > b -, b > c",
    "source\tinteraction\ttarget\na\t-1\tb\nb\t1\tc": "a > b -, b > c +",
}
GRAPHS = {
    "digraph { a -> b [arrowtail=none, arrowhead=normal, dir=both]\n"
    "b -> c [arrowtail=none, arrowhead=none]; c -> d [arrowtail=normal, arrowhead=normal]\n"
    "a -> c [arrowtail=odot]; d -> a [dir=both, arrowhead=none]; b -> d [style=invis] }": (
        "a > b, b -- c, c <> d, a -- c, a > d"
    ),
    'graph { a -- b; b -- c [dir=forward, arrowhead=tee]; c -- d [label="activates"] }': (
        "a -- b, b > c -, c -- d"
    ),
    "dag { u [latent] v [latent] a -> u -> v -> b; u -> c; v <-> d }": (
        "a > b, a > c, c <> b, b <> d"
    ),
    "dag { a [latent] a -> b }": "a > b",
    "Graph Nodes:\na;b;c;(L1)\n\nGraph Edges:\n1. L1 --> a\n2. L1 --> b\n3. b <-> c\n4. a ... c": (
        "a <> b, b <> c"
    ),
    "Graph Edges:\n1. a --> b [no edge]:0.1;[a --> b]:0.7;[a <-- b]:0.2;[edge]:0.9\n"
    "2. b --> c [b --> c]:0.4000;[no edge]:0.6000;": "a > b 0.7",
    cyjs(("a", "activates", "b"), ("b", "interacts with", "c")): "a > b +, b -- c",
    cyjs(("a", "activates", "b"), directed=False): "a -- b",
    graphml('<edge source="a" target="b"><data key="i">pp</data></edge>'): "a -- b",
    graphml(
        '<edge source="a" target="b"><data key="g"><y:Line>'
        '<y:Arrows source="standard" target="none"/></y:Line></data></edge>'
    ): "b > a",
    'Creator "igraph"\ngraph\n[ directed 1 node [ id 1 name "a" ] node [ id 2 name "b" ]\n'
    "edge [ source 2 target 1 ] ]": "b > a",
    'graph [ node [ id 1 label "a" ] node [ id 2 label "b" ] edge [ source 1 target 2 ] ]': (
        "a -- b"
    ),
}
FILES = FORMULAS | SENTENCES | COLUMNS | DATABASES | GRAPHS


@pytest.mark.parametrize("text", FILES, ids=lambda text: repr(text)[:50])
def test_a_file_gives_what_it_meant(text):
    assert meant(text) == set(filter(None, FILES[text].split(", ")))


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("from,to,edge\na,b,yes\nb,c,no", "denied_edges", "b → c"),
        ("#node1\tnode2\tcombined_score\na\tb\t0.9", "no_direction", "STRING's links have no"),
        ("node1,node2\na,b", "no_direction", 'head them "source" and "target"'),
        ("dag { u [latent] u -> a u -> b }", "latent", '"u" as latent'),
        ("dag { u [latent] u -> a u -> b }", "not_arrows", "unmeasured cause: a <-> b"),
        ("a activates b\na inhibits b", "signs_disagree", "a → b"),
        ("a -> b\nc increases with d", "not_understood", '"c increases with d"'),
        ("from,to,type\na,b,rises with", "not_understood", '"a rises with b"'),
        ("from,to,confidence\na,b,low", "confidence_words", '"low" as 35%'),
        ("from,to,confidence\na,b,so-so", "confidence_not_read", '"so-so"'),
        ("from,to,paper\na,b,Smith", "columns_ignored", '"paper"'),
    ],
)
def test_whatever_is_not_a_plain_arrow_is_said(text, code, said):
    assert any(notice.code == code and said in notice.message for notice in read(text).notices)


@pytest.mark.parametrize(
    "text", ["a increases with b", "a follows b\nb follows c", "~ a + b", "graph [ node [ ] ]"]
)
def test_what_could_mean_either_direction_is_refused(text):
    with pytest.raises(NedagError):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Wirkung,Ursache\na,b\nc,d",
        "Wirkung Ursache\na b\nc d",
        "My list\n\nid;Wirkung;Ursache\n1;a;b\n2;c;d",
    ],
)
def test_unknown_headings_raise_the_question_of_which_is_the_cause(text):
    with pytest.raises(NedagError, match="Which column holds the causes") as caught:
        read(text)
    assert caught.value.details == {"columns": ["Wirkung", "Ursache"]}
    imported = import_knowledge(text.encode(), "k.csv", NAMES, cause_column="Ursache")
    assert (imported.knowledge.initial, imported.unmatched) == ([("b", "a"), ("d", "c")], [])


def test_a_name_that_was_not_measured_keeps_its_paths():
    imported = import_knowledge(b"u -> a\nu -> b", "k.txt", NAMES, latent=["u"])
    assert (imported.knowledge.hidden, imported.unmatched) == ([("a", "b")], [])


def test_a_whole_database_is_read_without_its_long_columns():
    header = "source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_directed\tis_stimulation"
    rows = [f"P{at}\tQ\tG{at}\tH\t1\t0\tKEGG\t{'12345678;' * 2000}" for at in range(600)]
    text = "\n".join([f"{header}\tsources\treferences", *rows, "P\tQ\ta\tb\t1\t1\tKEGG\t1"])
    assert len(text) > 10**7
    assert meant(text) == {"a > b +"}


def test_the_chosen_kind_holds_for_every_connector():
    assert meant("a -> b\nc -- d", edges_as="forbidden") == {"a ! b", "c ! d", "d ! c"}
    assert meant("a\tb", edges_as="none") == {"a ! b", "b ! a"}
    assert meant("b ~ a\nc -- d", edges_as="required") == {"a >> b", "c -- d"}


def test_only_a_name_that_differs_in_case_or_punctuation_is_likely():
    imported = read("from,to\nil6,IL-8\nBlood_Pressure,CD4-\ncd4+,IL-66")
    assert {each.name: each.likely for each in imported.unmatched} == {
        **{"il6": "IL-6", "Blood_Pressure": "blood pressure", "cd4+": "CD4+"},
        **dict.fromkeys(["IL-8", "CD4-", "IL-66"]),
    }
