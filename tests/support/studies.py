"""Small tables whose right answers are known, for tests of the page."""

import numpy as np
import pandas as pd

AWKWARD_NAMES = [
    '<b>IL-6</b> & "co"',
    "=1+1 %{x} $a$",
    "Plasma concentration of tumour necrosis factor α at twelve weeks (pg/mL)",
    "tissue.type",
]
AWKWARD_LEVELS = ["007", "<i>liver</i>", "a&amp;b"]

MIXED_KNOWLEDGE = {
    "required": [["late", "marker"], ["dose", "funnel"]],
    "initial": [["early", "dose"], ["response", "dose"]],
    "forbidden": [["tissue", "marker"], ["marker", "tissue"]],
    "tiers": [["early"], ["late"]],
}


def csv_of(columns):
    return pd.DataFrame(columns).round(4).to_csv(index=False).encode()


def chain(rows=300):
    """A → B → C, linear and Gaussian, so that the data cannot tell the directions."""
    a, b, c = np.random.RandomState(1).normal(size=(3, rows))
    return {"A": a, "B": a + b, "C": a + b + c}


def mixed(rows=400):
    """With MIXED_KNOWLEDGE: each kind of direction and of disagreement, and a failed check."""
    random = np.random.RandomState(2)
    dose, tissue = random.uniform(-2, 2, rows), random.randint(3, size=rows)
    early, *noise = random.normal(size=(5, rows))
    return chain(rows) | {
        "dose": dose,
        "response": 2 * dose**2 + 0.5 * noise[0],
        "funnel": 2 * dose + np.exp(0.5 * dose) * noise[1],
        "early": early,
        "late": early + noise[2],
        "tissue": np.array(["gut", "liver", "lung"])[tissue],
        "marker": 2 * tissue + noise[3],
    }


def awkward(rows=300):
    """The last of AWKWARD_NAMES causes the first, and the first three form a chain."""
    random = np.random.RandomState(3)
    level, noise = random.randint(3, size=rows), random.uniform(-1, 1, (3, rows))
    first = level + noise[0]
    second = first**2 + noise[1]
    columns = [first, second, noise[2] - second / 2, np.array(AWKWARD_LEVELS)[level]]
    return dict(zip(AWKWARD_NAMES, columns, strict=True))


def unrelated(rows=100):
    return dict(zip("WXYZ", np.random.RandomState(4).normal(size=(4, rows)), strict=True))
