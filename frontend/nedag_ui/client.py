"""Calls to the HTTP API, made with the credentials of whoever is using the page."""

from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import flask
import httpx

Json = dict[str, Any]

_FORWARDED = ("Cookie", "Authorization", "Nedag-Ticket")
_KEY = "nedag_api"


class ApiError(Exception):
    """The API's refusal, with a message that is meant for the user."""

    def __init__(
        self, status: int, code: str, message: str, details: dict[str, Any] | None = None
    ) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message
        self.details = details or {}


class Api:
    """Paths are relative to /api/v1. Keyword options are those of httpx."""

    def __init__(self, url: str) -> None:
        self._http = httpx.Client(
            base_url=url.rstrip("/").removesuffix("/api/v1") + "/api/v1",
            timeout=httpx.Timeout(300, connect=10),
            trust_env=False,
            # One client serves every user, so it must never remember a cookie.
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        )

    def install(self, server: flask.Flask) -> None:
        server.extensions[_KEY] = self

    def send(self, method: str, path: str, **options: Any) -> httpx.Response:
        caller = flask.request.headers
        headers = {
            name.encode(): caller[name].encode("latin-1") for name in _FORWARDED if name in caller
        }
        try:
            response = self._http.request(method, path, headers=headers, **options)
        except httpx.InvalidURL as error:
            raise ApiError(404, "not_found", "There is nothing at this address.") from error
        except httpx.HTTPError as error:
            message = "NEDAG's server did not answer. Wait a moment and try again."
            raise ApiError(503, "unreachable", message) from error
        if not response.is_success:
            raise _refusal(response)
        return response

    def get(self, path: str, **options: Any) -> Any:
        return self._json("GET", path, **options)

    def post(self, path: str, **options: Any) -> Any:
        return self._json("POST", path, **options)

    def put(self, path: str, **options: Any) -> Any:
        return self._json("PUT", path, **options)

    def patch(self, path: str, **options: Any) -> Any:
        return self._json("PATCH", path, **options)

    def delete(self, path: str, **options: Any) -> Any:
        return self._json("DELETE", path, **options)

    def _json(self, method: str, path: str, **options: Any) -> Any:
        response = self.send(method, path, **options)
        return response.json() if response.content else None


def api() -> Api:
    """The client of the app that is serving the current request."""
    client: Api = flask.current_app.extensions[_KEY]
    return client


def _refusal(response: httpx.Response) -> ApiError:
    try:
        error = response.json()["error"]
        asked = (details := error.get("details") or {}).get("question")
        message = f"{asked} See the Data step." if asked else error["message"]
        return ApiError(response.status_code, error["code"], message, details)
    except (ValueError, KeyError, TypeError):
        message = f"NEDAG's server answered with error {response.status_code}. Try again."
        return ApiError(response.status_code, "unexpected", message)
