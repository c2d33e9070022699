"""Small tables with a known graph, for the learner's tests."""

import numpy as np
import pandas as pd

from nedag import NedagGP


def chain(n=400, seed=0):
    """a → b → c along curves, and an unrelated d."""
    rng = np.random.default_rng(seed)
    a = rng.uniform(-2, 2, n)
    b = a**2 + 0.3 * rng.standard_normal(n)
    c = -2 * np.tanh(b - 1) + 0.3 * rng.standard_normal(n)
    return pd.DataFrame({"a": a, "b": b, "c": c, "d": rng.standard_normal(n)})


def gaussian_chain(names="abc", n=500, seed=0):
    """Straight lines with normal noise, whose direction no data can tell."""
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.standard_normal((n, len(names))).cumsum(axis=1), columns=list(names))


def fit(frame, knowledge=None, **settings):
    return NedagGP(**settings).fit(frame, knowledge)


def edges(learner):
    return {(edge.source, edge.target): edge for edge in learner.result_.edges}


def notice(learner, code):
    (found,) = [n for n in learner.result_.graph.notices if n.code == code]
    return found


def codes(learner):
    return {n.code for n in learner.result_.graph.notices}
