"""What is served outside Dash's callbacks: icons and the sign-in page."""

import mimetypes
from importlib import resources
from zipfile import ZipFile

import flask


def register(server: flask.Flask) -> None:
    # Windows's registry often calls scripts plain text, which a browser refuses as a module.
    for extension, kind in ((".js", "javascript"), (".mjs", "javascript"), (".css", "css")):
        mimetypes.add_type(f"text/{kind}", extension)
    server.add_url_rule("/assets/icons/<name>.svg", view_func=_icon)
    server.add_url_rule("/login", view_func=_login)


def _icon(name: str) -> flask.Response:
    with (resources.files("lucide") / "lucide.zip").open("rb") as file, ZipFile(file) as icons:
        try:
            drawing = icons.read(f"{name}.svg")
        except KeyError:
            flask.abort(404)
    headers = {"Cache-Control": "max-age=86400"}
    return flask.Response(drawing, mimetype="image/svg+xml", headers=headers)


def _login() -> flask.Response:
    """Plain HTML, because Dash's own routes are closed until the user has signed in."""
    page = (resources.files("nedag_ui") / "login.html").read_bytes()
    return flask.Response(page, mimetype="text/html")
