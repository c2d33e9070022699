"""Questions that a finished run answers without learning again."""

from typing import Annotated

from fastapi import APIRouter, Depends

from nedag.fitted import FittedModel
from nedag.fitted.answers import Absence, Curve, Range, Residuals, WhatIf
from nedag.result import Result
from nedag_api.services import AppServices, Body, VisibleRun

router = APIRouter(prefix="/runs/{run_id}", tags=["results"])


class Intervention(Body):
    variable: str
    value: float | str


def fitted_model(run_id: VisibleRun, services: AppServices) -> FittedModel:
    def load() -> tuple[FittedModel, int]:
        content = services.queue.model(run_id)
        # The stored arrays are compressed.
        return FittedModel.from_bytes(content), 4 * len(content)

    return services.cache.get(("model", run_id), load)


Model = Annotated[FittedModel, Depends(fitted_model)]


@router.get("/result", response_model_exclude_none=True)
def get_result(run_id: VisibleRun, services: AppServices) -> Result:
    """The graph, as NetworkX node-link JSON."""
    return services.queue.result(run_id)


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
def what_if(model: Model, intervention: Intervention, run_id: str, services: AppServices) -> WhatIf:
    """Set a variable, and give the graph's own prediction of the change downstream."""
    knowledge = services.queue.result(run_id).graph.knowledge  # older models do not hold it
    return model.under(knowledge).what_if(intervention.variable, intervention.value)


@router.get("/why-absent")
def why_absent(model: Model, source: str, target: str, services: AppServices) -> Absence:
    return services.pool.run(FittedModel.why_absent, model, source, target)
