"""Ask what one variable does to another. Answers are kept with the run."""

from fastapi import APIRouter

from nedag.effect_answer import EffectAnswer
from nedag.effects import EffectQuestion, estimate_effect
from nedag.tables import Reading
from nedag_api.services import AppServices, Caller, VisibleRun
from nedag_store import access, answers
from nedag_store.models import Project

router = APIRouter(prefix="/runs/{run_id}", tags=["results"])


@router.post("/effect")
def ask_about_effect(
    run_id: str, question: EffectQuestion, services: AppServices, caller: Caller
) -> EffectAnswer:
    """The total effect with its 95% interval, adjusted as the run's graph says."""
    with services.database.read() as session:
        upload = access.dataset_of_run(session, caller, run_id)
    result, inputs = services.queue.result(run_id), services.queue.inputs(run_id)
    reading = Reading.parse(inputs.reading).with_log(inputs.settings.log)
    answer = services.tables.on_dataset(upload, reading, estimate_effect, result, question)
    services.queue.change_result(run_id, lambda latest: latest.with_effect(answer))
    return answer


@router.get("/effects")
def list_effects(run_id: VisibleRun, services: AppServices) -> list[EffectAnswer]:
    """The questions that were asked of this run, with their answers, oldest first."""
    kept, project_id = (
        services.queue.result(run_id).graph.effects,
        services.queue.get(run_id).project_id,
    )
    with services.database.read() as session:
        project = project_id and session.get(Project, project_id)
        return answers.of_runs(session, project).get(run_id, []) if project else kept


@router.delete("/effects/{effect_id}", status_code=204)
def delete_effect(run_id: VisibleRun, effect_id: str, services: AppServices) -> None:
    services.queue.change_result(run_id, lambda latest: latest.without_effect(effect_id))
