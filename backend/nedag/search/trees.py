"""A variable's best parents among its predecessors, from a cached grow-shrink tree.

A node of the tree is a set of parents, and holds every further candidate, best first. The walk
takes the first that is a predecessor, until none is; then the weakest parents go. The tree does not
depend on the order, the tiers or the bans, so every search on one table shares it.

Scores are whole numbers here, UNIT to a nat, so that sums do not depend on their order.
"""

import numpy as np

from nedag.arrays import Bools, Ints
from nedag.compiled import kernel
from nedag.search.arrays import Moments, Rules, Sample
from nedag.search.curves import prospects
from nedag.search.family import judge
from nedag.search.memo import WORDS, recall, remember

UNIT = 2.0**20
MOST_PARENTS = 14
_LENIENCE = 1.0  # growing sees one parent at a time, so it leaves close calls to shrinking
_PAGE = 4 * WORDS  # candidates to an answer, 16 bits each
_NEXT_PAGE = 0x2545F4914F6CDD1D
_ADDITIVE, _JOINT, _SETTLED = 0x3C6EF372FE94F82B, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179
_SCORE, _CREDIT, _EXACT, _SUSPECTS = 0, 1, 2, 3  # the words of a family's answer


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
        remember(memo, key + page * _NEXT_PAGE, pages[page])
    return pages


@kernel
def _weigh(
    moments: Moments,
    sample: Sample,
    rules: Rules,
    target: int,
    held: int,
    inside: Bools,
    answer: Ints,
) -> None:
    """A family's answer: its score less its prices, and the parents that it may do without."""
    parents = _members(inside)
    prices, gains, paid = np.empty(len(parents)), np.empty(len(parents)), 0.0
    for i in range(len(parents)):
        prices[i] = rules.price[target, parents[i]]
        for k in rules.required[target, :held]:
            if k == parents[i]:
                prices[i] = -np.inf
        paid += min(rules.price[target, parents[i]], 1e9)
    score, credit, exact = judge(moments, sample, target, parents, prices, rules.joint, gains)
    answer[_SCORE], answer[_CREDIT] = round((score - paid) * UNIT), round(credit * UNIT)
    answer[_EXACT] = exact
    for word in range(_SUSPECTS, WORDS):
        weakest, margin = -1, 0.0 if exact else np.inf
        for i in range(len(parents)):
            if gains[i] - prices[i] < margin:
                weakest, margin = i, gains[i] - prices[i]
        answer[word] = parents[weakest] if weakest >= 0 else -1
        if weakest >= 0:
            gains[weakest] = np.inf


@kernel
def choose(
    moments: Moments,
    sample: Sample,
    rules: Rules,
    memo: Ints,
    target: int,
    earlier: Bools,
    chosen: Bools,
    answers: Ints,
) -> int:
    """The target's score, with its parents in `chosen[0]`. The rest of both is scratch space."""
    # A parent that is insisted on is often chosen anyway, and then no new tree is needed.
    insisted, total = rules.required[target, -1], 0
    for held in range(rules.required.shape[1] - 1, rules.required.shape[1] + 1):
        total = _choose(moments, sample, rules, memo, target, held, earlier, chosen, answers)
        if insisted < 0 or chosen[0, insisted]:
            break
    return total


@kernel
def _choose(
    moments: Moments,
    sample: Sample,
    rules: Rules,
    memo: Ints,
    target: int,
    held: int,
    earlier: Bools,
    chosen: Bools,
    answers: Ints,
) -> int:
    """With the first `held` of the target's required parents."""
    inside, keys, allowed = chosen[0], rules.keys, rules.allowed
    answer = answers[0]
    for k in range(len(inside)):
        inside[k] = False
    key, kind = keys[2, target], _JOINT if rules.joint else _ADDITIVE
    for place in range(held):
        k = rules.required[target, place]
        if k >= 0:
            inside[k], key, kind = True, key ^ keys[0, k], kind ^ keys[1, k]
    if moments.outputs[target] == 0:
        return 0

    for _ in range(MOST_PARENTS):
        place = k = 0
        while k >= 0 and not (place and earlier[k] and allowed[target, k]):
            page = place // _PAGE
            if place % _PAGE == 0 and not recall(memo, key + page * _NEXT_PAGE, answer):
                pages = _rank(moments, rules, memo, target, inside, key)
                for word in range(WORDS):
                    answer[word] = pages[page, word]
            k = (answer[place % _PAGE // 4] >> (place % 4 * 16) & 0xFFFF) - 1
            place += 1
        if k < 0:
            break
        inside[k], key = True, key ^ keys[0, k]

    # Shrink; then again with each of the partners added, keeping whichever family is best.
    best = total = best_key = 0
    for attempt in range(-1, rules.partners.shape[1]):
        if attempt >= 0:
            a, b = rules.partners[target, attempt, 0], rules.partners[target, attempt, 1]
            if a < 0 or not (earlier[a] and earlier[b] and allowed[target, a] & allowed[target, b]):
                continue
            if chosen[0, a] and chosen[0, b]:
                continue
            inside, key = chosen[1], best_key
            for k in range(len(inside)):
                inside[k] = chosen[0, k] or k in (a, b)
                key ^= keys[0, k] if inside[k] != chosen[0, k] else 0
        while True:
            if not recall(memo, key ^ kind ^ _SETTLED, answer):
                _settle(moments, sample, rules, memo, target, held, inside, key ^ kind, answers)
            k = answer[_SUSPECTS]
            if k < 0:
                break
            inside[k], key = False, key ^ keys[0, k]
        if attempt < 0 or answer[_SCORE] > best:
            best, total, best_key = answer[_SCORE], answer[_SCORE] + answer[_CREDIT], key
            for k in range(len(inside) if attempt >= 0 else 0):
                chosen[0, k] = inside[k]
    return total


@kernel
def _settle(
    moments: Moments,
    sample: Sample,
    rules: Rules,
    memo: Ints,
    target: int,
    held: int,
    inside: Bools,
    key: int,
    answers: Ints,
) -> None:
    """Store a family's answer with its first suspect set to the parent that goes, or to −1."""
    answer, other, best, goes = answers[0], answers[1], 0, -1
    for word in range(_SUSPECTS - 1, WORDS):
        k = answer[word] if word >= _SUSPECTS else -1
        if word >= _SUSPECTS and (k < 0 or answer[_EXACT]):
            break
        into, own = (answer, key) if k < 0 else (other, key ^ rules.keys[0, k])
        if not recall(memo, own, into):
            if k >= 0:
                inside[k] = False
            _weigh(moments, sample, rules, target, held, inside, into)
            remember(memo, own, into)
            if k >= 0:
                inside[k] = True
        if k < 0 or into[_SCORE] > best:
            best, goes = into[_SCORE], k
    if not answer[_EXACT]:
        answer[_SUSPECTS] = goes
    remember(memo, key ^ _SETTLED, answer)
