"""Ask under a project's present table and knowledge. The project keeps the answers."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from nedag.dataset import Dataset
from nedag.effect_answer import EffectAnswer, EffectQuestion, Role
from nedag.errors import NedagError
from nedag.knowledge import Knowledge, ensure_consistent
from nedag.result import Result
from nedag.tables import Reading
from nedag_api.services import AppServices, Caller
from nedag_store import access, answers

router = APIRouter(prefix="/projects/{project_id}/answers", tags=["results"])


class ProjectQuestion(EffectQuestion):
    outcome: str = Field("", description="Default: every variable after the exposure.")


class Reply(BaseModel):
    roles: list[Role] = Field(description="Where each other variable stands to the exposure.")
    answers: list[EffectAnswer]


@router.post("")
def ask_in_project(
    project_id: str, question: ProjectQuestion, services: AppServices, caller: Caller
) -> Reply:
    """The latest graph, if there is one, only suggests where unplaced variables belong.

    An answer about one outcome is kept, unless it waits for variables to be placed.
    """
    with services.database.read() as session:
        project = access.project(session, caller, project_id)
        if project.dataset_id is None:
            raise NedagError("no_data", "This project has no table yet. Add one under Data.")
        upload = access.dataset(session, caller, project.dataset_id)
        basis = answers.present_basis(session, project)
    runs = (run for run in services.queue.of_project(project_id) if run.status == "succeeded")
    result = next((services.queue.result(run.id) for run in runs), None)
    inputs = Knowledge.model_validate(project.knowledge), question, result
    reply = services.tables.on_dataset(upload, Reading.parse(upload.reading), _reply, *inputs)
    if question.outcome and not (answer := reply.answers[0]).unplaced:
        answer.basis = basis
        with services.database.write() as session:
            answers.keep(access.project(session, caller, project_id, lock=True), answer)
    return reply


@router.get("")
def list_answers(project_id: str, services: AppServices, caller: Caller) -> list[EffectAnswer]:
    """Those kept with the project or its runs, newest first."""
    with services.database.read() as session:
        return answers.listed(session, access.project(session, caller, project_id))


@router.delete("/{effect_id}", status_code=204)
def delete_answer(project_id: str, effect_id: str, services: AppServices, caller: Caller) -> None:
    with services.database.write() as session:
        project = access.project(session, caller, project_id, lock=True)
        answers.forget(project, effect_id)
        of_runs = answers.of_runs(session, project)
    for run_id, kept in of_runs.items():
        if any(answer.id == effect_id for answer in kept):
            services.queue.change_result(run_id, lambda result: result.without_effect(effect_id))


def _reply(
    dataset: Dataset, knowledge: Knowledge, asked: ProjectQuestion, result: Result | None
) -> Reply:
    from nedag.ask import answer_effect, answer_effects  # only the pool loads the estimator
    from nedag.effects.roles import roles_of

    known = ensure_consistent(knowledge, dataset.drawn, dataset.left_out)
    roles = roles_of(dataset, known, asked.exposure, None, asked.before, asked.after, result)
    keys = asked.model_dump(exclude_defaults=True)
    if not asked.outcome:
        any_later = any(role.place == "after" for role in roles)
        found = answer_effects(dataset, knowledge, keys, result) if any_later else []
        return Reply(roles=roles, answers=found)
    answer = answer_effect(dataset, knowledge, EffectQuestion(**keys), result)
    hints = {role.name: role.suggested for role in roles}
    for role in answer.roles:  # even where they do not change the answer
        if role.place == "unplaced":
            role.suggested = role.suggested or hints.get(role.name)
    return Reply(roles=roles, answers=[answer])
