"""The examples, their credits and the knowledge that each suggests."""

import os
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from nedag.errors import NedagError
from nedag.examples.download import cached_download
from nedag.examples.screen import simulate_screen
from nedag.knowledge import Knowledge
from nedag.notices import listed

_SACHS_FILE = "sachs.2005.continuous.txt"
_SACHS_URL = (
    "https://raw.githubusercontent.com/cmu-phil/example-causal-datasets/"
    f"a23adc349a23fc34d258193b45c60522ca6355b4/real/sachs/data/{_SACHS_FILE}"
)
_SACHS_SHA256 = "a488589b0f021b2a261ff2c696a908c6823051b0d98693e0fa0e78bb12097063"
_SACHS_HEADER = b"Raf\tMek\tPlcg\tPIP2\tPIP3\tErk\tAkt\tPKA\tPKC\tP38\tJnk"
_SACHS_OBSERVATIONAL_ROWS = 853


class Example(BaseModel):
    id: str
    title: str
    description: str
    credit: str
    simulated: bool
    needs_download: bool


class LoadedExample(NamedTuple):
    file_name: str
    content: bytes
    knowledge: Knowledge


def list_examples() -> list[Example]:
    return [
        Example(
            id="simulated",
            title="Health survey (simulated)",
            description=(
                "Ten measurements on 600 invented adults, from age, sleep and exercise to "
                "blood pressure and kidney function."
            ),
            credit="Simulated by NEDAG. It is not evidence about real people.",
            simulated=True,
            needs_download=False,
        ),
        Example(
            id="screen",
            title="Knockout screen (simulated)",
            description="Twenty invented genes, each knocked out four times, and 24 controls.",
            credit="Simulated by NEDAG. It is not evidence about real genes.",
            simulated=True,
            needs_download=False,
        ),
        Example(
            id="sachs",
            title="Protein signalling (Sachs 2005)",
            description=(
                "Eleven signalling molecules in 853 human T cells, by flow cytometry: the "
                "study's observational rows, with the molecules' usual names as headers."
            ),
            credit=(
                "Sachs, Perez, Pe'er, Lauffenburger and Nolan, Science 308:523 (2005). "
                "Downloaded from cmu-phil/example-causal-datasets (CC0)."
            ),
            simulated=False,
            needs_download=True,
        ),
    ]


def load_example(example_id: str, cache_dir: Path) -> LoadedExample:
    """A download is kept in `cache_dir`. `NEDAG_SACHS_URL` can name a mirror."""
    if example_id == "simulated":
        return _simulated()
    if example_id == "screen":
        frame, _ = simulate_screen(replicates=4, controls=24)
        content = frame.to_csv(index=False, lineterminator="\n").encode()
        return LoadedExample("simulated_knockout_screen.csv", content, Knowledge())
    if example_id == "sachs":
        return _sachs(cache_dir)
    ids = listed([f'"{example.id}"' for example in list_examples()])
    raise NedagError("not_found", f'There is no example "{example_id}". The examples are {ids}.')


def _simulated() -> LoadedExample:
    knowledge = Knowledge(
        required=[("BMI", "Glucose")],
        initial=[("Blood pressure", "eGFR")],
        tiers=[
            ["Age"],
            ["Smoker", "Sleep", "Exercise"],
            ["BMI", "CRP", "Glucose", "HDL", "Blood pressure", "eGFR"],
        ],
        tier_names=["Background", "Habits", "Measurements"],
    )
    content = files("nedag.examples").joinpath("simulated.csv").read_bytes()
    return LoadedExample("simulated_health_survey.csv", content, knowledge)


def _sachs(cache_dir: Path) -> LoadedExample:
    url = os.environ.get("NEDAG_SACHS_URL") or _SACHS_URL
    lines = cached_download(url, _SACHS_SHA256, cache_dir / _SACHS_FILE).splitlines()
    content = b"\n".join([_SACHS_HEADER, *lines[1 : 1 + _SACHS_OBSERVATIONAL_ROWS], b""])
    cascade = Knowledge(initial=[("Raf", "Mek"), ("Mek", "Erk")])
    return LoadedExample("sachs_2005_observational.tsv", content, cascade)
