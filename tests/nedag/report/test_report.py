import json
import re
import shlex
from html import unescape
from html.parser import HTMLParser

import pytest

from nedag.formats import export_result, filter_result
from nedag.knowledge import Knowledge
from nedag.notices import Notice
from nedag.report.prose import caveats, methods
from nedag.report.repeat import recipe
from nedag.result import Disagreement, Misfit, NearMiss, Node, Question, Shift, Stability
from nedag.settings import Settings
from tests.support.results import made_up_result

MARKUP = "<script>alert(1)</script>"
MISFIT = {"grade": "serious", "message": "Hidden cause?", "remedy": "Add it."}
ENDS = {"source": MARKUP, "target": "b"}


@pytest.fixture
def result():
    made = made_up_result(
        [MARKUP, "b", "c"],
        [(MARKUP, "b"), ("b", "c")],
        {"stability": 0.75, "presence": 0.9, "strength_low": 0.25, "strength_high": 2.5},
        data_file=f"-{MARKUP} it's.csv",
        settings=Settings(seed=7, noise="gaussian", log=["-c"]),
        seed=7,
        knowledge=Knowledge(required=[("b", "c")], tiers=[[MARKUP], ["b"]], tier_names=[MARKUP]),
        reading={"format_version": 1, "filters": {"site\nEND\n": {"keep": ["A"]}}},
        notices=[Notice(code="wild_cells", message=f"{MARKUP} has a wild cell.", columns=["c"])],
        stability=Stability(draws=20, near_misses=[NearMiss(**ENDS, stability=0.3, presence=0.4)]),
        questions=[Question(**ENDS, orients_if_kept=41, orients_if_reversed=0)],
        shifts=[Shift(variable="b", context="drug", size=1.2, message="The drug raises b.")],
        misfits=[Misfit(variable="c", others=[], kind="link", size=0.3, **MISFIT)],
        disagreements=[Disagreement(**ENDS, kind="kept_out", evidence=31, message="Kept out.")],
    )
    made.nodes[2] = Node(id="c", transform="log", r2_held_out=0.37, warnings=["Hidden cause?"])
    return made


def test_the_report_tells_every_finding(result):
    page = export_result(result, "html").content.decode()
    text = " ".join(unescape(re.sub(r"<[^>]*>", " ", page)).split())
    for finding in (
        f"{MARKUP} → b 18 of 20 15 of 20 0.250 to 2.50",
        "found in 8 of 20, this way in 6 of 20",
        "(evidence 31.0 nats) . Kept out.",
        f"{MARKUP} → b 41 0",
        "Wild cells: c.",
        "numeric, log 0.00 0.37",
        "c, serious. Hidden cause? Add it.",
        "The drug raises b.",
        f"Tier 1 ({MARKUP}) {MARKUP}",
        "Required b → c",
    ):
        assert finding in text


def test_the_report_runs_no_script_and_loads_nothing(result):
    tags, links = set(), []

    class Collector(HTMLParser):
        def handle_starttag(self, tag, attrs):
            tags.add(tag)
            links.extend(value for name, value in attrs if name in ("href", "src"))

    Collector().feed(export_result(result, "html").content.decode())
    assert "svg" in tags
    assert not tags & {"script", "link", "img", "iframe"}
    assert {link[0] if link.startswith("#") else link[:5] for link in links} == {"#", "data:"}


def test_the_methods_follow_the_run(result):
    text = methods(result)
    for fact in (
        "3 variables from 300 rows",
        "seed 7",
        "with Gaussian noise",
        "transformed c as log(x)",
        "outliers in c",
        "1 required edge and 2 tiers over 2 variables",
        "20 subsamples",
    ):
        assert fact in text
    settings = Settings(method="paper", edges=4, likelihood="exact")
    other = methods(made_up_result(["a", "b"], [], settings=settings))
    assert all(fact in other for fact in ("4 edges", "exact", "No prior knowledge"))
    assert not any(fact in other for fact in ("subsample", "causal orders", "transformed"))


def test_the_methods_say_each_thing_once_whatever_the_filter(result):
    result.nodes[1].kind = "binary"
    result.graph.design = dict.fromkeys(["batch", "time"], "Gels were adjusted for.")
    text = methods(result)
    assert text.count("Gels were adjusted for.") == text.count("logit link") == 1
    assert methods(filter_result(result, top=0)) == text


def test_the_caveats_follow_the_run(result):
    said = " ".join(caveats(result))
    assert "1 edge rests on prior assumptions alone" in said
    assert "model checks fail for c" in said
    assert "Stability was not measured" not in said
    assert "Stability was not measured" in " ".join(caveats(made_up_result(["a", "b"], [])))
    result.edges[1].direction, result.edges[1].leaning = "undetermined", True
    said = " ".join(caveats(result))
    assert "For 1 of them they lean" in said
    assert "prior assumptions" not in said


def test_the_command_quotes_names_and_brings_its_files(result):
    made = recipe(result.graph)
    words = shlex.split(made.command)
    assert words[:3] == ["nedag", "learn", f"./-{MARKUP} it's.csv"]
    assert "--log=-c" in words
    assert words[words.index("--stability") + 1] == "20"
    assert json.loads(made.files[words[words.index("--reading") + 1]]) == result.graph.reading
    assert made.script.splitlines().count("END") == 2
