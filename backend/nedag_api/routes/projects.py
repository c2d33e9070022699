"""Projects, and sharing them."""

from typing import Any

from fastapi import APIRouter
from pydantic import Field

from nedag.errors import NedagError
from nedag.examples import list_examples, load_example
from nedag_api.services import AppServices, Body, Caller
from nedag_store import access, projects, users
from nedag_store.labels import Label
from nedag_store.models import Project, Share
from nedag_store.projects import Point, ProjectBrief, ProjectView

router = APIRouter(prefix="/projects", tags=["projects"])


class NewProject(Body):
    name: Label | None = None
    example: str | None = None


class ProjectChanges(Body):
    """`positions` and `view` change key by key, and null removes a key."""

    name: Label | None = None
    positions: dict[str, Point | None] = Field({})
    view: dict[str, Any] = Field({})


class Guest(Body):
    user: Label


@router.get("")
def list_projects(services: AppServices, caller: Caller) -> list[ProjectBrief]:
    """The caller's own projects and those shared with them, last changed first."""
    with services.database.read() as session:
        return projects.visible_to(session, caller)


@router.post("", status_code=201)
def create_project(wanted: NewProject, services: AppServices, caller: Caller) -> ProjectView:
    """An example comes with its data and some suggested knowledge."""
    loaded = None
    if wanted.example is not None:
        loaded = load_example(wanted.example, services.config.data_dir / "examples")
    titles: dict[str | None, str] = {example.id: example.title for example in list_examples()}
    name = wanted.name or titles.get(wanted.example, "Untitled project")
    project = Project(owner_id=caller, name=name)
    with services.database.write() as session:
        session.add(project)
        session.flush()
        if loaded is not None:
            file_name, content, knowledge = loaded
            projects.add_dataset(session, project, file_name, content, {})
            projects.set_knowledge(project, knowledge)
        return projects.describe(session, project, caller)


@router.get("/{project_id}")
def get_project(project_id: str, services: AppServices, caller: Caller) -> ProjectView:
    with services.database.read() as session:
        return projects.describe(session, access.project(session, caller, project_id), caller)


@router.patch("/{project_id}")
def change_project(
    project_id: str, changes: ProjectChanges, services: AppServices, caller: Caller
) -> ProjectView:
    with services.database.write() as session:
        project = access.project(session, caller, project_id, lock=True)
        project.name = changes.name or project.name
        project.positions = projects.merged(project.positions, changes.positions)
        project.view = projects.merged(project.view, changes.view)
        projects.touch(project)
        return projects.describe(session, project, caller)


@router.delete("/{project_id}", status_code=204)
def delete_project(project_id: str, services: AppServices, caller: Caller) -> None:
    """Its data files and runs go with it, and a run under way stops."""
    with services.database.deleting() as session:
        project = access.project(session, caller, project_id, lock=True)
        access.ensure_owner(project, caller, "delete it")
        session.delete(project)


@router.post("/{project_id}/shares")
def share_project(
    project_id: str, guest: Guest, services: AppServices, caller: Caller
) -> ProjectView:
    """A guest can do all that the owner can, except share and delete the project or its data."""
    with services.database.write() as session:
        project = access.project(session, caller, project_id, lock=True)
        if caller is None:
            raise NedagError("no_accounts", "This server has no accounts to share with.")
        access.ensure_owner(project, caller, "share it")
        user = users.named(session, guest.user)
        if user.id != caller:
            session.merge(Share(project_id=project.id, user_id=user.id))
        return projects.describe(session, project, caller)


@router.delete("/{project_id}/shares/{user_name}", status_code=204)
def unshare_project(project_id: str, user_name: str, services: AppServices, caller: Caller) -> None:
    """The owner can remove any guest, and a guest can leave."""
    with services.database.write() as session:
        project = access.project(session, caller, project_id, lock=True)
        user = users.find(session, user_name)
        if user is None or user.id != caller:
            access.ensure_owner(project, caller, "remove other guests")
        share = session.get(Share, (project.id, user.id)) if user else None
        if share is None:
            raise NedagError("not_found", "The project is not shared with that user.")
        session.delete(share)
        projects.hand_over_jobs(session, project, share.user_id)
