"""Data files, and how to read them."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from nedag.dataset import Variable
from nedag.errors import NedagError
from nedag.tables import Reading, TableSummary
from nedag.tables.choices import all_aside
from nedag.tables.targets import read_experiments
from nedag_api.downloads import A_FILE, download_headers
from nedag_api.errors import Problem
from nedag_api.guard.bodies import parse_json, too_large
from nedag_api.services import AppServices, Caller, Services, VisibleDataset
from nedag_api.tables import Outline, Source
from nedag_store import access, datasets, projects
from nedag_store.config import MB
from nedag_store.labels import file_label
from nedag_store.models import Upload
from nedag_store.projects import DatasetBrief

router = APIRouter(prefix="/datasets", tags=["data"])


class _Stored(DatasetBrief):
    project_id: str | None
    reading: dict[str, Any] = Field(description="The overrides that are saved.")


class ReadableDataset(TableSummary, _Stored):
    problem: None = None


class UnreadableDataset(_Stored):
    problem: Problem
    rows: Literal[0] = 0
    variables: Literal[0] = 0
    columns: tuple[()] = ()
    notices: tuple[()] = ()


DatasetView = ReadableDataset | UnreadableDataset


IfCurrent = Annotated[bool, Query(description="Refuse if its project now has another table.")]


class Targets(BaseModel):
    targets: dict[str, list[str]]
    activity: dict[str, dict[str, str]] = {}


@router.post("", status_code=201)
def upload_dataset(
    services: AppServices,
    caller: Caller,
    file: UploadFile,
    project_id: Annotated[str | None, Form(description="Makes it this project's data.")] = None,
    reading: Annotated[str | None, Form(description="Overrides, as JSON.")] = None,
    keep_unreadable: Annotated[bool, Form(description="Overrides can then rescue it.")] = False,
    keep_reading: Annotated[
        bool, Form(description="Take what applies of the overrides of the project's last table.")
    ] = False,
) -> DatasetView:
    """Store a table unchanged, and say how it reads."""
    old = None
    if project_id is not None:
        with services.database.read() as session:
            old_id = access.project(session, caller, project_id).dataset_id
            old = _last_read(session, old_id) if old_id and keep_reading else None
    if (file.size or 0) > services.config.max_upload_mb * MB:
        raise too_large("file", services.config.max_upload_mb)
    overrides = Reading.parse(None if reading is None else parse_json(reading))
    name, content = file_label(file.filename), file.file.read()
    source = Source.of(name, content)
    if old is not None and reading is None:
        overrides = _waiting(old)
        with suppress(NedagError):
            overrides = services.tables.carried_over(old, source, Reading.parse(old.reading))
    outcome = _attempt(lambda: services.tables.outline(source, overrides))
    if isinstance(outcome, NedagError) and not keep_unreadable:
        raise outcome

    with services.database.write() as session:
        if project_id is None:
            upload = datasets.add(
                session, name, content, reading=overrides.to_dict(), owner_id=caller
            )
        else:
            project = access.project(session, caller, project_id, lock=True)
            upload = projects.add_dataset(session, project, name, content, overrides.to_dict())
    return _view(upload, outcome)


@router.get("/{dataset_id}")
def get_dataset(upload: VisibleDataset, services: AppServices) -> DatasetView:
    return _view(upload, _attempt(lambda: services.tables.saved(upload)))


@router.delete("/{dataset_id}", status_code=204)
def delete_dataset(dataset_id: str, services: AppServices, caller: Caller) -> None:
    """Its runs go with it."""
    with services.database.deleting() as session:
        upload = access.dataset(session, caller, dataset_id)
        if upload.project_id is not None:
            project = access.project(session, caller, upload.project_id, lock=True)
            access.ensure_owner(project, caller, "delete its data")
            if project.dataset_id == upload.id:
                project.dataset_id = None
        session.delete(upload)


@router.get("/{dataset_id}/file", **A_FILE)
def download_dataset(upload: VisibleDataset, services: AppServices) -> Response:
    """The file as it was uploaded."""
    content = services.tables.source(upload).fetch()
    headers = download_headers(upload.name)
    return Response(content, headers=headers, media_type="application/octet-stream")


@router.get("/{dataset_id}/variables")
def list_variables(upload: VisibleDataset, services: AppServices) -> list[Variable]:
    """The columns that a run would use. There are none while the file cannot be read."""
    outcome = _attempt(lambda: services.tables.saved(upload))
    return [] if isinstance(outcome, NedagError) else list(outcome.variables)


@router.get("/{dataset_id}/others")
def list_other_datasets(upload: VisibleDataset, services: AppServices) -> list[DatasetBrief]:
    """The other files that its project has had, newest first."""
    with services.database.read() as session:
        return projects.other_datasets(session, upload)


@router.post("/{dataset_id}/restore", status_code=204)
def restore_dataset(dataset_id: str, services: AppServices, caller: Caller) -> None:
    """Make a file that was replaced its project's data again, with the reading that it had."""
    with services.database.write() as session:
        upload = access.dataset(session, caller, dataset_id)
        if upload.project_id is None:
            raise NedagError("no_project", "This file belongs to no project. Upload it to one.")
        project = access.project(session, caller, upload.project_id, lock=True)
        project.dataset_id = upload.id
        projects.touch(project)


