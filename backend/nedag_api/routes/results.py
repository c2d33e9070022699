"""Questions that a finished run answers without learning again."""

from typing import Annotated

from fastapi import APIRouter, Depends, UploadFile
from pydantic import Field

from nedag.compare import Comparison, compare_graphs
from nedag.fitted import FittedModel
from nedag.fitted.answers import Absence, Curve, Range, Residuals, WhatIf
from nedag.formats import Unmatched, import_knowledge
from nedag.knowledge.model import Pair
from nedag.notices import Notice, listed
from nedag.result import Result
from nedag_api.services import Body, Caller, Parts, VisibleRun
from nedag_store import access
from nedag_store.labels import file_label

router = APIRouter(prefix="/runs/{run_id}", tags=["results"])


class Intervention(Body):
    variable: str
    value: float | str


class ComparisonView(Comparison):
    unmatched: list[Unmatched] = Field([])
    notices: list[Notice] = Field([])


def fitted_model(run_id: VisibleRun, parts: Parts) -> FittedModel:
    def load() -> tuple[FittedModel, int]:
        content = parts.queue.model(run_id)
        # The stored arrays are compressed.
        return FittedModel.from_bytes(content), 4 * len(content)

    return parts.cache.get(("model", run_id), load)


Model = Annotated[FittedModel, Depends(fitted_model)]


@router.get("/result", response_model_exclude_none=True)
def get_result(run_id: VisibleRun, parts: Parts) -> Result:
    """The graph, as NetworkX node-link JSON."""
    return parts.queue.result(run_id)


@router.get("/curve")
def get_curve(model: Model, source: str, target: str) -> Curve:
    return model.curve(source, target)


@router.get("/residuals")
def get_residuals(model: Model, variable: str) -> Residuals:
    return model.residuals(variable)


@router.get("/ranges")
def get_ranges(model: Model) -> list[Range]:
    """What each variable can be set to."""
    return model.ranges()


@router.post("/what-if")
def what_if(model: Model, intervention: Intervention) -> WhatIf:
    """Set a variable, and predict the change downstream."""
    return model.what_if(intervention.variable, intervention.value)


@router.get("/why-absent")
def why_absent(model: Model, source: str, target: str) -> Absence:
    return model.why_absent(source, target)


@router.get("/compare")
def compare_with_run(
    run_id: VisibleRun, other: str, parts: Parts, caller: Caller
) -> ComparisonView:
    """`other` is the id of the run to take as the reference."""
    with parts.database.read() as session:
        access.dataset_of_run(session, caller, other)
    ours, reference = parts.queue.result(run_id), parts.queue.result(other)
    comparison = compare_graphs(_pairs(ours), _pairs(reference))
    return ComparisonView(**dict(comparison), notices=_other_variables(ours, reference))


@router.post("/compare")
def compare_with_file(run_id: VisibleRun, file: UploadFile, parts: Parts) -> ComparisonView:
    """The reference is a graph in any format that knowledge is imported from."""
    result = parts.queue.result(run_id)
    names = [node.id for node in result.nodes]
    imported = import_knowledge(file.file.read(), file_label(file.filename), names)
    reference = [*imported.knowledge.required, *imported.knowledge.initial]
    comparison = compare_graphs(_pairs(result), reference)
    # Required and initial edges count alike here.
    notices = [notice for notice in imported.notices if notice.code != "edge_kind_assumed"]
    return ComparisonView(**dict(comparison), unmatched=imported.unmatched, notices=notices)


def _other_variables(ours: Result, reference: Result) -> list[Notice]:
    names = sorted({node.id for node in ours.nodes} ^ {node.id for node in reference.nodes})
    message = (
        f"Only one of the two runs used {listed(names)}. Edges there count as added or lost, "
        "although the other run could not have found them."
    )
    return [Notice(code="other_variables", message=message, columns=names)] if names else []


def _pairs(result: Result) -> list[Pair]:
    return [(edge.source, edge.target) for edge in result.edges]
