"""The answers to questions about effects. Run with `python -m benchmarks.effects`.

It takes the `doubleml` package, and about five minutes of one core.
"""

import io
import json
import shlex
import time
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from threadpoolctl import threadpool_limits

from benchmarks.effect_studies import STRAIGHT, STUDIES, Study
from benchmarks.figures import RESULTS, Figure, figure, save
from benchmarks.problems import DATA
from nedag.ask import estimate_effect
from nedag.effect_answer import EffectAnswer, Interval
from nedag.tables import Reading, table_from_frame
from nedag_cli.main import main

SEEDS = 200
METHOD = (
    f"Each simulation of `benchmarks/effect_studies.py` has {SEEDS} seeds, so a true coverage of "
    "95% is measured to within 3 points; an instrument's unbounded interval covers, and any other "
    "missing number does not. The real studies, whose references are a trial's result, a "
    "simulator's truth or a standard fit, were in view when the defaults were chosen. DoubleML's "
    "interactive model uses gradient boosting in five folds."
)


def _answers(study: Study) -> Iterator[tuple[pd.DataFrame, EffectAnswer]]:
    for seed in range(SEEDS):
        frame = study.draw(np.random.default_rng([13, seed]), study.rows, None)
        tiers = [[name for name in frame if name[0] == letter] for letter in "zxmy"]
        known = {"tiers": list(filter(None, tiers))} | study.knowledge
        dataset = table_from_frame(frame, Reading.parse(study.reading)).dataset(checks=False)
        yield frame, estimate_effect(dataset, known, "x", "y", **study.question)


def _covers(found: Interval | None, truth: float) -> bool:
    return bool(found and found.low is not None and found.low <= truth <= (found.high or 0))


def _coverage(name: str, study: Study) -> Iterator[Figure]:
    truth, answers = study.truth(), [answer for _, answer in _answers(study)]
    unbounded = [any(n.code == "weak_instrument" for n in answer.notices) for answer in answers]
    covered = [free or _covers(a, truth) for a, free in zip(answers, unbounded, strict=True)]
    yield figure(name, 100 * np.mean(covered), "%", at_least=92)
    topic = name.partition(":")[0]
    if any(unbounded):
        yield figure(f"{topic}: its intervals that are unbounded", 100 * np.mean(unbounded), "%")
    for key, value in study.also.items():
        covered = [_covers(getattr(answer, key), value) for answer in answers]
        part = key.replace("_", " ") + " part" * key.endswith("direct")
        yield figure(f"{topic}: its {part}", 100 * np.mean(covered), "%", at_least=92)


def _straight(name: str, study: Study) -> Iterator[Figure]:
    ratios, span = [], study.question["to"] - study.question["from_"]
    for frame, answer in _answers(study):
        fit = sm.OLS(frame["y"], frame.drop(columns="y").assign(one=1.0)).fit()
        width = (answer.high or 0) - (answer.low or 0)
        ratios.append(width / (span * np.ptp(fit.conf_int().loc["x"])))
    topic = "A straight dose, mean width over least squares'"
    yield figure(f"{topic}: {name}", np.mean(ratios), at_most=1.3)


def _command(folder: Path, knowledge: str, flags: str, reading: dict[str, Any]) -> dict[str, Any]:
    printed = io.TextIOWrapper(io.BytesIO())
    with TemporaryDirectory() as place, redirect_stdout(printed), redirect_stderr(io.StringIO()):
        (saved := Path(place, "reading.json")).write_text(json.dumps(reading), encoding="utf-8")
        files = [folder / "data.csv", "--knowledge", folder / knowledge, "--reading", saved]
        main(["effect", *map(str, files), *shlex.split(flags)])
    printed.seek(0)
    return json.load(printed)


def _peers(frame: pd.DataFrame) -> dict[str, float]:
    from doubleml import DoubleMLData, DoubleMLIRM
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    frame = pd.get_dummies(frame, drop_first=True).astype(float)
    np.random.seed(0)  # its folds come from the global generator
    models = HistGradientBoostingRegressor(), HistGradientBoostingClassifier(max_iter=30)
    double = DoubleMLIRM(DoubleMLData(frame, "y", "treated"), *models).fit()
    plain = sm.OLS(frame["y"], frame.drop(columns="y").assign(one=1.0)).fit()
    return {"DoubleML": double.coef[0], "plain regression": plain.params["treated"]}


def _real() -> Iterator[Figure]:
    near, errors, seconds = [], [], []
    for path in sorted(DATA.glob("studies/*/questions.json")):
        for question in json.loads(path.read_text(encoding="utf-8")):
            started = time.process_time()
            answer = _command(path.parent, "knowledge.json", question["flags"], question["reading"])
            spent, found = time.process_time() - started, answer[question["field"]]
            found = found["estimate"] if isinstance(found, dict) else found
            near.append(abs(found - question["reference"]) <= question["within"])
            if path.parent.name.startswith("acic"):
                every = {"NEDAG": found} | _peers(pd.read_csv(path.parent / "data.csv"))
                errors.append(pd.Series(every) - question["reference"])
                seconds.append(spent)
    topic = "Real studies"
    yield figure(f"{topic}: of {len(near)} questions, right", sum(near), at_least=len(near))
    answer = _command(DATA / "suite/nhefs", "tiers.json", "--exposure qsmk --outcome wt82_71", {})
    gained = answer["estimate"]
    yield figure(f"{topic}: NHEFS, gained by quitting", gained, "kg", at_least=3.1, at_most=3.8)
    topic, error = "Two ACIC tables", pd.DataFrame(errors).abs().mean()
    yield figure(f"{topic}: mean error", error.pop("NEDAG"), at_most=round(error.min(), 3))
    yield from (figure(f"{topic}: that of {name}", own) for name, own in error.items())
    yield figure(f"{topic}: CPU time for each", max(seconds), "s", at_most=13)


def _measured() -> Iterator[Figure]:
    yield from _real()
    for name, study in STUDIES.items():
        yield from _coverage(name, study)
    for name, study in STRAIGHT.items():
        yield from _straight(name, study)


if __name__ == "__main__":
    figures = []
    with threadpool_limits(1):
        for found in _measured():
            print(found, flush=True)
            figures.append(found)
    save(RESULTS / "effects.json", "Effects", "python -m benchmarks.effects", METHOD, figures)
