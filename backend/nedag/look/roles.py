"""The small diagram of an answer's roles, as SVG for both the page and the report.

What came before stands above the exposure and the outcome, and what came after stands below.
"""

import math
import textwrap
from html import escape
from typing import Any, Literal

from nedag.look.labels import Titles, cut_to, text_width
from nedag.look.palette import BACKGROUND, HIDDEN, INK, MUTED, SURFACE, WARNING_SOFT

_WIDTH, _LINE, _ARROW, _SIZE = 440, 17, 30, 13
_MOST_LINES = 3
# Each is a fill and an ink.
_BLUE, _GREEN = ("#e8f1fb", "#12508f"), ("#e6f4ec", "#1d6a42")
_GREY, _AMBER = (BACKGROUND, MUTED), (WARNING_SOFT, "#8a5300")


def role_diagram(answer: dict[str, Any]) -> tuple[str, str]:
    """An <svg> element for an `EffectAnswer` as JSON, and the same in words."""
    titles, question = Titles(answer["titles"]), answer["question"] or {}
    ends, adjusted = [answer["exposure"], answer["outcome"]], answer["adjusted_for"]
    chain = [name for name in (question.get("instrument"), *ends) if name]
    through = question["through"] if answer["indirect"] else []
    before, after, unplaced = (
        [
            role["name"]
            for role in answer["roles"]
            if role["place"] == place and role["name"] not in (*chain, *adjusted, *through)
        ]
        for place in ("before", "after", "unplaced")
    )
    hidden = answer["diagram"]["hidden"]
    drawing = _Drawing(titles, chain)

    if adjusted or before:
        drawing.group("Adjusted for" if adjusted else "Came before", adjusted or before, _BLUE)
        drawing.join(_BLUE[1], outcome="down")
    drawing.chain(hidden=any(set(pair) == set(ends) for pair in hidden))
    if through or after:
        drawing.join(_GREEN[1] if through else MUTED, outcome="up" if through else None)
    drawing.group("Through", through, _GREEN)
    drawing.group("Came after: never adjusted for", after, _GREY)
    drawing.group("Came before, but not adjusted for", before if adjusted else [], _GREY)
    drawing.group("Not placed", unplaced, _AMBER)
    for pair in hidden:
        if set(pair) != set(ends):
            drawing.group("Share a hidden cause", pair, (SURFACE, HIDDEN))
    return drawing.svg(), " ".join(drawing.words)


