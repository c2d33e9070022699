"""The compiled moves: each variable's best parents in an order, and its place in that order.

Parents come from a grow-shrink tree. A node is a set of parents, and holds every further candidate,
best first by the Gram matrix. The walk takes the first that is a predecessor, until none is. Only
the family so found, and it without its weakest parents, are scored on the rows. The tree does not
depend on the order, the tiers or the bans, so every search on one table shares it.

Answers are kept in a memo of fixed size, which threads share without a lock. A slot holds seven
numbers and a check: their XOR with the question's 64-bit key. A slot that was overwritten, or is
half written, fails the check and is computed again. Every answer depends on its question alone, so
what the memo holds changes no result.

Scores are whole numbers here, _UNIT to a nat, so that sums do not depend on their order.
"""

from typing import NamedTuple

import numpy as np

from nedag.arrays import Bools, Floats, Ints
from nedag.compiled import kernel
from nedag.search.features import Moments, Sample
from nedag.search.gram import prospects
from nedag.search.rows import score_family

MOST_PARENTS = 14
_UNIT = 2.0**20
_LENIENCE = 1.0  # growing sees one parent at a time, so it leaves close calls to shrinking
_MOST_SUSPECTS = 2  # parents that a family is scored without
WORDS, _PROBES = 7, 4
_PAGE = 4 * WORDS  # candidates to an answer, 16 bits each
_NEXT_PAGE = 0x2545F4914F6CDD1D
_SCORE, _CREDIT, _SUSPECTS = 0, 1, 2  # the words of a family's answer


class Rules(NamedTuple):
    """What one search may do. Unlike elsewhere, matrices are [target, source].

    price     the nats that an edge must gain; −∞ if it is required
    bound     whether two variables must keep their order
    partners  (d, any, 2)  variables worth trying as joint causes, then −1
    keys      (3, d)  random: for a variable as a parent, for its tree, and for its families
    depth     GRAM, ROWS or JOINT
    """

    allowed: Bools
    price: Floats
    bound: Bools
    partners: Ints
    keys: Ints
    depth: int


def empty_memo(bits: int) -> Ints:
    """Room for 2**bits answers, of 64 bytes each."""
    return np.zeros((2**bits, WORDS + 1), dtype=np.int64)


@kernel
def _recall(memo: Ints, key: int, answer: Ints) -> bool:
    """Copy the key's answer into `answer`, if there is one."""
    for probe in range(_PROBES):
        slot = (key + probe) & (len(memo) - 1)
        check = memo[slot, WORDS]
        for word in range(WORDS):
            answer[word] = memo[slot, word]
            check ^= answer[word] * (2 * word + 1)
        if check == key:
            return True
    return False


@kernel
def _remember(memo: Ints, key: int, answer: Ints) -> None:
    """Take a free slot, or else another answer's."""
    slot = (key + (key >> 40) % _PROBES) & (len(memo) - 1)
    for probe in range(_PROBES):
        if memo[(key + probe) & (len(memo) - 1), WORDS] == 0:
            slot = (key + probe) & (len(memo) - 1)
            break
    check = key
    for word in range(WORDS):
        memo[slot, word] = answer[word]
        check ^= answer[word] * (2 * word + 1)
    memo[slot, WORDS] = check


@kernel
def _members(inside: Bools) -> Ints:
    found, count = np.empty(len(inside), np.int64), 0
    for k in range(len(inside)):
        found[count] = k
        count += inside[k]
    return found[:count]


