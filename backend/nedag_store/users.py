"""Accounts and their passwords."""

import hashlib
import re
import secrets
import threading
import time
import unicodedata
from collections.abc import Callable
from functools import cached_property

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from nedag.errors import NedagError
from nedag_store.database import Database
from nedag_store.models import Credential, LoginAttempt, Project, Share, Upload, User

SHORTEST_PASSWORD = 8
ATTEMPT_WINDOW = 600
ATTEMPTS_PER_NAME = 10
ATTEMPTS_PER_ADDRESS = 50

_NAME = re.compile(r"\w[\w.@+-]{0,63}")


def find(session: Session, name: str) -> User | None:
    name = _canonical(name)
    return session.scalar(select(User).filter_by(name=name)) if _NAME.fullmatch(name) else None


def named(session: Session, name: str) -> User:
    user = find(session, name)
    if user is None:
        raise NedagError("unknown_user", f'There is no user called "{name}". Check the spelling.')
    return user


def names(session: Session) -> list[str]:
    return list(session.scalars(select(User.name).order_by(User.name)))


def owns_work(session: Session, user: User) -> bool:
    owned = (select(table.id).filter_by(owner_id=user.id) for table in (Project, Upload))
    return any(session.scalar(query.limit(1)) for query in owned)


def hand_over(session: Session, owner_id: str | None, heir: User) -> int:
    """Give one owner's work to `heir`, and count the projects."""
    owned = select(Project.id).filter_by(owner_id=owner_id)
    count = len(session.scalars(owned).all())
    session.execute(delete(Share).where(Share.user_id == heir.id, Share.project_id.in_(owned)))
    session.execute(update(Project).filter_by(owner_id=owner_id).values(owner_id=heir.id))
    session.execute(
        update(Upload).filter_by(owner_id=owner_id, project_id=None).values(owner_id=heir.id)
    )
    return count


class Accounts:
    """Whatever needs a password. Hashing is slow by design, so it stays outside transactions."""

    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self._database = database
        self._clock = clock
        self._hasher = PasswordHasher()
        # Each hash takes 64 MB.
        self._hashing = threading.BoundedSemaphore(2)

    def add(self, name: str, password: str) -> User:
        name = _canonical(name)
        if not _NAME.fullmatch(name):
            raise NedagError(
                "invalid_user",
                "A user name has 1 to 64 letters, digits or any of . _ @ + - and no spaces.",
            )
        user = User(name=name, password_hash=self._hash(password))
        with self._database.write() as session:
            if find(session, name):
                raise NedagError("user_exists", f'There is already a user called "{name}".')
            session.add(user)
        return user

    def set_password(self, name: str, password: str) -> None:
        """This also ends the user's browser sessions, and lifts a limit on their logins."""
        password_hash = self._hash(password)
        with self._database.write() as session:
            user = named(session, name)
            user.password_hash = password_hash
            session.execute(delete(Credential).filter_by(user_id=user.id, kind="session"))
            session.execute(delete(LoginAttempt).filter_by(name=_digest(user.name)))

    def verify(self, name: str, password: str, address: str) -> User:
        """An unknown name takes as long, and gets the same answer, as a wrong password."""
        name_digest = _digest(_canonical(name))
        self._count_attempt(name_digest, _digest(address))
        with self._database.read() as session:
            user = find(session, name)
        matches = self._matches(user.password_hash if user else self._decoy, password)
        if user is None or not matches:
            raise NedagError("wrong_login", "The user name or the password is wrong.")
        with self._database.write() as session:
            session.execute(delete(LoginAttempt).filter_by(name=name_digest))
        return user

    def _count_attempt(self, name: str, address: str) -> None:
        """An attempt counts before it is judged, so that simultaneous ones count too."""
        now = self._clock()
        with self._database.write() as session:
            if not self._database.is_sqlite:
                session.connection().exec_driver_sql("LOCK login_attempts IN EXCLUSIVE MODE")
            session.execute(delete(LoginAttempt).where(LoginAttempt.at <= now - ATTEMPT_WINDOW))
            for same, most in (
                (LoginAttempt.name == name, ATTEMPTS_PER_NAME),
                (LoginAttempt.address == address, ATTEMPTS_PER_ADDRESS),
            ):
                recent = select(func.count(), func.min(LoginAttempt.at)).where(same)
                count, first = session.execute(recent).one()
                if count >= most:
                    wait = int(first + ATTEMPT_WINDOW - now) + 1
                    raise NedagError(
                        "too_many_logins",
                        f"There were too many failed logins. Try again in {-(-wait // 60)} min.",
                        {"retry_after": wait},
                    )
            session.add(LoginAttempt(name=name, address=address, at=now))

    def _hash(self, password: str) -> str:
        if len(password) < SHORTEST_PASSWORD:
            raise NedagError(
                "weak_password", f"Choose a password of at least {SHORTEST_PASSWORD} characters."
            )
        with self._hashing:
            return self._hasher.hash(unicodedata.normalize("NFKC", password))

    def _matches(self, password_hash: str, password: str) -> bool:
        try:
            with self._hashing:
                return self._hasher.verify(password_hash, unicodedata.normalize("NFKC", password))
        except VerificationError:
            return False

    @cached_property
    def _decoy(self) -> str:
        return self._hash(secrets.token_hex())


def _canonical(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().lower()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
