"""What the kernels read. Symbols: d variables, D features in all, m sample rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nedag.arrays import Bools, Floats, Ints

Singles = NDArray[np.float32]


class Moments(NamedTuple):
    """Sums over all rows. Variable k has the features from `start[k]` up to `start[k + 1]`.

    grams    (views, D, D)  centred; targets that experiments leave the same rows share a view
    gram_of  (d,)  each target's view
    rows     (d,)  each target's number of rows, less what centring and adjusting use up
    outputs  (d,)  how many of its first features stand for a variable as a target
    nested   (d,)  whether any leading features may serve alone: a line, then ever rougher curves
    """

    grams: Floats
    gram_of: Ints
    rows: Floats
    start: Ints
    outputs: Ints
    nested: Bools


class Sample(NamedTuple):
    """Some rows, for the scores that moments cannot give.

    features  (D, m)
    own       (d, more than m)  whether a row counts towards the variable's own likelihood
    spread    (d, m)  offsets that spread tied values out
    level     (d, more than m)  the number of a row's value, or of its group of values
    levels    (d,)  how many there are; 0 for a variable without ties
    shares    (d, levels)  each level's share of the rows, a little evened out
    coding    (d, levels, outputs)  the outputs at each level
    dense     (d,)  whether its noise may have a density of any shape
    counted   (d,)  whether its levels are all that it is, so that a table of counts can score it
    """

    features: Singles
    own: Bools
    spread: Singles
    level: NDArray[np.int16]
    levels: Ints
    shares: Floats
    coding: Floats
    dense: Bools
    counted: Bools


class Rules(NamedTuple):
    """What one search may do. Unlike elsewhere, matrices are [target, source].

    price     the nats that an edge must gain
    bound     whether two variables must keep their order
    required  (d, any)  each target's required parents, then −1
    partners  (d, any, 2)  variables worth trying as joint causes, then −1
    keys      (3, d)  random: for a variable as a parent, as a required one, and as a target
              with its prices
    joint     whether parents may act together
    """

    allowed: Bools
    price: Floats
    bound: Bools
    required: Ints
    partners: Ints
    keys: Ints
    joint: bool
