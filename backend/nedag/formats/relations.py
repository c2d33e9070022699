"""What a connector, a phrase or a cell says of two variables. Every reader asks here."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

EdgeKind = Literal["required", "initial", "forbidden"]
EDGE_KINDS: tuple[EdgeKind, ...] = get_args(EdgeKind)
Form = Literal["arrow", "back", "undirected", "hidden", "denied"]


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
# Stems of words. The first meaning that fits a phrase counts.
_MEANINGS = {
    r"undirected|bidirect|interact|associat|correlat|co-?(?:express|occur|var|locali)|bind|bound"
    r"|complex|link|relate|connect|neighbou?r|reacts|physical|mutual|pp\b|ppi\b": UNDIRECTED,
    r"inhibit|repress|suppress|down-?regulat|decreas|reduc|lower|block|prevent|inactivat"
    r"|negativ|protect": Relation(sign=-1),
    r"activat|stimulat|up-?regulat|increas|rais|induc|promot|enhanc|positiv": Relation(sign=1),
    r"caus|affect|effect|influenc|impact|driv|lead|regulat|control|determin|predict|trigger"
    r"|contribut|result|depend|due\b|produc|(?:de)?phosphorylat|modulat|act(?:s|\b)|directed"
    r"|parent|pd\b": ARROW,
}
_STEMS = "|".join(_MEANINGS)
_PASSIVE = r"\b(?:by|from|depend\w*|due|(?:effect|result) of)\b"
_DOUBT = r"may|might|could|probably|perhaps|possibly|likely|unlikely|always|necessarily|only"
NEGATION = re.compile(
    r"\b(?:not?|none?|never|neither|nor|cannot|absent|unlikely|false|independent"
    r"|un(?:related|affected|connected|correlated))\b|n['’]t\b",
    re.IGNORECASE,
)
_HELPERS = (
    rf"(?:is|are|do(?:es)?|did|has|have|can|will|must|should)(?:n?['’]t)?|be|an?|the|any|{_DOUBT}"
    r"|not?|never|cannot|direct(?:ly)?|strongly|weakly|positively|negatively|causal(?:ly)?"
)
PHRASE = re.compile(
    rf"(?<=\s)(?:(?:{_HELPERS})\s+){{0,5}}(?:{_STEMS}|independent|unrelated|unaffected)\w*"
    r"(?:\s+(?:to|on|upon|of|by|with|in|from))?(?=\s)",
    re.IGNORECASE,
)


def kind_of(word: str) -> EdgeKind | None:
    """The kind of edge that a word such as `whitelist` names."""
    return next((kind for kind, words in _KINDS.items() if re.fullmatch(words, word, re.I)), None)


def connector(text: str) -> Relation | None:
    """The meaning of a sign such as `->` or `o-o`."""
    found = (meant for signs, meant in _CONNECTORS.items() if re.fullmatch(signs, text))
    return next((meant._replace(written=text) for meant in found), None)


@lru_cache(maxsize=1024)
def relation_of(text: str) -> Relation | None:
    """The meaning of a connector, or of words such as `is not caused by`. None if unknown."""
    if (drawn := connector(text)) or len(text) > 80:
        return drawn
    if kind := kind_of(text):
        return Relation(kind=kind)
    words = text.lower().replace("_", " ")
    found = (meant for stems, meant in _MEANINGS.items() if re.search(rf"\b(?:{stems})", words))
    meant = next(found, None)
    if NEGATION.search(words):
        # "Does not raise" and "may not cause" leave room for an edge.
        if meant != ARROW or re.search(rf"\b(?:{_DOUBT}|directed)\b", words):
            return DENIED
        meant = Relation(kind="forbidden")
    if meant and meant.form == "arrow" and re.search(_PASSIVE, words):
        return meant._replace(form="back")
    return meant