@kernel
def _rank(moments: Moments, rules: Rules, memo: Ints, target: int, inside: Bools, key: int) -> Ints:
    """Compute and store a node's pages, and give them."""
    least = np.empty(len(inside))
    for k in range(len(inside)):
        least[k] = np.inf if inside[k] else rules.price[target, k] - _LENIENCE
    margins = prospects(moments, target, _members(inside), least)
    ranked, count = np.empty(len(inside), np.int64), 0
    for k in range(len(inside)):
        if margins[k] > least[k]:
            margins[k] -= least[k]
            place = count
            while place and margins[ranked[place - 1]] < margins[k]:
                ranked[place] = ranked[place - 1]
                place -= 1
            ranked[place] = k
            count += 1
    pages = np.zeros((count // _PAGE + 1, WORDS), np.int64)
    for place in range(count):
        pages[place // _PAGE, place % _PAGE // 4] |= (ranked[place] + 1) << (place % 4 * 16)
    for page in range(len(pages)):
        _remember(memo, key + page * _NEXT_PAGE, pages[page])
    return pages


@kernel
def _family(
    moments: Moments,
    sample: Sample,
    rules: Rules,
    memo: Ints,
    target: int,
    inside: Bools,
    key: int,
    answer: Ints,
) -> None:
    """A family's answer: its score less its prices, and the parents that it may do without."""
    if _recall(memo, key ^ rules.keys[2, target], answer):
        return
    parents = _members(inside)
    prices, gains, paid = np.empty(len(parents)), np.empty(len(parents)), 0.0
    for i in range(len(parents)):
        prices[i] = rules.price[target, parents[i]]
        paid += prices[i] if np.isfinite(prices[i]) else 0.0
    score, correction, credit = score_family(
        moments, sample, target, parents, prices, rules.depth, gains
    )
    answer[_SCORE], answer[_CREDIT] = (score + correction - paid) * _UNIT, credit * _UNIT
    for word in range(_SUSPECTS, WORDS):
        # The rows can overturn a parent's margin only by about as much as they change the score.
        weakest, margin = -1, abs(correction)
        for i in range(len(parents) if word < _SUSPECTS + _MOST_SUSPECTS else 0):
            if gains[i] - prices[i] < margin:
                weakest, margin = i, gains[i] - prices[i]
        answer[word] = parents[weakest] if weakest >= 0 else -1
        if weakest >= 0:
            gains[weakest] = np.inf
    _remember(memo, key ^ rules.keys[2, target], answer)


@kernel
def shrink(
    moments: Moments,
    sample: Sample,
    rules: Rules,
    memo: Ints,
    target: int,
    inside: Bools,
    answers: Ints,
) -> None:
    """Take parents from `inside` while that gains. `answers[0]` gets the family's answer."""
    answer, other, key, word = answers[0], answers[1], rules.keys[1, target], _SUSPECTS
    for k in range(len(inside)):
        key ^= rules.keys[0, k] if inside[k] else 0
    _family(moments, sample, rules, memo, target, inside, key, answer)
    while word < WORDS and answer[word] >= 0:
        k = answer[word]
        inside[k] = False
        _family(moments, sample, rules, memo, target, inside, key ^ rules.keys[0, k], other)
        if other[_SCORE] > answer[_SCORE]:
            for own in range(WORDS):
                answer[own] = other[own]
            key, word = key ^ rules.keys[0, k], _SUSPECTS
        else:
            inside[k], word = True, word + 1


@kernel
def _choose(
    moments: Moments,
    sample: Sample,
    rules: Rules,
    memo: Ints,
    target: int,
    earlier: Bools,
    seen: Bools,
    chosen: Bools,
    answers: Ints,
) -> int:
    """The target's score, with its parents in `chosen[0]`. The rest of the last two is scratch.

    `seen` gets the variables whose place was looked up: no other's can change the answer.
    """
    inside, answer, allowed = chosen[0], answers[0], rules.allowed[target]
    key = rules.keys[1, target]
    for k in range(len(inside)):
        inside[k], seen[k] = rules.price[target, k] == -np.inf, False
        key ^= rules.keys[0, k] if inside[k] else 0
    if moments.outputs[target] == 0:
        return 0
    for _ in range(MOST_PARENTS):
        place = k = 0
        while k >= 0 and not (place and earlier[k] and allowed[k]):
            page = place // _PAGE
            if place % _PAGE == 0 and not _recall(memo, key + page * _NEXT_PAGE, answer):
                pages = _rank(moments, rules, memo, target, inside, key)
                for word in range(WORDS):
                    answer[word] = pages[page, word]
            k = (answer[place % _PAGE // 4] >> (place % 4 * 16) & 0xFFFF) - 1
            seen[k if k >= 0 else target] = True
            place += 1
        if k < 0:
            break
        inside[k], key = True, key ^ rules.keys[0, k]
    shrink(moments, sample, rules, memo, target, inside, answers)
    best, credit = answer[_SCORE], answer[_CREDIT]
    for place in range(rules.partners.shape[1]):
        a, b = rules.partners[target, place, 0], rules.partners[target, place, 1]
        if a < 0 or not (allowed[a] and allowed[b]):
            continue
        seen[a] = seen[b] = True
        if earlier[a] and earlier[b] and not (inside[a] and inside[b]):
            for k in range(len(inside)):
                chosen[1, k] = inside[k] or k in (a, b)
            shrink(moments, sample, rules, memo, target, chosen[1], answers)
            if answer[_SCORE] > best:
                best, credit = answer[_SCORE], answer[_CREDIT]
                for k in range(len(inside)):
                    inside[k] = chosen[1, k]
    return best + credit


@kernel
def sweep(
    moments: Moments,
    sample: Sample,
    rules: Rules,
    memo: Ints,
    order: Ints,
    movers: Ints,
    noise: Floats,
    reach: float,
    parents: Bools,
) -> float:
    """Put each mover in turn where its score plus `noise[turn, place]` is highest.

    A mover goes no further once it has lost `reach` nats. Gives the order's score in nats, and
    puts its graph in `parents`, as [target, source].
    """
    d = len(order)
    earlier, scores = np.zeros(d, np.bool_), np.zeros(d, np.int64)
    seen, asked = np.ones((d, d), np.bool_), np.zeros((2, d), np.bool_)
    chosen, answers = np.zeros((2, d), np.bool_), np.zeros((2, WORDS), np.int64)
    moved, low, high, total = 0, 0, d - 1, 0
    for turn in range(len(movers) + 1):
        for place in range(d):
            earlier[order[place]] = place < low
        for place in range(low, high + 1):
            j = order[place]
            if j == moved or seen[j, moved]:
                total -= scores[j]
                scores[j] = _choose(
                    moments, sample, rules, memo, j, earlier, seen[j], chosen, answers
                )
                total += scores[j]
                for k in range(d):
                    parents[j, k] = chosen[0, k]
            earlier[j] = True
        if turn == len(movers):
            break
        moved, here = movers[turn], 0
        while order[here] != moved:
            here += 1
        best, goal = noise[turn, here], here
        for step in (-1, 1):
            for place in range(d):
                earlier[order[place]], asked[0, place] = place < here, seen[moved, place]
            others, own, place = 0, scores[moved], here + step
            # Each step can change two families: the mover's, and that of the variable it passes.
            while 0 <= place < d and not rules.bound[moved, order[place]]:
                passed = order[place]
                if seen[passed, moved]:
                    earlier[passed], earlier[moved] = False, step < 0
                    others -= scores[passed]
                    others += _choose(
                        moments, sample, rules, memo, passed, earlier, asked[1], chosen, answers
                    )
                earlier[passed], earlier[moved] = step > 0, False
                if asked[0, passed]:
                    own = _choose(
                        moments, sample, rules, memo, moved, earlier, asked[0], chosen, answers
                    )
                gain = (others + own - scores[moved]) / _UNIT
                if gain + noise[turn, place] > best:
                    best, goal = gain + noise[turn, place], place
                if gain < -reach:
                    break
                place += step
        step = 1 if goal > here else -1
        for place in range(here, goal, step):
            order[place] = order[place + step]
        order[goal] = moved
        low, high = min(here, goal), max(here, goal) - (goal == here)
    return total / _UNIT
