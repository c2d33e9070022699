"""A project as one zip file, which another installation can import.

    project.json          the manifest below
    datasets/0            an upload, unchanged
    runs/0/result.json    for a run that succeeded, with
    runs/0/model.npz

Members are read into memory by these names. Nothing is unpacked to disk.
"""

import hashlib
import json
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Annotated, Any, Literal, Self
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from sqlalchemy import select
from sqlalchemy.orm import Session

from nedag import __version__
from nedag.effect_answer import EffectAnswer
from nedag.errors import NedagError, invalid
from nedag.fitted import FittedModel
from nedag.knowledge import Knowledge
from nedag.look import counted
from nedag.result import Result
from nedag.settings import Settings
from nedag.tables import Reading
from nedag_store import datasets, projects
from nedag_store.config import MB, Config
from nedag_store.database import Database
from nedag_store.labels import Label
from nedag_store.models import Project, Upload
from nedag_store.run_models import UNFINISHED, Run
from nedag_store.run_views import RunError

FORMAT_VERSION = 1
_JSON_MB = 64

Time = Annotated[float, Field(ge=0, le=1e10)]
Count = Annotated[int, Field(ge=0, le=10**9)]


class _Entry(BaseModel):
    model_config = ConfigDict(from_attributes=True, allow_inf_nan=False)


class _RunEntry(_Entry):
    number: Count
    status: Literal["succeeded", "failed", "cancelled"]
    created_at: Time
    started_at: Time | None
    finished_at: Time | None
    reading: Reading
    knowledge: Knowledge
    settings: Settings
    error: RunError | None
    edge_count: Count | None
    seconds: float | None


class _DatasetEntry(_Entry):
    name: Label
    checksum: str
    created_at: Time | None = None
    reading: Reading
    runs: list[_RunEntry] = []


class _Manifest(_Entry):
    format_version: Literal[1] = 1
    nedag_version: str = __version__
    name: Label
    knowledge: Knowledge
    positions: dict[str, projects.Point]
    view: dict[str, Any]
    answers: list[EffectAnswer] = []
    datasets: list[_DatasetEntry] = []
    current_dataset: Count | None = None

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        numbers = [run.number for dataset in self.datasets for run in dataset.runs]
        if len(set(numbers)) < len(numbers):
            raise ValueError("Two runs have the same number")
        if self.current_dataset is not None and self.current_dataset >= len(self.datasets):
            raise ValueError("Its current dataset is not among its datasets")
        return self


def write_archive(
    database: Database, session: Session, project: Project
) -> tuple[Iterator[bytes], list[str]]:
    """The file in pieces, made as they are taken, and a sentence for whatever is left out.

    It needs no room on the disk, and holds no transaction open while a slow reader catches up.
    """
    manifest = _Manifest.model_validate(project)
    members: dict[str, Callable[[Session], bytes]] = {}
    unfinished = 0
    uploads = select(Upload).filter_by(project_id=project.id).order_by(Upload.created_at)
    for index, upload in enumerate(session.scalars(uploads).all()):
        entry = _DatasetEntry.model_validate(upload)
        manifest.datasets.append(entry)
        if upload.id == project.dataset_id:
            manifest.current_dataset = index
        members[f"datasets/{index}"] = partial(datasets.content, dataset_id=upload.id)
        for run in session.scalars(select(Run).filter_by(dataset_id=upload.id)).all():
            if run.status in UNFINISHED:
                unfinished += 1
                continue
            entry.runs.append(_RunEntry.model_validate(run))
            if run.status == "succeeded":
                members[f"runs/{run.number}/result.json"] = partial(_result, run.id)
                members[f"runs/{run.number}/model.npz"] = partial(_model, run.id)
    members["project.json"] = lambda _: manifest.model_dump_json(indent=1).encode()
    left_out = f"The archive leaves out {counted(unfinished, 'run')} under way. Export again later."
    return _zipped(database, members), [left_out] if unfinished else []


def _result(run_id: str, session: Session) -> bytes:
    return json.dumps(session.get_one(Run, run_id).result).encode()


def _model(run_id: str, session: Session) -> bytes:
    return session.get_one(Run, run_id).model or b""


class _Pieces(list[bytes]):
    """A file that can only be written to."""

    def write(self, piece: bytes) -> int:
        self.append(bytes(piece))
        return len(piece)

    def flush(self) -> None:
        pass


