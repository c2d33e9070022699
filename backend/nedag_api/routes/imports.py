"""Read another tool's file: as knowledge, or as a graph to compare a run with."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import TypeAdapter, ValidationError

from nedag.compare import compare_graphs
from nedag.errors import invalid
from nedag.formats import import_knowledge, read_aliases
from nedag.formats.gathering import PlainKind
from nedag.formats.reference import ComparisonView, compare_with_graph_file
from nedag.formats.settling import Imported
from nedag.knowledge.check import nameable
from nedag.knowledge.model import Pair
from nedag.notices import Notice, listed
from nedag.result import Result
from nedag_api.services import AppServices, Caller, VisibleDataset, VisibleRun
from nedag_store import access
from nedag_store.labels import file_label

router = APIRouter()


@router.post("/datasets/{dataset_id}/knowledge/import", tags=["knowledge"])
def read_knowledge(
    upload: VisibleDataset,
    services: AppServices,
    file: UploadFile,
    edges_as: Annotated[PlainKind | None, Form(description="none forbids both ways.")] = None,
    keep_unmatched: Annotated[bool, Form(description="Keep what it says of other names.")] = False,
    aliases: Annotated[str, Form(description="JSON: [[name in the file, variable], …]")] = "[]",
    alias_file: UploadFile | None = None,
    via: Annotated[int, Form(description="How many unmeasured names a chain may pass.")] = 0,
    cause_column: Annotated[str | None, Form(description="The heading of the causes.")] = None,
    latent: Annotated[str, Form(description="JSON: the file's names of unmeasured things.")] = "[]",
) -> Imported:
    """Read another tool's graph or knowledge against this table's names. Nothing is saved."""
    outline = services.tables.saved(upload)
    names = nameable(outline.variables, outline.left_out)
    try:
        pairs = TypeAdapter(list[Pair]).validate_json(aliases)
        unmeasured = TypeAdapter(list[str]).validate_json(latent)
    except ValidationError as error:
        raise invalid("aliases", error) from None
    pairs += services.pool.run(read_aliases, alias_file.file.read(), names) if alias_file else []
    content, name = file.file.read(), file_label(file.filename)
    read = partial(
        import_knowledge,
        content,
        name,
        edges_as=edges_as,
        aliases=pairs,
        via=via,
        cause_column=cause_column,
        latent=unmeasured,
    )
    imported = services.pool.run(read, names, task="import")
    if keep_unmatched and imported.unmatched:
        more = [*names, *(each.name for each in imported.unmatched)]
        whole = services.pool.run(read, more, task="import")
        return imported.model_copy(update={"knowledge": whole.knowledge})
    return imported


@router.get("/runs/{run_id}/compare", tags=["results"])
def compare_with_run(
    run_id: VisibleRun, other: str, services: AppServices, caller: Caller
) -> ComparisonView:
    """`other` is the id of the run to take as the reference."""
    with services.database.read() as session:
        access.dataset_of_run(session, caller, other)
    ours, reference = services.queue.result(run_id), services.queue.result(other)
    edges = ([(edge.source, edge.target) for edge in run.edges] for run in (ours, reference))
    comparison = compare_graphs(*edges)
    return ComparisonView(**dict(comparison), notices=_other_variables(ours, reference))


@router.post("/runs/{run_id}/compare", tags=["results"])
def compare_with_file(
    run_id: VisibleRun, file: UploadFile, services: AppServices
) -> ComparisonView:
    """The reference is a graph in any format that knowledge is imported from."""
    result, name = services.queue.result(run_id), file_label(file.filename)
    return services.pool.run(compare_with_graph_file, result, file.file.read(), name)


def _other_variables(ours: Result, reference: Result) -> list[Notice]:
    names = sorted({node.id for node in ours.nodes} ^ {node.id for node in reference.nodes})
    message = (
        f"Only one of the two runs used {listed(names)}. Edges there count as added or lost, "
        "although the other run could not have found them."
    )
    return [Notice(code="other_variables", message=message, columns=names)] if names else []
