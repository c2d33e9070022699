"""What a connector, a phrase or a cell says of two variables. Every reader asks here."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

EdgeKind = Literal["required", "initial", "forbidden"]
EDGE_KINDS: tuple[EdgeKind, ...] = get_args(EdgeKind)
Form = Literal["arrow", "back", "undirected", "hidden", "denied", "unread"]


class Relation(NamedTuple):
    """How a file joins one variable to another. `kind` is None where it does not say."""

    form: Form = "arrow"
    kind: EdgeKind | None = None
    sign: int = 0
    confidence: float | None = None
    written: str = "--"


ARROW, UNDIRECTED, DENIED = Relation(), Relation("undirected"), Relation("denied")

_CONNECTORS = {
    r"-[/x!]-?>|!-{1,2}>|↛": Relation(kind="forbidden"),
    r"<-{1,3}>|↔|⟷|~~": Relation("hidden"),
    r"[o@|]-[>o@|-]|[<-]-[o@|](?<!--\|)|-{1,3}|[–—]": UNDIRECTED,
    r"-{1,3}>|={1,2}>|[→⟶⇒]|=~": ARROW,
    r"<-{1,3}|[←⟵]|~": Relation("back"),
    r"-{1,2}\||⊣": Relation(sign=-1),
    r"\|-": Relation("back", sign=-1),
    r"\.\.\.": DENIED,
}
# In running text, those that could be part of a name need spaces around them.
CONNECTOR = re.compile(
    r"-[/x!]-?>|!-{1,2}>|<-{1,3}>|-{1,3}>|={1,2}>|<-(?!o\s)-{0,2}|-{1,2}\||[↛↔⟷→⟶⇒←⟵⊣]"
    r"|(?<=\s)(?:o-[>o]|<-o|-{1,3}|[–—])(?=\s)"
)

_KINDS: dict[EdgeKind, str] = {
    "required": r"required?|white.?list(ed)?",
    "forbidden": r"forbid(den)?|black.?list(ed)?|banned|prohibited|impossible",
    "initial": r"initial|guess",
}
# Only these whole phrases are understood. Guessing at English turns edges round.
_VERBS = {
    0: "cause, affect, influence, drive, determine, regulate, phosphorylate",
    1: "activate, stimulate, increase, raise, induce, promote, enhance, upregulate, up-regulate",
    -1: "inhibit, repress, suppress, decrease, reduce, lower, block, prevent, downregulate, "
    "down-regulate",
}
_SAYINGS = {
    ARROW: "controls, leads to, acts on, results in, contributes to, "
    "has an effect on, is a cause of",
    Relation(sign=-1): "protects from, protects against",
    Relation("back"): "depends on, depend on, results from",
    Relation(kind="forbidden"): "has no effect on",
    Relation("back", "forbidden"): "is not caused by, is not affected by, does not depend on",
    UNDIRECTED: "interacts with, is associated with, correlates with, is correlated with, binds, "
    "binds to",
}
_DENIALS = ("does not", "doesn't", "do not", "don't", "cannot", "can't")
# What SIF files and pathway databases call a link.
_TYPES = {
    ARROW: "pd, directed, causal, regulation, expression, phosphorylation, dephosphorylation, "
    "controls-state-change-of, controls-expression-of, controls-phosphorylation-of",
    Relation(sign=1): "activation, stimulation, positive",
    Relation(sign=-1): "inhibition, repression, negative",
    Relation(kind="forbidden"): "no effect",
    UNDIRECTED: "pp, ppi, undirected, interaction, association, correlation, binding, complex, "
    "form complex, in-complex-with, physical, co-expression, binding/association",
}
_OF_SIGNOR = re.compile(r"(?<=-regulates) (activity|quantity( by [a-z ]+)?)$")


def _spelled(text: str) -> str:
    return " ".join(re.sub("[_-]", " ", text.lower().replace("’", "'")).split())


def _phrases() -> Iterator[tuple[str, Relation]]:
    for sign, verbs in _VERBS.items():
        for verb in verbs.split(", "):
            done = "driven" if verb == "drive" else f"{verb.removesuffix('e')}ed"
            for phrase in (verb, f"{verb}es" if verb.endswith("s") else f"{verb}s"):
                yield phrase, Relation(sign=sign)
            for phrase in (f"{done} by", f"is {done} by", f"are {done} by"):
                yield phrase, Relation("back", sign=sign)
    for verb in ("cause", "affect", "influence"):
        for phrase in (f"never {verb}s", *(f"{denial} {verb}" for denial in _DENIALS)):
            yield phrase, Relation(kind="forbidden")
    for meant, phrases in (*_SAYINGS.items(), *_TYPES.items()):
        yield from ((phrase, meant) for phrase in phrases.split(", "))


_PHRASES = {_spelled(phrase): meant for phrase, meant in _phrases()}
_LONGEST_FIRST = "|".join(sorted(_PHRASES, key=len, reverse=True))
PHRASE = re.compile(
    r"(?<=\s)(?:{})(?=\s)".format(_LONGEST_FIRST.replace(" ", r"[\s_-]++").replace("'", "['’]")),
    re.IGNORECASE,
)


def kind_of(word: str) -> EdgeKind | None:
    """The kind of edge that a word such as `whitelist` names."""
    return next((kind for kind, words in _KINDS.items() if re.fullmatch(words, word, re.I)), None)


def connector(text: str) -> Relation | None:
    """The meaning of a sign such as `->` or `o-o`."""
    found = (meant for signs, meant in _CONNECTORS.items() if re.fullmatch(signs, text))
    return next((meant._replace(written=text) for meant in found), None)


def relation_of(text: str) -> Relation | None:
    """The meaning of a connector, or of a whole phrase such as `is not caused by`, or None."""
    if kind := kind_of(text):
        return Relation(kind=kind)
    return connector(text) or _PHRASES.get(_spelled(_OF_SIGNOR.sub("", text[:80])))


def meaning_of(text: str, default: Relation = ARROW) -> Relation:
    """What stands between two names. Words that are not understood give no edge."""
    says_nothing = text.lower() in ("na", "n/a", "unknown", "other") or not re.search(
        r"[^\W\d]", text
    )
    return relation_of(text) or (default if says_nothing else Relation("unread", written=text))
