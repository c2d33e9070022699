"""A table of answers that has a fixed size and that threads share without a lock.

A slot holds seven numbers and a check: their XOR with the question's 64-bit key. A slot that was
overwritten, or is half written, fails the check and is computed again. Every answer depends on its
question alone, so what the table holds changes no result.
"""

import numpy as np

from nedag.arrays import Ints
from nedag.compiled import kernel

WORDS = 7
_PROBES = 4


def empty_memo(bits: int) -> Ints:
    """Room for 2**bits answers, of 64 bytes each."""
    return np.zeros((2**bits, WORDS + 1), dtype=np.int64)


@kernel
def recall(memo: Ints, key: int, answer: Ints) -> bool:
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
def remember(memo: Ints, key: int, answer: Ints) -> None:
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
