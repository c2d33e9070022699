"""Logging in, passwords and API tokens."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field

from nedag import __version__
from nedag.errors import NedagError
from nedag_api.guard.login import COOKIE, USER_KEY
from nedag_api.services import AppServices, Body, Caller, Services
from nedag_store import credentials
from nedag_store.labels import Label
from nedag_store.models import User

router = APIRouter(tags=["accounts"])

Password = Annotated[str, Field(max_length=1024)]


class SessionView(BaseModel):
    accounts: bool = Field(description="Whether this server requires a login.")
    user: str | None
    version: str = __version__
    max_upload_mb: float


class Login(Body):
    name: Annotated[str, Field(max_length=200)]
    password: Password


class NewPassword(Body):
    old: Password
    new: Password


class TokenRequest(Body):
    name: Label


class Token(BaseModel):
    id: str
    name: str
    created_at: datetime


class NewToken(Token):
    token: str = Field(description="Shown only now. Send it as `Authorization: Bearer TOKEN`.")


async def _account(request: Request, services: AppServices, _caller: Caller) -> User:
    _ensure_accounts(services)
    return request.scope[USER_KEY]


Account = Annotated[User, Depends(_account)]


@router.get("/session")
def get_session(request: Request, services: AppServices) -> SessionView:
    return _view(services, request.scope.get(USER_KEY))


@router.post("/session")
def log_in(
    login: Login, request: Request, response: Response, services: AppServices
) -> SessionView:
    """Sets the session cookie."""
    _ensure_accounts(services)
    user = services.accounts.verify(login.name, login.password, _address(request))
    _start_session(services, user, request, response)
    return _view(services, user)


@router.delete("/session", status_code=204)
def log_out(request: Request, response: Response, services: AppServices) -> None:
    with services.database.write() as session:
        credentials.end_session(session, request.cookies.get(COOKIE, ""))
    response.delete_cookie(COOKIE, **_cookie_options(services, request))


@router.put("/session/password", status_code=204)
def change_password(
    change: NewPassword, request: Request, response: Response, services: AppServices, user: Account
) -> None:
    """Logs the user out of every other browser. API tokens stay valid."""
    try:
        services.accounts.verify(user.name, change.old, _address(request))
    except NedagError as error:
        if error.code != "wrong_login":
            raise
        raise NedagError("wrong_password", "The old password is wrong.") from None
    services.accounts.set_password(user.name, change.new)
    _start_session(services, user, request, response)


@router.get("/tokens")
def list_tokens(services: AppServices, user: Account) -> list[Token]:
    with services.database.read() as session:
        tokens = credentials.tokens_of(session, user.id)
    return [Token.model_validate(token, from_attributes=True) for token in tokens]


@router.post("/tokens", status_code=201)
def create_token(wanted: TokenRequest, services: AppServices, user: Account) -> NewToken:
    with services.database.write() as session:
        token, secret = credentials.issue(session, user.id, "token", wanted.name)
    return NewToken(id=token.id, name=token.name, created_at=token.created_at, token=secret)


@router.delete("/tokens/{token_id}", status_code=204)
def delete_token(token_id: str, services: AppServices, user: Account) -> None:
    with services.database.write() as session:
        own = {token.id: token for token in credentials.tokens_of(session, user.id)}
        if token_id not in own:
            raise NedagError("not_found", "There is no such token. It may have been deleted.")
        session.delete(own[token_id])


def _ensure_accounts(services: Services) -> None:
    if not services.config.requires_accounts:
        raise NedagError(
            "no_accounts", "This server listens on this computer only, and needs no login."
        )


def _view(services: Services, user: User | None) -> SessionView:
    return SessionView(
        accounts=services.config.requires_accounts,
        user=user.name if user else None,
        max_upload_mb=services.config.max_upload_mb,
    )


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _start_session(services: Services, user: User, request: Request, response: Response) -> None:
    with services.database.write() as session:
        credentials.end_session(session, request.cookies.get(COOKIE, ""))
        _, secret = credentials.issue(session, user.id, "session")
    options = _cookie_options(services, request)
    response.set_cookie(COOKIE, secret, max_age=credentials.SESSION_SECONDS, **options)


def _cookie_options(services: Services, request: Request) -> dict[str, Any]:
    """Over plain HTTP a browser would drop a `Secure` cookie, and nobody could log in."""
    secure = (services.config.public_url or request.url.scheme).startswith("https")
    return {"httponly": True, "samesite": "lax", "secure": secure}
