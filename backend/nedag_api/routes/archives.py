"""Move a project to another installation."""

from fastapi import APIRouter, UploadFile
from fastapi.responses import StreamingResponse

from nedag_api.downloads import A_FILE, download_headers
from nedag_api.services import AppServices, Caller
from nedag_store import access, projects
from nedag_store.archive import read_archive, write_archive
from nedag_store.projects import ProjectView

router = APIRouter(prefix="/projects", tags=["projects"])


@router.post("/import", status_code=201)
def import_project(file: UploadFile, services: AppServices, caller: Caller) -> ProjectView:
    """Make a new project, owned by the caller, from an archive."""
    project = read_archive(file.file, services.database, services.config, caller)
    with services.database.read() as session:
        return projects.describe(session, project, caller)


@router.get("/{project_id}/archive", **A_FILE)
def export_project(project_id: str, services: AppServices, caller: Caller) -> StreamingResponse:
    """One zip file with the data, knowledge, positions and every run that has ended."""
    with services.database.read() as session:
        project = access.project(session, caller, project_id)
        pieces, notices = write_archive(services.database, session, project)
    headers = download_headers(f"{project.name}.nedag.zip", notices)
    return StreamingResponse(pieces, headers=headers, media_type="application/zip")
