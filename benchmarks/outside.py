"""Tables that we did not simulate. `data` is the folder that docs/benchmarks.md describes."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.jobs import Case, Problem

_SACHS_NOT_ESTABLISHED = {("Erk", "Akt"), ("PKC", "PKA")}


def load_outside(case: Case, data: Path) -> Problem:
    kind, _, name = case.source.partition("-")
    if kind == "sachs":
        return _sachs(case, data / "sachs")
    if kind == "tuebingen":
        return _pair(data / "suite/pairs", int(name))
    if kind == "screen":
        return _screen(data / "screens" / name)
    if case.source == "breast-cancer":
        from sklearn.datasets import load_breast_cancer

        return _ordered(load_breast_cancer(as_frame=True).frame, [])
    if case.source == "light-tunnel":
        return _known(pd.read_csv(data / "light_tunnel/data.csv"), data / "light_tunnel")
    folder = data / "suite" / name
    frame = pd.read_csv(folder / "data.csv", keep_default_na=False)
    known = (folder / "truth.csv").exists()
    problem = _known(frame, folder) if known else _ordered(frame, _tiers(folder))
    return replace(problem, file=folder / "data.csv")


def _tiers(folder: Path) -> list[list[str]]:
    return json.loads((folder / "tiers.json").read_text(encoding="utf-8"))["tiers"]


def _known(frame: pd.DataFrame, folder: Path) -> Problem:
    edges = list(pd.read_csv(folder / "truth.csv")[["source", "target"]].itertuples(False, None))
    truth = np.zeros((frame.shape[1],) * 2, dtype=bool)
    for source, target in edges:
        truth[frame.columns.get_loc(source), frame.columns.get_loc(target)] = True
    return Problem(frame, truth, edges)


def _ordered(frame: pd.DataFrame, tiers: list[list[str]]) -> Problem:
    tier_of = {name: place for place, tier in enumerate(tiers) for name in tier}
    places = np.array([tier_of.get(name, np.nan) for name in frame])
    return Problem(frame, places[:, None] < places, tiers=tiers, order_only=True)


def _screen(folder: Path) -> Problem:
    frame, rows = pd.read_csv(folder / "data.csv"), pd.read_csv(folder / "targets.csv").dropna()
    problem = _known(frame.drop(columns="condition"), folder)
    targets = {name: list(own) for name, own in rows.groupby("condition").target}
    return replace(problem, conditions=list(frame["condition"]), targets=targets)


def _pair(folder: Path, place: int) -> Problem:
    pair = pd.read_csv(folder / "index.csv").iloc[place]
    frame = pd.read_csv(folder / pair["file"])
    tiers = [[pair["cause"]], list(frame.columns.drop(pair["cause"]))]
    return replace(_ordered(frame, tiers), file=folder / pair["file"])


def _sachs(case: Case, folder: Path) -> Problem:
    """The source "sachs" is the observational file, "sachs-all" all, "sachs-NAME" a condition."""
    part = case.source.partition("-")[2]
    frame = pd.read_csv(folder / ("all_conditions.csv" if part else "observational.csv"))
    if part not in ("", "all"):
        frame = frame[frame["condition"] == part].reset_index(drop=True)
    problem = _known(frame.drop(columns="condition", errors="ignore"), folder)
    known = [edge for edge in problem.known if edge not in _SACHS_NOT_ESTABLISHED]
    problem = replace(problem, known=known, tiers=_tiers(folder))
    if not case.variant.endswith("experiments"):
        return problem
    rows = pd.read_csv(folder / "interventions.csv").dropna(subset="target")
    targets = {row.condition: [row.target] for row in rows.itertuples()}
    return replace(problem, conditions=list(frame["condition"]), targets=targets)
