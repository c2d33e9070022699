"""The arrays of a fitted model, and their file form: a NumPy archive with no pickles in it."""

import io
import zipfile
import zlib
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel

from nedag.arrays import Floats, Ints
from nedag.errors import NedagError
from nedag.fitted.column import Column
from nedag.knowledge import Knowledge
from nedag.knowledge.names import did_you_mean, suggest
from nedag.model.equation import Design, Equation, Grid, Logit, Term
from nedag.model.joint import Joint

# Stored by position, so only ever append.
REASONS = (
    "weak",
    "explained",
    "fragile",
    "cycle",
    "categorical",
    "tiers",
    "forbidden",
    "reversed",
    "unobserved",
)
_LARGEST = 2**30  # bytes, unpacked


@dataclass(frozen=True)
class State:
    """Matrices are (d, d), with [k, j] for k → j.

    sample     (rows, d)  some standardised rows
    residuals  (rows, d)  theirs, or a categorical variable's level; NaN where a row was not fitted
    evidence   the nats that the search would give each absent edge, and `reasons` why it is absent
    rows       those of the whole table; None in a model of release 0.2.0 or before
    knowledge  of the run, only its hidden causes and selection
    """

    columns: list[Column]
    equations: dict[int, Equation | Logit]
    undetermined: list[tuple[int, int]]
    sample: Floats
    residuals: Floats
    evidence: Floats
    thresholds: Floats
    reasons: Ints
    rows: int | None
    knowledge: Knowledge = field(default_factory=Knowledge)

    @property
    def names(self) -> list[str]:
        return [column.variable.name for column in self.columns]

    @property
    def titles(self) -> list[str]:
        return [column.variable.title for column in self.columns]

    def index(self, name: str) -> int:
        """The place of one of the graph's variables, which the context is not."""
        drawn = [column.variable.name for column in self.columns if not column.variable.context]
        if name not in drawn:
            hint = did_you_mean(suggest([name], drawn)[name])
            raise NedagError("unknown_name", f'This run has no variable "{name}".{hint}')
        return self.names.index(name)

    def parents(self, target: int) -> list[int]:
        return self.equations[target].design.sources if target in self.equations else []


class _EquationHeader(BaseModel):
    intercept: float
    terms: list[tuple[int, Grid | None, int]]
    joint_lengthscale: float | None = None  # one for all parents, up to version 2
    joint_relevances: list[float] | None = None
    codes: list[float] | None = None  # only a `Logit` has them


class _Header(BaseModel):
    """Version 1 has no `Logit` and no context: its yes/no variables have an `Equation`."""

    format_version: Literal[1, 2, 3] = 3
    columns: list[Column]
    equations: dict[int, _EquationHeader]
    undetermined: list[tuple[int, int]]
    rows: int | None = None
    knowledge: Knowledge = Knowledge()


_MATRICES = ("sample", "residuals", "evidence", "thresholds", "reasons")


def pack(state: State) -> bytes:
    arrays: dict[str, Any] = {name: getattr(state, name) for name in _MATRICES}
    headers = {}
    for j, equation in state.equations.items():
        design = equation.design
        arrays |= {f"{j}.weights": equation.weights, f"{j}.root": equation.root}
        arrays |= {f"{j}.table.{term.source}": term.table for term in design.terms}
        if design.joint is not None:
            arrays |= {f"{j}.centres": design.joint.centres, f"{j}.joint_root": design.joint_root}
        if isinstance(equation, Logit):
            arrays[f"{j}.contrasts"] = equation.contrasts
        headers[j] = _EquationHeader(
            intercept=0.0 if isinstance(equation, Logit) else equation.intercept,
            codes=equation.codes.tolist() if isinstance(equation, Logit) else None,
            terms=[(term.source, term.grid, term.levels) for term in design.terms],
            joint_relevances=None if design.joint is None else design.joint.relevances.tolist(),
        )
    header = _Header(
        columns=state.columns,
        equations=headers,
        undetermined=state.undetermined,
        rows=state.rows,
        knowledge=state.knowledge,
    )
    arrays["header"] = np.frombuffer(header.model_dump_json().encode(), dtype=np.uint8)
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def unpack(content: bytes) -> State:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _LARGEST:
                raise ValueError("too large")
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            header = _Header.model_validate_json(arrays["header"].tobytes())
            equations = {j: _equation(j, own, arrays) for j, own in header.equations.items()}
            matrices = {name: arrays[name] for name in _MATRICES}
    except (ValueError, KeyError, OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise NedagError(
            "unreadable_model",
            "The fitted model is damaged or comes from a newer NEDAG. Upgrade NEDAG, or run the "
            "analysis again.",
        ) from error
    return State(
        header.columns,
        equations,
        header.undetermined,
        rows=header.rows,
        knowledge=header.knowledge,
        **matrices,
    )


def _equation(j: int, header: _EquationHeader, arrays: Any) -> Equation | Logit:
    terms = tuple(Term(k, arrays[f"{j}.table.{k}"], grid, n) for k, grid, n in header.terms)
    design = Design(terms)
    if f"{j}.centres" in arrays:
        centres = arrays[f"{j}.centres"]
        alike = np.full(centres.shape[1], 1 / (header.joint_lengthscale or 1))
        joint = Joint(centres, np.array(header.joint_relevances or alike))
        design = Design(terms, joint, arrays[f"{j}.joint_root"])
    posterior = arrays[f"{j}.weights"], arrays[f"{j}.root"]
    if header.codes is not None:
        return Logit(design, np.array(header.codes), arrays[f"{j}.contrasts"], *posterior)
    return Equation(design, header.intercept, *posterior)