def _zipped(database: Database, members: dict[str, Callable[[Session], bytes]]) -> Iterator[bytes]:
    pieces: Any = _Pieces()
    with ZipFile(pieces, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, read in members.items():
            with database.read() as session:
                content = read(session)
            archive.writestr(name, content)
            yield from pieces
            pieces.clear()
    yield b"".join(pieces)


def read_archive(
    file: IO[bytes], database: Database, config: Config, owner_id: str | None
) -> Project:
    """Import all of it, or nothing."""
    try:
        with ZipFile(file) as archive:
            _ensure_small(archive, config.max_archive_mb)
            manifest = _manifest(archive)
            # Checking comes first, so that a bad archive never holds the database's lock.
            _check_members(archive, manifest, config)
            with database.write() as session:
                return _store(archive, manifest, session, owner_id)
    except ValidationError as error:
        raise invalid("archive", error) from None
    except (BadZipFile, zlib.error, EOFError, UnicodeError, NotImplementedError):
        raise _damaged("it is not a whole zip file") from None


def _damaged(cause: str) -> NedagError:
    return NedagError(
        "invalid_archive", f"Cannot import the archive: {cause}. Export the project again."
    )


def _ensure_small(archive: ZipFile, limit_mb: float) -> None:
    if sum(member.file_size for member in archive.infolist()) > limit_mb * MB:
        raise NedagError(
            "too_large",
            f"The archive unpacks to more than the limit of {limit_mb:g} MB, which "
            "NEDAG_MAX_ARCHIVE_MB sets.",
        )


def _member(archive: ZipFile, name: str, limit_mb: float = 1000) -> bytes:
    # An archive that a browser unpacked, and its user packed again, has one more folder.
    manifests = [each for each in archive.namelist() if each.rpartition("/")[2] == "project.json"]
    try:
        info = archive.getinfo(
            min(manifests, key=len, default="").removesuffix("project.json") + name
        )
    except KeyError:
        raise _damaged(f"it has no {name}") from None
    encrypted = info.flag_bits & 1
    if encrypted or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or info.header_offset < 0:
        raise _damaged(f"{name} is encrypted, or packed in an unusual way")
    if info.file_size > limit_mb * MB:
        raise NedagError("too_large", f"The archive's {name} is larger than {limit_mb:g} MB.")
    with archive.open(info) as member:
        # With a count given, a member that understates its size cannot fill the memory.
        return member.read(info.file_size + 1)


def _manifest(archive: ZipFile) -> _Manifest:
    class Version(BaseModel):
        format_version: int

    text = _member(archive, "project.json", _JSON_MB)
    if Version.model_validate_json(text).format_version > FORMAT_VERSION:
        raise NedagError(
            "archive_too_new", "A newer NEDAG wrote this archive. Upgrade NEDAG to import it."
        )
    return _Manifest.model_validate_json(text)


def _outcome(archive: ZipFile, run: _RunEntry) -> tuple[Result, bytes]:
    text = _member(archive, f"runs/{run.number}/result.json", _JSON_MB)
    return Result.model_validate_json(text), _member(archive, f"runs/{run.number}/model.npz")


def _check_members(archive: ZipFile, manifest: _Manifest, config: Config) -> None:
    for index, entry in enumerate(manifest.datasets):
        content = _member(archive, f"datasets/{index}", config.max_upload_mb)
        if hashlib.sha256(content).hexdigest() != entry.checksum:
            raise _damaged(f"the data file {entry.name} has been altered")
        for run in entry.runs:
            if run.status == "succeeded":
                result, model = _outcome(archive, run)
                FittedModel.from_bytes(model)
                _check_result(result, run.number)


def _check_result(result: Result, number: int) -> None:
    names = {node.id for node in result.nodes}
    if any({edge.source, edge.target} - names for edge in result.edges):
        raise _damaged(f"run {number} has an edge to an unknown variable")
    try:
        json.dumps(result.model_dump(), allow_nan=False)
    except ValueError:
        raise _damaged(f"run {number} holds a number that is not finite") from None


def _store(
    archive: ZipFile, manifest: _Manifest, session: Session, owner_id: str | None
) -> Project:
    own = {"name", "knowledge", "positions", "view", "answers"}
    kept = manifest.model_dump(mode="json", include=own)
    numbers = [run.number for entry in manifest.datasets for run in entry.runs]
    project = Project(owner_id=owner_id, last_run=max(numbers, default=0), **kept)
    session.add(project)
    session.flush()
    for index, entry in enumerate(manifest.datasets):
        content = _member(archive, f"datasets/{index}")
        upload = datasets.add(
            session, entry.name, content, reading=entry.reading.to_dict(), project_id=project.id
        )
        upload.created_at = entry.created_at or upload.created_at
        if index == manifest.current_dataset:
            project.dataset_id = upload.id
        for ended in entry.runs:
            fields = ended.model_dump(mode="json") | {"reading": ended.reading.to_dict()}
            run = Run(dataset_id=upload.id, owner_id=owner_id, **fields)
            if ended.status == "succeeded":
                result, run.model = _outcome(archive, ended)
                run.result = result.to_dict()
            session.add(run)
            session.flush()
    return project
