"""Generates `simulated.csv`: an invented health survey. No real person is in it.

Write the file again with `python -m nedag.examples.simulate > simulated.csv`.
"""

import sys

import numpy as np
import pandas as pd
from numpy.typing import NDArray

PARENTS = {
    "Exercise": ["Age"],
    "BMI": ["Age", "Exercise"],
    "CRP": ["Sleep", "Smoker", "BMI"],
    "Glucose": ["BMI"],
    "HDL": ["Smoker", "BMI"],
    "Blood pressure": ["Age", "BMI"],
    "eGFR": ["Glucose", "Blood pressure"],
}


def simulate(rows: int = 600, seed: int = 0) -> pd.DataFrame:
    random = np.random.RandomState(seed)  # unlike Generator, its stream is the same in every NumPy

    def noise(sd: float) -> NDArray[np.float64]:
        return random.normal(0, sd, rows)

    age = random.uniform(25, 80, rows).round()
    smoker = random.uniform(size=rows) < 0.3
    sleep = 7 + noise(1.0)
    exercise = 6.5 - 1.8 * np.tanh((age - 55) / 12) + noise(1.3)
    bmi = 29 - ((age - 55) / 13) ** 2 - 3.2 * np.tanh((exercise - 6.5) / 2) + noise(1.7)
    excess = np.logaddexp(0, bmi - 27)
    poor_sleep = 1 - np.exp(-(((sleep - 7.2) / 1.5) ** 2))
    crp = 2.2 + 2.4 * poor_sleep + 1.1 * smoker + 0.3 * excess + noise(0.7)
    glucose = 4.9 + 0.24 * excess + noise(0.35)
    hdl = 1.5 - 0.16 * smoker - 0.25 * np.tanh((bmi - 27) / 3) + noise(0.17)
    pressure = 116 + 0.008 * (age - 25) ** 2 + 7 * np.tanh((bmi - 27) / 3) + noise(7)
    strain = np.logaddexp(0, (pressure - 128) / 4)
    egfr = 98 - 3.2 * strain - 6 * np.tanh((glucose - 5.5) / 0.5) + noise(6)
    return pd.DataFrame(
        {
            "Age": age.astype(int),
            "Smoker": np.where(smoker, "yes", "no"),
            "Sleep": sleep.round(2),
            "Exercise": exercise.round(2),
            "BMI": bmi.round(1),
            "CRP": crp.round(2),
            "Glucose": glucose.round(2),
            "HDL": hdl.round(2),
            "Blood pressure": pressure.round(1),
            "eGFR": egfr.round(1),
        }
    )


if __name__ == "__main__":
    simulate().to_csv(sys.stdout, index=False, lineterminator="\n")
