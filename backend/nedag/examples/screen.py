"""An invented knockout screen: steady levels of genes, a few of which regulate the others."""

import numpy as np
import pandas as pd


def simulate_screen(
    genes: int = 20,
    replicates: int = 3,
    controls: int = 12,
    targets: int | None = None,
    biological: float = 0.05,
    technical: float = 0.05,
    seed: int = 0,
) -> tuple[pd.DataFrame, list[tuple[str, str]]]:
    """The table, whose `condition` is "control" or "KO_" and a gene, and the true edges.

    The first `targets` genes are knocked out, or else all. `biological` noise is passed on to the
    genes downstream, and `technical` noise is not. Both are shares of a gene's usual level.
    """
    random = np.random.RandomState(seed)  # unlike Generator, its stream is the same in every NumPy
    names = [f"G{number}" for number in random.permutation(genes) + 1]
    knocked = np.repeat(
        np.arange(-1, targets or genes), [controls] + [replicates] * (targets or genes)
    )
    level, children, edges = np.ones((len(knocked), genes)), np.zeros(genes), []
    for j in range(genes):
        count = min(j, random.choice(4, p=[0.1, 0.45, 0.3, 0.15]))
        fame = (0.5 + children[:j]) / (0.5 + children[:j]).sum()
        for k in random.choice(j, count, replace=False, p=fame) if count else ():
            # A Hill curve, which is 1 at the regulator's usual level.
            bound = 2 / (1 + level[:, k].clip(1e-6) ** -random.uniform(1, 3))
            level[:, j] *= 1 + random.choice([-1, 1]) * random.uniform(0.15, 0.8) * (bound - 1)
            children[k] += 1
            edges.append((names[k], names[j]))
        level[:, j] *= np.where(knocked == j, 0.05, random.lognormal(0, biological, len(level)))
    measured = level * random.lognormal(0, technical / 2, level.shape)
    measured += random.normal(0, technical, level.shape)
    frame = pd.DataFrame(measured.clip(0) * random.uniform(20, 200, genes), columns=names).round(1)
    frame = frame[sorted(names, key=lambda name: int(name[1:]))]
    frame.insert(0, "condition", ["control" if k < 0 else f"KO_{names[k]}" for k in knocked])
    return frame, edges
