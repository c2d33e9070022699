"""Move a project to another installation."""

import tempfile
from collections.abc import Iterator
from typing import IO

from fastapi import APIRouter, UploadFile
from fastapi.responses import StreamingResponse

from nedag_api.downloads import A_FILE, download_headers
from nedag_api.services import AppServices, Caller
from nedag_store import access, projects
from nedag_store.archive import read_archive, write_archive
from nedag_store.config import MB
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
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    try:
        with services.database.read() as session:
            project = access.project(session, caller, project_id)
            notices = write_archive(file, session, project)
    except BaseException:
        file.close()
        raise
    headers = download_headers(f"{project.name}.nedag.zip", notices)
    headers["Content-Length"] = str(file.tell())
    return StreamingResponse(_from_the_start(file), headers=headers, media_type="application/zip")


def _from_the_start(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(MB):
            yield chunk
