"""Ask what one variable does to another, of a table or of a run, which keeps the answer."""

from fastapi import APIRouter
from pydantic import Field

from nedag.dataset import Dataset
from nedag.effect_answer import EffectAnswer, EffectQuestion
from nedag.knowledge import Knowledge
from nedag.result import Result
from nedag.tables import Reading
from nedag_api.services import AppServices, Caller, VisibleDataset, VisibleRun
from nedag_store import access, answers
from nedag_store.models import Project

router = APIRouter(tags=["results"])


class DatasetQuestion(EffectQuestion):
    knowledge: Knowledge | None = Field(None, description="Default: the project's, or none.")


@router.post("/datasets/{dataset_id}/effect")
def ask_of_dataset(
    upload: VisibleDataset, wanted: DatasetQuestion, services: AppServices, caller: Caller
) -> EffectAnswer:
    """The total effect with its 95% interval. It needs no run, and nothing is kept."""
    knowledge = services.knowledge(wanted.knowledge, upload, caller)
    question = EffectQuestion(**wanted.model_dump(exclude={"knowledge"}))
    reading = Reading.parse(upload.reading)
    return services.tables.on_dataset(upload, reading, _answer, knowledge, question, None)


@router.post("/runs/{run_id}/effect")
def ask_about_effect(
    run_id: str, question: EffectQuestion, services: AppServices, caller: Caller
) -> EffectAnswer:
    """The same, under the run's table and knowledge. Its graph hints at unplaced variables."""
    with services.database.read() as session:
        upload = access.dataset_of_run(session, caller, run_id)
    result, inputs = services.queue.result(run_id), services.queue.inputs(run_id)
    reading = Reading.parse(inputs.reading).with_log(inputs.settings.log)
    asked = result.graph.knowledge, question, result
    answer = services.tables.on_dataset(upload, reading, _answer, *asked)
    services.queue.change_result(run_id, lambda latest: latest.with_effect(answer))
    return answer


@router.get("/runs/{run_id}/effects")
def list_effects(run_id: VisibleRun, services: AppServices) -> list[EffectAnswer]:
    """The questions that were asked of this run, with their answers, oldest first."""
    kept, project_id = (
        services.queue.result(run_id).graph.effects,
        services.queue.get(run_id).project_id,
    )
    with services.database.read() as session:
        project = project_id and session.get(Project, project_id)
        return answers.of_runs(session, project).get(run_id, []) if project else kept


@router.delete("/runs/{run_id}/effects/{effect_id}", status_code=204)
def delete_effect(run_id: VisibleRun, effect_id: str, services: AppServices) -> None:
    services.queue.change_result(run_id, lambda latest: latest.without_effect(effect_id))


def _answer(
    dataset: Dataset, knowledge: Knowledge, question: EffectQuestion, result: Result | None
) -> EffectAnswer:
    from nedag.ask import answer_effect  # only the pool loads the estimator

    return answer_effect(dataset, knowledge, question, result)
