"""Secrets that stand for a user: a browser's session, which expires, and a script's token."""

import hashlib
import secrets
import time
from typing import Literal

from sqlalchemy import bindparam, delete, or_, select
from sqlalchemy.orm import Session

from nedag.errors import NedagError
from nedag_store.models import Credential, User

Kind = Literal["session", "token"]

SESSION_SECONDS = 14 * 24 * 3600
MOST_TOKENS = 100

# Every request asks this, so it is built once.
_HOLDER = (
    select(User)
    .join(Credential)
    .where(Credential.digest == bindparam("digest"), Credential.kind == bindparam("kind"))
    .where(or_(Credential.expires_at.is_(None), Credential.expires_at > bindparam("now")))
)


def issue(session: Session, user_id: str, kind: Kind, name: str = "") -> tuple[Credential, str]:
    """Return the new row and its secret, which cannot be had again."""
    now = time.time()
    session.execute(delete(Credential).where(Credential.expires_at < now))
    if kind == "token" and len(tokens_of(session, user_id)) >= MOST_TOKENS:
        raise NedagError(
            "too_many_tokens", f"A user may have {MOST_TOKENS} tokens. Delete one first."
        )
    secret = f"nedag_{secrets.token_urlsafe(32)}"
    credential = Credential(
        user_id=user_id,
        kind=kind,
        name=name,
        digest=_digest(secret),
        expires_at=now + SESSION_SECONDS if kind == "session" else None,
    )
    session.add(credential)
    session.flush()
    return credential, secret


def holder(session: Session, kind: Kind, secret: str) -> User | None:
    return session.scalar(_HOLDER, {"digest": _digest(secret), "kind": kind, "now": time.time()})


def end_session(session: Session, secret: str) -> None:
    session.execute(delete(Credential).filter_by(kind="session", digest=_digest(secret)))


def tokens_of(session: Session, user_id: str) -> list[Credential]:
    query = select(Credential).filter_by(user_id=user_id, kind="token")
    return list(session.scalars(query.order_by(Credential.created_at)))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
