"""R's formulas, bare or inside `dagify`, `lm`, `psem` or a lavaan model: the effect comes first."""

import re
from collections.abc import Iterator

from nedag.formats.draft import Draft, shortened, unreadable
from nedag.formats.relations import ARROW, DENIED, connector
from nedag.formats.statements import Statements

# Brackets may nest twice, as in `s(log(dose))`.
_BRACKETS = r"\((?:[^()~\n]|\([^()~\n]*+\))*+\)"
_SIDE = rf"""(?:`[^`\n]*+`|{_BRACKETS}|[^()`~,;="'\n])"""
_FORMULA = re.compile(
    rf"""(?:^|(?<=[(,;="']))(?P<left>{_SIDE}*+)(?P<sign>=~|~~?)(?P<right>{_SIDE}*+)"""
)
_LATENT = re.compile(r"""\blatent\s*+=\s*+(c\([^()]*+\)|"[^"]*+"|'[^']*+')""")
_LONGEST_LINE = 10_000


def is_formula(line: str, draft: Draft) -> bool:
    """Whether a line has a `~` that is neither in a comment nor in a variable's name."""
    cells = re.split(r"[,;\t]|->", line.partition("#")[0])
    return any("~" in cell and not draft.knows(cell.strip()) for cell in cells)


def read_formulas(text: str, draft: Draft) -> None:
    """`y ~ a + b` is two arrows into y, `a ~~ b` a hidden cause, and `f =~ a + b` a latent f."""
    for declared in _LATENT.findall(text):
        names = re.findall(r"""["']([^"']+)["']""", declared)
        draft.mention(names)
        draft.latent.update(names)
    others = []
    for number, line in _joined_lines(text):
        found = list(_FORMULA.finditer(line)) if len(line) < _LONGEST_LINE else []
        if len(found) != len(re.findall("~~?", re.sub("`[^`]*`", "", line))):
            raise unreadable(f'"{shortened(line)}" is no formula. Write it as "y ~ a + b".', number)
        for formula in found:
            left, _ = _terms(formula["left"].rpartition("<-")[2], draft)
            right, removed = _terms(formula["right"], draft)
            if not left or not formula["right"].strip():
                raise unreadable('A formula lacks a side. Write it as "y ~ a + b".', number)
            draft.link(left, right, connector(formula["sign"]) or ARROW)
            draft.link(removed, left, DENIED)
            if formula["sign"] == "=~":
                draft.latent.update(left)
        if not found and not re.search(r"""[=()"']|<-|%>%""", line):  # which would be R's code
            others.append((number, line))
    Statements(draft).read(others)


def _joined_lines(text: str) -> Iterator[tuple[int, str]]:
    """Without comments. A formula goes on over a line's end at a `+` or a `~`."""
    first, pieces = 1, [""]
    for number, line in enumerate(text.split("\n"), 1):
        if line := re.sub(r"(^|\s)#.*", "", line).strip():
            if not (line.startswith("+") or re.search(r"(\s\+|~)$|\+.*\+$", pieces[-1][-200:])):
                yield first, " ".join(pieces)
                first, pieces = number, []
            pieces.append(line)
    yield first, " ".join(pieces)


def _terms(side: str, draft: Draft) -> tuple[list[str], list[str]]:
    """The variables in one side of a formula, and those that it takes out or fixes at 0."""
    present: list[str] = []
    removed: list[str] = []
    awkward = [s for s in draft.matcher.spellings() if s in side and re.search(r"[^\w.]", s)]
    for name in sorted(awkward, key=len, reverse=True):
        side = re.sub(
            rf"`[^`]*`|(?<![\w.])({re.escape(name)})(?![\w.])",
            lambda found: f"`{found[1]}`" if found[1] else found[0],
            side,
        )
    for minus, term in re.findall(rf"(\s-)?((?:`[^`]*`|{_BRACKETS}|(?!\s-)[^+])+)", side):
        bare = re.sub("`[^`]*`", "x", term)
        if "|" in bare:
            continue  # a random effect, such as (1 | subject)
        label, star, rest = (part.strip() for part in term.partition("*"))
        # lavaan's `b1*x` labels a coefficient, while lm's `a*x` has two variables.
        if star and re.fullmatch(r"[^\W\d]{0,2}[\d.]*", label) and not draft.knows(label):
            term = rest
        term = re.sub(r"""(`[^`]*`)|(?<![\w.])[\w.]++\s*+(?:=[^,)]*|\()""", r"\1 :", term)
        words = re.findall(r"`([^`]*)`|([^`:*/^(),]+)", term)
        names = [quoted or word.strip() for quoted, word in words]
        names = [n for n in names if draft.knows(n) or not re.fullmatch(r"|-?\s*[\d.]*\d", n)]
        (removed if minus or (star and label in ("0", "0.0")) else present).extend(names)
    return present, removed
