"""Uploads: stored unchanged, and never altered."""

import hashlib
from typing import Any

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from nedag.errors import NedagError
from nedag_store.models import Upload, UploadPart

PART_BYTES = 4 << 20


def add(
    session: Session,
    name: str,
    content: bytes,
    *,
    reading: dict[str, Any] | None = None,
    owner_id: str | None = None,
    project_id: str | None = None,
) -> Upload:
    if disk := session.info.get("disk"):
        disk.ensure_room(len(content))
    upload = Upload(
        name=name,
        size=len(content),
        checksum=hashlib.sha256(content).hexdigest(),
        reading=reading or {},
        owner_id=None if project_id else owner_id,
        project_id=project_id,
    )
    session.add(upload)
    session.flush()
    for number, start in enumerate(range(0, len(content), PART_BYTES)):
        part = content[start : start + PART_BYTES]
        session.execute(
            insert(UploadPart).values(dataset_id=upload.id, number=number, content=part)
        )
    return upload


def content(session: Session, dataset_id: str) -> bytes:
    upload = session.get(Upload, dataset_id)
    query = select(UploadPart.content).filter_by(dataset_id=dataset_id).order_by(UploadPart.number)
    joined = b"".join(session.scalars(query))
    if upload is None or len(joined) != upload.size:
        raise NedagError("not_found", "The data file has been deleted. Upload it again.")
    return joined
