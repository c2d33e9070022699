"""What a connector, a phrase or a cell says of two variables. Every reader asks here."""

import re
from functools import lru_cache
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
_ACTS = "caus|affect|influenc|driv|determin|regulat|phosphorylat"
_RAISES = "activat|stimulat|increas|rais|induc|promot|enhanc|up ?regulat"
_LOWERS = "inhibit|repress|suppress|decreas|reduc|lower|block|prevent|down ?regulat"
_OF_SIGNOR = "(?: activity| quantity(?: by [a-z]+(?: regulation| repression)?)?)?"
# Only these whole phrases, and types of link, are understood: guessing at English reverses edges.
_PHRASES = {
    rf"(?:{_ACTS})(?:e?s?|ion)|leads to|acts on|results in|contributes to|has an effect on|pd"
    r"|directed|causal|expression|controls(?: (?:state change|expression) of)?": ARROW,
    rf"(?:{_RAISES})(?:es?|ion){_OF_SIGNOR}|positive": Relation(sign=1),
    rf"(?:{_LOWERS})(?:e?s?|ion){_OF_SIGNOR}|negative|protects (?:from|against)": Relation(sign=-1),
    rf"(?:is |are )?(?:{_ACTS})e[dn] by|depends? on|results from": Relation("back"),
    rf"(?:is |are )?(?:{_RAISES})ed by": Relation("back", sign=1),
    rf"(?:is |are )?(?:{_LOWERS})ed by": Relation("back", sign=-1),
    rf"(?:do(?:es)?(?: not|n['’]t)|cannot|can['’]t|never) (?:{_ACTS})e?s?"
    r"|has no effect on|no effect": Relation(kind="forbidden"),
    rf"is not (?:{_ACTS})e[dn] by|does not depend on": Relation("back", "forbidden"),
    r"(?:interacts|correlates|is associated|is correlated|in complex) with|binds(?: to)?|ppi?"
    r"|undirected|interaction|association|correlation|binding|(?:form )?complex": UNDIRECTED,
}
_PHRASES = {words.replace(" ", r"[\s_-]"): meant for words, meant in _PHRASES.items()}
PHRASE = re.compile(rf"(?<=\s)(?:{'|'.join(_PHRASES)})(?=\s)", re.IGNORECASE)


def kind_of(word: str) -> EdgeKind | None:
    """The kind of edge that a word such as `whitelist` names."""
    return next((kind for kind, words in _KINDS.items() if re.fullmatch(words, word, re.I)), None)


def connector(text: str) -> Relation | None:
    """The meaning of a sign such as `->` or `o-o`."""
    found = (meant for signs, meant in _CONNECTORS.items() if re.fullmatch(signs, text))
    return next((meant._replace(written=text) for meant in found), None)


@lru_cache(maxsize=1024)
def relation_of(text: str) -> Relation | None:
    """The meaning of a connector, or of a whole phrase such as `is not caused by`, or None."""
    if kind := kind_of(text):
        return Relation(kind=kind)
    found = (meant for words, meant in _PHRASES.items() if re.fullmatch(words, text, re.I))
    return connector(text) or next(found, None)


def meaning_of(text: str, default: Relation = ARROW) -> Relation:
    """What stands between two names. Words that are not understood give no edge."""
    says_nothing = text.lower() in ("na", "n/a", "unknown", "other") or not re.search(
        r"[^\W\d]", text
    )
    return relation_of(text) or (default if says_nothing else Relation("unread", written=text))
