"""The answers that a project and its runs keep, each marked if it is outdated."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from nedag.basis import basis_of, changes, marked
from nedag.effect_answer import Basis, EffectAnswer
from nedag.knowledge import Knowledge
from nedag.knowledge.diagram import DiagramTest
from nedag.notices import Notice
from nedag_store.models import Project, Upload
from nedag_store.run_models import Run

_MOST_KEPT = 200


def present_basis(session: Session, project: Project) -> Basis:
    """That of an answer made now."""
    upload = session.get(Upload, project.dataset_id) if project.dataset_id else None
    checksum, reading = (upload.checksum, upload.reading) if upload else ("", {})
    return basis_of(checksum, reading, Knowledge.model_validate(project.knowledge))


def keep(project: Project, answer: EffectAnswer) -> None:
    """In place of any earlier answer about the same comparison."""
    others = [own for own in _own(project) if _subject(own) != _subject(answer)]
    project.answers = [own.model_dump(mode="json") for own in [answer, *others][:_MOST_KEPT]]


def forget(project: Project, answer_id: str) -> None:
    project.answers = [own for own in project.answers if own["id"] != answer_id]


def of_runs(session: Session, project: Project) -> dict[str, list[EffectAnswer]]:
    """Those kept with each run that has any, by its id. The newest run comes first."""
    now, effects = present_basis(session, project), Run.result["graph"]["effects"]
    query = select(Run.id, Upload.checksum, Run.reading, Run.knowledge, effects).join(Upload)
    rows = session.execute(query.where(Upload.project_id == project.id).order_by(Run.number.desc()))
    return {
        run_id: [
            marked(EffectAnswer.model_validate(own), _basis(checksum, reading, knowledge), now)
            for own in stored
        ]
        for run_id, checksum, reading, knowledge, stored in rows
        if stored
    }


def listed(session: Session, project: Project, run_id: str | None = None) -> list[EffectAnswer]:
    """Newest first: the project's own, then what its runs, or one of them, have on other things."""
    now = present_basis(session, project)
    found = {own.id: marked(own, own.basis or now, now) for own in _own(project)}
    settled = set(map(_subject, found.values()))
    for run, answers in of_runs(session, project).items():
        for answer in reversed(answers):
            if run_id in (None, run) and _subject(answer) not in settled:
                found.setdefault(answer.id, answer)
    return list(found.values())


def keep_test(project: Project, test: DiagramTest, basis: Basis) -> None:
    """The latest test of a diagram, with what it was made from."""
    project.diagram_test = {"basis": basis.model_dump(), "test": test.model_dump(mode="json")}


def diagram_test(session: Session, project: Project, run_id: str) -> DiagramTest | None:
    """The test that is kept, if it was of this run's own table and knowledge."""
    query = select(Upload.checksum, Run.reading, Run.knowledge).select_from(Run).join(Upload)
    basis, kept = (
        _basis(*session.execute(query.where(Run.id == run_id)).one()),
        project.diagram_test,
    )
    return DiagramTest(**kept["test"]) if kept and kept["basis"] == basis.model_dump() else None


def for_report(session: Session, project: Project, run_id: str) -> list[EffectAnswer]:
    """Oldest first. One that is newer than the run's data or knowledge says so."""
    query = select(Upload.checksum, Run.reading, Run.knowledge).select_from(Run).join(Upload)
    then = _basis(*session.execute(query.where(Run.id == run_id)).one())
    found = listed(session, project, run_id)[::-1]
    if changed := changes(then, present_basis(session, project)):
        message = (
            f"This was asked of other {' and '.join(changed)} than the graph was learned from."
        )
        newer = Notice(code="newer_than_graph", message=message, level="warning", public=True)
        for answer in found:
            answer.notices += [] if answer.outdated else [newer]
    return found


def _own(project: Project) -> list[EffectAnswer]:
    return [EffectAnswer.model_validate(own) for own in project.answers]


def _basis(checksum: str, reading: dict[str, Any], knowledge: dict[str, Any]) -> Basis:
    return basis_of(checksum, reading, Knowledge.model_validate(knowledge))


def _subject(answer: EffectAnswer) -> tuple[object, ...]:
    return answer.exposure, answer.outcome, answer.from_, answer.to, answer.level, answer.by