class _Drawing:
    """Rows of boxes, each added below the last."""

    def __init__(self, titles: Titles, chain: list[str]) -> None:
        self._titles, self._chain = titles, chain
        self._boxes = (
            [(1, 160), (279, 160)] if len(chain) == 2 else [(1, 96), (129, 106), (333, 106)]
        )
        self._parts: list[str] = []
        self._y, self._gap = 1.0, 0
        self.words: list[str] = []

    def group(self, heading: str, names: list[str], colours: tuple[str, str]) -> None:
        """A box as wide as the diagram, unless there are no names."""
        if not names:
            return
        shown = [cut_to(self._titles[name], 40) for name in names]
        self.words.append(f"{heading}: {', '.join(shown)}.")
        for count in range(len(shown), 0, -1):
            more = f" and {len(shown) - count} more" if count < len(shown) else ""
            if len(lines := _wrapped(", ".join(shown[:count]) + more, _WIDTH - 24)) <= _MOST_LINES:
                break
        top, height = self._y + self._gap, _LINE * (len(lines) + 1) + 14
        self._box(1, top, _WIDTH - 2, height, colours[0], colours[1], 0.4)
        self._text(_WIDTH / 2, top + 19, heading, colours[1], 12, bold=True)
        for at, line in enumerate(lines, 1):
            self._text(_WIDTH / 2, top + 19 + _LINE * at, line)
        self._y, self._gap = top + height, 8

    def join(self, colour: str, outcome: Literal["down", "up"] | None) -> None:
        """An arrow down on the exposure's side, and any on the outcome's."""
        start, end = (left + width / 2 for left, width in self._boxes[-2:])
        top, bottom = self._y, self._y + _ARROW
        self._arrow(start, top, start, bottom, colour)
        if outcome:
            tail, head = (top, bottom) if outcome == "down" else (bottom, top)
            self._arrow(end, tail, end, head, colour)
        self._y, self._gap = bottom, 0

    def chain(self, hidden: bool) -> None:
        """Any instrument, the exposure and the outcome, side by side."""
        roles = ["Instrument", "Exposure", "Outcome"][-len(self._chain) :]
        labels = [
            _wrapped(cut_to(self._titles[name], int(width / 3)), width - 12)
            for name, (_, width) in zip(self._chain, self._boxes, strict=True)
        ]
        top, height = self._y, max(64 * hidden, _LINE * max(map(len, labels)) + 30)
        level = top + height / 2 + 16 * hidden
        for at, (left, width) in enumerate(self._boxes):
            self.words.append(f"{roles[at]}: {self._titles[self._chain[at]]}.")
            self._box(left, top, width, height, SURFACE, INK, 1.5)
            first = top + height / 2 - _LINE * len(labels[at]) / 2 + 3
            self._text(left + width / 2, first, roles[at], MUTED, 11)
            for row, line in enumerate(labels[at], 1):
                self._text(left + width / 2, first + _LINE * row, line, bold=True)
            if at:
                start = sum(self._boxes[at - 1])
                self._arrow(start, level, left, level, INK, 3 if roles[at] == "Outcome" else 1.5)
        if hidden:
            self.words.append("The two share a hidden cause.")
            middle = (start + left) / 2
            self._text(middle, top + 11, "hidden cause", HIDDEN, 12)
            for end in (start, left):
                self._arrow(middle, top + 16, end, top + 32, HIDDEN, dashes="2 3")
        self._y, self._gap = top + height, 14

    def svg(self) -> str:
        height = self._y + 1
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height:g}" '
            f'viewBox="0 0 {_WIDTH} {height:g}" text-anchor="middle" '
            f'font-family="Inter, Segoe UI, Arial, sans-serif">{"".join(self._parts)}</svg>'
        )

    def _box(
        self, x: float, y: float, width: float, height: float, fill: str, ink: str, line: float
    ) -> None:
        self._parts.append(
            f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="8" fill="{fill}" '
            f'stroke="{ink}" stroke-width="{line}"/>'
        )

    def _text(
        self, x: float, y: float, text: str, ink: str = INK, size: int = _SIZE, bold: bool = False
    ) -> None:
        printable = "".join(letter if letter.isprintable() else " " for letter in text)
        self._parts.append(
            f'<text x="{x}" y="{y}" fill="{ink}" font-size="{size}" '
            f'font-weight="{600 if bold else 400}">{escape(printable)}</text>'
        )

    def _arrow(
        self,
        x: float,
        y: float,
        to_x: float,
        to_y: float,
        ink: str,
        line: float = 1.5,
        dashes: str = "none",
    ) -> None:
        length, head = math.hypot(to_x - x, to_y - y), 3 + line
        turn = math.degrees(math.atan2(to_y - y, to_x - x))
        self._parts.append(
            f'<g transform="translate({to_x} {to_y}) rotate({turn:.1f})">'
            f'<path d="M{-length:.1f} 0H{-2 * head}" stroke="{ink}" stroke-width="{line}" '
            f'stroke-dasharray="{dashes}"/>'
            f'<path d="M-1 0l{-2 * head} {-head}v{2 * head}z" fill="{ink}"/></g>'
        )


def _wrapped(text: str, room: float) -> list[str]:
    letters = int(room * len(text) / max(text_width(text, _SIZE), 1))
    return textwrap.wrap(text, max(letters, 1)) or [""]
