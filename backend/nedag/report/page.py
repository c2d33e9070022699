"""Fill the report's template. Everything in it is escaped, but for our own SVG."""

from base64 import b64encode
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from nedag import look
from nedag.figures import Positions
from nedag.figures.graph import graph_scene
from nedag.figures.plots import curve_scene, residual_scene
from nedag.figures.render import to_svg
from nedag.fitted.answers import Curve
from nedag.look import effects
from nedag.look.roles import role_diagram
from nedag.report.prose import caveats, methods
from nedag.report.repeat import recipe
from nedag.result import Result

if TYPE_CHECKING:
    from nedag.fitted import FittedModel

_MOST_CURVES = 300


def write_report(
    result: Result, model: "FittedModel | None" = None, positions: Positions | None = None
) -> str:
    """Without the fitted `model`, the report has no curves and no residual plots."""
    edges = sorted(result.edges, key=lambda edge: -edge.strength)
    curves, residuals = [], []
    titles = look.Titles({node.id: node.title for node in result.nodes})
    if model is not None:
        for edge in edges[:_MOST_CURVES]:
            curve = model.curve(edge.source, edge.target)
            curves.append((curve, curve_scene(curve, look.COLOURS[edge.shape], titles)))
        targets = {edge.target for edge in edges}
        checked = [node for node in result.nodes if node.id in targets or node.warnings]
        residuals = [(node, residual_scene(model.residuals(node.id), titles)) for node in checked]

    environment = Environment(
        loader=PackageLoader("nedag.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "svg": lambda scene: Markup(to_svg(scene)),
        "plotted": lambda curve: curve_scene(
            Curve(**curve), look.COLOURS["falling"], look.Titles()
        ),
        "number": look.number,
        "titled": titles.__getitem__,
        "counted": look.counted,
        "base64": lambda text: b64encode(text.encode()).decode(),
    }
    return environment.get_template("report.html").render(
        record=result.graph,
        nodes=result.nodes,
        edges=edges,
        figure=graph_scene(result, positions),
        curves=curves,
        residuals=residuals,
        answers=[answer.model_dump(mode="json") for answer in result.graph.effects],
        effects=effects,
        role_diagram=role_diagram,
        titles=titles,
        caveats=list(caveats(result)),
        methods=methods(result),
        recipe=recipe(result.graph),
        look=look,
    )
