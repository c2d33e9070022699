"""The study that each release is frozen with, and the questions put to its fitted model."""

import numpy as np
import pandas as pd

READING = {
    "missing": ["-999"],
    "transforms": {"titre": "log"},
    "filters": {"age": {"min": 21}},
    "labels": {"titre": "Antibody titre"},
    "units": {"dose": "mg"},
    "levels": {"grade": ["mild", "moderate", "severe"]},
    "batch": ["plate"],
}
KNOWLEDGE = {
    "required": [["tissue", "marker"]],
    "initial": [["dose", "titre"]],
    "confidence": [["dose", "titre", 0.9]],
    "signs": [["dose", "titre", 1]],
    "undirected": [["marker", "titre"]],
    "hidden": [["age", "tissue"]],
    "tiers": [
        ["dose", "age", "tissue"],
        ["marker", "titre", "growth"],
        ["relapse", "grade", "site"],
    ],
}
# Each is a change in the history. The last is taken back.
EDITS = [
    {"op": "set_edge", "source": "age", "target": "titre", "kind": "forbidden"},
    {"op": "set_edge", "source": "growth", "target": "relapse", "kind": "required"},
]
QUESTION = {"exposure": "marker", "outcome": "relapse"}
_SETTINGS = [("dose", 1.5), ("age", 60), ("tissue", "liver"), ("marker", 3), ("titre", 2.5)]


def table(rows=300):
    """It has an interaction, a categorical parent, a logged column, batches, and targets that
    are yes/no, ordered and categorical."""
    random = np.random.RandomState(0)
    dose, age = random.uniform(-2, 2, rows), random.uniform(20, 80, rows)
    tissue, noise = random.randint(3, size=rows), random.normal(size=(6, rows))
    marker = np.array([0, 3, 1])[tissue] + 0.7 * noise[0]
    columns = {
        "dose": dose,
        "age": age,
        "tissue": np.array(["gut", "liver", "lung"])[tissue],
        "marker": np.where(np.arange(rows) % 60 == 7, -999, marker),
        "titre": np.exp(np.tanh(dose) + 0.3 * noise[1]),
        "growth": dose + (age - 50) / 17 * (1 + 1.5 * dose) + 0.3 * noise[2] + np.arange(rows) % 3,
        "relapse": np.where(marker + noise[3] > 1.5, "yes", "no"),
        "grade": np.array(["mild", "moderate", "severe"])[
            np.digitize(age + 9 * noise[4], [40, 60])
        ],
        "site": np.array(["arm", "leg", "neck"])[np.digitize(dose + 0.6 * noise[5], [-0.7, 0.7])],
        "plate": np.array(["P1", "P2", "P3"])[np.arange(rows) % 3],
    }
    return pd.DataFrame(columns).round(3).to_csv(index=False).encode()


def answers(model, result):
    """What the model says, as JSON. Long lists are thinned."""
    found = {f"range {each.variable}": each for each in model.ranges()}
    for edge in result.edges:
        found[f"curve {edge.source} {edge.target}"] = model.curve(edge.source, edge.target)
        found[f"residuals {edge.target}"] = model.residuals(edge.target)
    for variable, value in _SETTINGS:
        for effect in model.what_if(variable, value).effects:
            found[f"what-if {variable} {effect.variable}"] = effect
    for pair in (("age", "titre"), ("relapse", "dose"), ("dose", "marker")):
        found[f"absence {' '.join(pair)}"] = model.why_absent(*pair)
    return {
        question: {
            key: value[:: 1 + len(value) // 12] if isinstance(value, list) else value
            for key, value in answer.model_dump(include=FINDINGS).items()
        }
        for question, answer in found.items()
    }


# What a model found. How that is worded and plotted may change.
FINDINGS = {
    *("variable", "source", "target", "level", "levels", "outcomes", "x", "mean", "low", "high"),
    *("points_x", "points_y", "fitted", "residuals", "before", "after", "change"),
    *("reason", "evidence", "threshold"),
}
