"""Where the data and the expert's knowledge differ."""

from collections.abc import Iterator, Sequence

import numpy as np

from nedag.arrays import Bools, Floats
from nedag.learn.constraints import Constraints
from nedag.learn.families import mask
from nedag.learn.scorer import GUESS_THRESHOLD, threshold
from nedag.result import Disagreement
from nedag.trust.direction import DETERMINED, Directions


def disagreements(
    names: Sequence[str], constraints: Constraints, edges: Bools, evidence: Floats, free: Directions
) -> Iterator[Disagreement]:
    """`evidence` covers present and absent edges. `free` is the best graph with no knowledge."""
    for k, j in np.argwhere(constraints.required & (evidence < GUESS_THRESHOLD)).tolist():
        yield Disagreement(
            kind="required_unsupported",
            source=names[k],
            target=names[j],
            evidence=evidence[k, j],
            message=f"You required {names[k]} → {names[j]}, but these data do not support it. "
            "It is in the graph only because you asked for it.",
        )
    for k, j in np.argwhere(constraints.initial & constraints.allowed & ~edges).tolist():
        guess = f"You guessed {names[k]} → {names[j]}"
        if edges[j, k] and constraints.initial[j, k]:
            continue
        if edges[j, k]:
            nats = free.gap(j, k)
            yield Disagreement(
                kind="guess_reversed",
                source=names[k],
                target=names[j],
                evidence=nats if np.isfinite(nats) else evidence[j, k],
                message=f"{guess}, but the graph that fits best has it the other way round.",
            )
        else:
            cause = "the data show too little of it"
            if evidence[k, j] >= GUESS_THRESHOLD:
                cause = "it did not fit with the other edges or did not hold up when checked"
            yield Disagreement(
                kind="guess_dropped",
                source=names[k],
                target=names[j],
                evidence=evidence[k, j],
                message=f"{guess}, but {cause}.",
            )
    yield from sorted(_kept_out(names, constraints, edges, free), key=lambda d: -d.evidence)


def _kept_out(
    names: Sequence[str], constraints: Constraints, edges: Bools, free: Directions
) -> Iterator[Disagreement]:
    for j, own in enumerate(free.parents):
        gains = free.scorer.model.families.fit(j, mask(own)).gains
        for k, nats in zip(own, gains, strict=True):
            if constraints.allowed[k, j] or nats < 2 * threshold(len(names)):
                continue
            edge = f"{names[k]} → {names[j]}"
            message = f"Without your knowledge the graph would have {edge}, which it rules out."
            if edges[j, k]:
                nats = free.gap(k, j)
                message = f"The data prefer {edge}, but your knowledge turned it round."
                if nats < DETERMINED:
                    continue
            if np.isfinite(nats):
                yield Disagreement(
                    kind="kept_out",
                    source=names[k],
                    target=names[j],
                    evidence=nats,
                    message=message,
                )
