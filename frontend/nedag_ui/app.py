"""Builds the Dash app."""

from pathlib import Path

import dash_mantine_components as dmc
from dash import Dash, Input, dcc, html

from nedag_ui import ask, data, groups, ids, results, running, shell, static, theme
from nedag_ui.client import Api, ApiError
from nedag_ui.components import toast

_INDEX = """<!DOCTYPE html>
<html lang="en">
  <head>
    {%metas%}
    <title>{%title%}</title>
    <link rel="icon" href="/assets/logo.svg">
    {%css%}
  </head>
  <body>
    {%app_entry%}
    {%config%}
    {%scripts%}
    <script id="_dash-renderer" type="module">
      import "/assets/main.mjs";
      new DashRenderer();
    </script>
  </body>
</html>"""


def create_app(api_url: str) -> Dash:
    """The page of the NEDAG server at `api_url`. Its WSGI application is `.server`."""
    app = Dash(
        __name__,
        assets_folder=str(Path(__file__).parent / "assets"),
        assets_ignore=r"\.mjs$",  # main.mjs imports the modules
        index_string=_INDEX,
        title="NEDAG",
        update_title="",
        suppress_callback_exceptions=True,
        add_log_handler=False,
        on_error=_show_error,
    )
    Api(api_url).install(app.server)
    static.register(app.server)
    app.layout = dmc.MantineProvider(
        [
            dcc.Location(ids.LOCATION, refresh=False),
            dcc.Store(ids.ROUTE),
            dcc.Store(ids.TOAST),
            html.Div(id=ids.PAGE),
        ],
        theme=theme.MANTINE,
        forceColorScheme="light",
    )
    app.clientside_callback(
        """function ({message, level, project, change}) {
            if (change) nedag.announceChange(project, change);
            else nedag.toast(message, level);
        }""",
        Input(ids.TOAST, "data"),
        prevent_initial_call=True,
    )
    for part in (shell, data, running, results, ask, groups):
        part.register(app)
    return app


def _show_error(error: Exception) -> None:
    if not isinstance(error, ApiError):
        raise error
    toast(error.message)
