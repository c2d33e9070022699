"""Turn what a file states into knowledge about the table, and account for the rest."""

from collections.abc import Iterator, Mapping, Sequence

from pydantic import BaseModel, Field

from nedag.formats.chains import chained, confounded, selections
from nedag.formats.draft import Draft, Link, shortened, unreadable
from nedag.formats.gathering import Gathering, PlainKind
from nedag.knowledge import Knowledge
from nedag.knowledge.names import did_you_mean, quoted, suggest
from nedag.notices import Notice, listed

# With more strange names than this, and than the table has variables, a file is a database.
_MOST_ASKED = 20
_MOST_LATENT = 200
_WHOLE_GRAPHS = ("dagitty", "dot", "tetrad-graph", "bnlearn", "graphml", "gml")


class Unmatched(BaseModel):
    """A name on one side only, and the nearest on the other."""

    name: str
    suggestions: list[str]
    likely: str | None = Field(
        None, description="The one that differs only in case or punctuation."
    )


class Imported(BaseModel):
    """`knowledge` holds only real names. Whatever mentions an `unmatched` one is not in it."""

    knowledge: Knowledge
    format: str
    unmatched: list[Unmatched]
    notices: list[Notice]
    unlinked: list[str] = Field([], description="Variables that a graph file has with no edge.")
    unmentioned: list[Unmatched] | None = Field(
        None, description="For a database, in place of `unmatched`: the variables that it lacks."
    )


def settle(
    draft: Draft, format: str, plain: PlainKind | None, assumed: PlainKind, via: int
) -> Imported:
    """Edges of no stated kind are `plain`, or else `assumed`. `via` is as in `import_knowledge`."""
    matcher = draft.matcher
    real = {name: matcher.match(name) for name in draft.mentioned}
    latent = {name for name in draft.latent - {*draft.selected} if not real[name]}
    if len(latent) > _MOST_LATENT:
        raise unreadable(f"It has more than {_MOST_LATENT} latent nodes. Remove some.")
    declared = {*latent, *draft.selected}
    strange = [name for name in real if not real[name] and name not in declared]
    many = len(strange) > max(_MOST_ASKED, len(matcher.variables))
    if database := draft.database or many or via > 0:
        real |= {name: matcher.alike(name) for name in strange}
        strange = [name for name in strange if not real[name]]

    gathering = Gathering(real, plain or assumed, loops=not database)
    kept = sum(map(gathering.add, draft.links))
    longer: list[Link] = []
    if (plain or assumed) in ("required", "initial"):
        if latent:
            longer += chained(draft.links, real, latent, len(latent))
        if via:
            longer += chained(draft.links, real, {*strange}, via)
    longer += confounded(draft.links, real, latent) if latent else []
    for link in longer:
        gathering.add(link)
    knowledge = gathering.knowledge(draft.tiers)
    knowledge.selected = list(selections(draft.links, real, latent, draft.selected))

    imported = Imported(knowledge=knowledge, format=format, unmatched=[], notices=[])
    if format in _WHOLE_GRAPHS and not database:
        linked = set(knowledge.names())
        imported.unlinked = [
            name for found in real.values() for name in found if name not in linked
        ]
    if database:
        found = {variable for variables in real.values() for variable in variables}
        lacking = [name for name in matcher.variables if name not in found]
        imported.unmentioned = [
            Unmatched(name=name, suggestions=near) for name, near in _nearest(lacking, strange)
        ]
        imported.notices.append(_summary(len(draft.links), kept, strange, lacking))
    elif strange:
        imported.unmatched = [
            Unmatched(name=name, suggestions=near, likely=next(iter(matcher.alike(name)), None))
            for name, near in suggest(strange, matcher.variables).items()
        ]
        imported.notices.append(_unmatched(imported.unmatched))
    if via and longer:
        message = (
            f"Chains through up to {via} unmeasured {'name' if via == 1 else 'names'} were "
            "read as edges, with the product of their signs and scores."
        )
        imported.notices.append(Notice(code="chained", message=message))
    imported.notices += [*_readings(real, latent, matcher.aliases), *gathering.notices()]
    imported.notices += draft.notices
    if draft.unread:
        shown = listed([f'"{shortened(line)}"' for line in dict.fromkeys(draft.unread)], 20)
        message = f'Not understood, and so left out: {shown}. Write an edge as "cause -> effect".'
        imported.notices.append(Notice(code="not_understood", message=message, level="warning"))
    for selection in knowledge.selected:
        message = (
            f'The file says that the rows were selected on "{shortened(selection.name)}", and so '
            f"on {listed(selection.causes + selection.hidden)}. Effects allow for that."
        )
        imported.notices.append(Notice(code="selected", message=message))
    if gathering.plain_edges and plain is None:
        why = "a guess that the data may overrule" if assumed == "initial" else "by its name"
        message = (
            "The file does not say whether its edges are required, initial or forbidden. "
            f"They were taken as {assumed}, {why}."
        )
        imported.notices.append(Notice(code="edge_kind_assumed", message=message))
    if not imported.unmatched and not knowledge.names():
        message = "The file states no edges and no tiers for this table's variables."
        imported.notices.append(Notice(code="nothing_imported", message=message, level="warning"))
    return imported


def _nearest(variables: Sequence[str], names: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """A database has thousands of names, so only those that share a beginning are compared."""
    starting: dict[str, list[str]] = {}
    for name in names:
        starting.setdefault(name[:3].casefold(), []).append(name)
    for variable in variables:
        # A measured form often has a letter in front, as pAKT has.
        starts = dict.fromkeys(variable[at : at + 3].casefold() for at in range(3))
        near = [name for start in starts for name in starting.get(start, [])[:100]]
        yield variable, suggest([variable], near)[variable]


def _summary(links: int, kept: int, strange: Sequence[str], lacking: Sequence[str]) -> Notice:
    message = f"{kept:,} of the file's {links:,} links join two of the table's variables."
    if strange:
        shown = listed([shortened(name) for name in strange], 3)
        message += f" What it says of other names ({shown}) is left out."
    if lacking:
        message += f" It does not mention {listed(lacking, 5)}."
    return Notice(code="database", message=message, columns=list(lacking))


def _unmatched(unmatched: Sequence[Unmatched]) -> Notice:
    one = len(unmatched) == 1
    message = (
        f"No variable is called {quoted([shortened(each.name) for each in unmatched])}, so what "
        f"the file says of {'it' if one else 'them'} was not imported."
    )
    question = did_you_mean(unmatched[0].suggestions) if one else ""
    return Notice(code="unmatched_names", message=message + question, level="warning")


def _readings(
    real: Mapping[str, list[str]], latent: set[str], aliases: Mapping[str, list[str]]
) -> Iterator[Notice]:
    if latent:
        message = (
            f"The file marks {quoted(sorted(map(shortened, latent)))} as latent. Latent nodes and "
            "their edges are left out; what they imply for the measured variables is kept."
        )
        yield Notice(code="latent", message=message)
    respelled = [
        f'"{name}" as "{found[0]}"'
        for name, found in real.items()
        if found and found != [name] and name not in aliases
    ]
    if respelled:
        yield Notice(code="respelled", message=f"Read {listed(respelled, 50)}.")
