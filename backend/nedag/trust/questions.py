"""What to settle next: the undetermined edges whose answer would orient the most others."""

from collections.abc import Sequence

from nedag.result import Question
from nedag.search.equivalence import Arrow, Pattern


def questions(
    names: Sequence[str], edges: list[Arrow], undetermined: list[Arrow]
) -> list[Question]:
    settled = sorted(set(edges) - set(undetermined))
    still_open = set(Pattern(edges, settled).lines)

    def oriented_by(answer: Arrow) -> int:
        after = Pattern(edges, [*settled, answer]).lines
        return len(still_open - set(after) - {answer, answer[::-1]})

    found = [
        Question(
            source=names[a],
            target=names[b],
            orients_if_kept=oriented_by((a, b)),
            orients_if_reversed=oriented_by((b, a)),
        )
        for a, b in undetermined
    ]
    return sorted(found, key=lambda q: -(q.orients_if_kept + q.orients_if_reversed))