@router.put("/{dataset_id}/reading")
def replace_reading(
    dataset_id: str,
    reading: Reading,
    services: AppServices,
    caller: Caller,
    if_current: IfCurrent = False,
) -> DatasetView:
    """A reading under which a readable file cannot be read is refused."""
    return _change_reading(
        services, caller, dataset_id, lambda _: reading, reading.layout(), if_current
    )


@router.patch("/{dataset_id}/reading")
def patch_reading(
    dataset_id: str,
    patch: dict[str, Any],
    services: AppServices,
    caller: Caller,
    if_current: IfCurrent = False,
) -> DatasetView:
    """Apply a JSON merge patch, such as a notice's fix."""
    return _change_reading(
        services, caller, dataset_id, lambda old: old.patched(patch), patch, if_current
    )


@router.post("/{dataset_id}/targets", response_model_exclude_defaults=True)
def import_targets(_upload: VisibleDataset, file: UploadFile) -> Targets:
    """Read which variables each condition set, to put in the reading. Nothing is saved."""
    return Targets(**read_experiments(file.file.read()))


def _waiting(upload: Upload) -> Reading:
    """What a file that cannot be read keeps of the choices of the one that it replaces."""
    return Reading(set_aside=all_aside(Reading.parse(upload.reading)))


def _last_read(session: Session, dataset_id: str) -> Upload:
    """The project's file, or the one whose choices it only keeps waiting."""
    upload = session.get_one(Upload, dataset_id)
    reading = Reading.parse(upload.reading)
    others = (session.get_one(Upload, o.id) for o in projects.other_datasets(session, upload))
    same = (o for o in others if o.reading != upload.reading and _waiting(o) == reading)
    return next(same, upload) if reading.set_aside else upload


def _change_reading(
    services: Services,
    caller: str | None,
    dataset_id: str,
    change: Callable[[Reading], Reading],
    given: Collection[str],
    if_current: bool,
) -> DatasetView:
    """The table is read outside the transaction, so start again if another change came first."""
    while True:
        with services.database.read() as session:
            before = access.dataset(session, caller, dataset_id)
        reading, outcome = _try_reading(services, before, change, given)
        with services.database.write() as session:
            upload = access.dataset(session, caller, dataset_id, lock=True)
            if if_current:
                projects.ensure_current(session, upload)
            if upload.reading == before.reading:
                upload.reading = reading.to_dict()
                return _view(upload, outcome)


def _try_reading(
    services: Services, upload: Upload, change: Callable[[Reading], Reading], given: Collection[str]
) -> tuple[Reading, Outline | NedagError]:
    old = Reading.parse(upload.reading)
    new, source = change(old), services.tables.source(upload)
    # Another sheet has other columns, and the overrides of the old ones must not block it.
    if (new.layout(), new.pivot) != (old.layout(), old.pivot):
        fixed = given if new.sheet != old.sheet else new.layout()
        fixed = [*fixed, "pivot"] if new.pivot != old.pivot else fixed
        with suppress(NedagError):
            new = services.tables.carried_over(upload, source, new, fixed)
    outcome = _attempt(lambda: services.tables.outline(source, new))
    if isinstance(outcome, Outline):
        return outcome.reading, outcome
    if isinstance(_attempt(lambda: services.tables.saved(upload)), Outline):
        raise outcome
    return new, outcome


def _attempt(read: Callable[[], Outline]) -> Outline | NedagError:
    try:
        return read()
    except NedagError as error:
        return error


def _view(upload: Upload, outcome: Outline | NedagError) -> DatasetView:
    stored = dict(_Stored.model_validate(upload, from_attributes=True))
    if isinstance(outcome, NedagError):
        return UnreadableDataset(**stored, problem=Problem.of(outcome))
    return ReadableDataset(**stored, **dict(outcome.summary))
