"""What differs between two groups."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from nedag import NedagError, compare_groups
from nedag.tables import table_from_frame

ROWS = 200


def group(name, seed, *, fades=1.0, turns=1.0, shift=0.0, rows=ROWS):
    """a → b → c → sick, and a → d. `fades` scales b → c, and `turns` a → d."""
    rng = np.random.default_rng(seed)
    a, *noise = rng.normal(size=(4, rows))
    a += shift
    b = 1.5 * np.sin(a) + 0.6 * noise[0]
    c = fades * b + 0.7 * noise[1] + shift
    d = turns * np.tanh(a) * 1.5 + 0.7 * noise[2]
    sick = np.where(rng.random(rows) < expit(1.5 * c - shift), "yes", "no")
    return pd.DataFrame({"a": a, "b": b, "c": c, "d": d, "sick": sick, "tissue": name})


def differing(found):
    return {"".join(sorted((link.source, link.target))) for link in found.links if link.differs}


def test_a_removed_edge_and_a_changed_sign_are_found_with_each_groups_curve():
    frame = pd.concat([group("normal", 0), group("tumour", 1, fades=0, turns=-1)])
    frame.iloc[::17, 2] = np.nan
    known = {"tiers": [["tissue", "a"], ["b"], ["c", "d"], ["sick"]], "required": [["tissue", "c"]]}
    found = compare_groups(frame, "tissue", known)
    assert differing(found) == {"bc", "ad"}
    assert (np.diff([link.adjusted_p for link in found.links]) >= 0).all()
    assert [(each.level, each.rows) for each in found.groups] == [("normal", 200), ("tumour", 200)]
    slopes = {
        link.target: [np.polyfit(curve.x, curve.mean, 1)[0] for curve in link.curves]
        for link in found.links
        if link.differs
    }
    np.testing.assert_allclose(slopes["c"], [1, 0], atol=0.2)
    flat = next(link for link in found.links if link.target == "c").curves[1]
    assert "no clear effect" in flat.meaning
    assert flat.high[0] - flat.low[0] > 0.2
    assert slopes["d"][0] > 0.4 > -0.4 > slopes["d"][1]


def test_means_and_spreads_alone_give_nothing():
    early = group("tumour", 3, shift=1.0, rows=80)
    late = group("tumour", 4)
    late[["a", "b"]] += 1.5
    late["d"] += np.random.default_rng(0).normal(0, 2, ROWS)
    for other in (early, late):
        found = compare_groups(pd.concat([group("normal", 2), other]), "tissue")
        assert len(found.links) >= 4
        assert differing(found) == set()


def test_slopes_that_vary_among_few_subjects_are_no_difference_between_their_groups():
    slopes = {"p": (0.2, 1.8, 2.0), "q": (0.1, 0.3, 1.7)}
    frame = pd.concat(
        group(name, [ord(name), at], fades=slope, rows=100).assign(mouse=f"{name}{at}")
        for name, own in slopes.items()
        for at, slope in enumerate(own)
    )
    assert "bc" in differing(compare_groups(frame.drop(columns="mouse"), "tissue"))
    assert (
        differing(compare_groups(table_from_frame(frame, {"subject": "mouse"}), "tissue")) == set()
    )


def test_two_levels_are_chosen_among_more_and_a_bad_choice_names_the_remedy():
    sizes = {1: 60, 2: 60, 3: 9}
    frame = pd.concat(group(name, name, turns=3 - 2 * name, rows=n) for name, n in sizes.items())
    found = compare_groups(frame, "tissue", levels=[2, 1])
    assert ([each.level for each in found.groups], differing(found)) == (["2", "1"], {"ad"})
    assert "9 rows" in next(n.message for n in found.notices if n.code == "other_groups")
    for column, levels, words in (
        ("tissue", [], "holds 1, 2 and 3. Give two"),
        ("tissue", ["1", "3"], "is 3 in 9 rows"),
        ("Tisue", [], 'Did you mean "tissue"'),
        ("a", [], "129 different values"),
    ):
        with pytest.raises(NedagError, match=words):
            compare_groups(frame, column, levels=levels)


def test_a_yes_or_no_outcome_that_loses_its_cause_is_found():
    tumour = group("tumour", 6)
    tumour["sick"] = np.random.default_rng(0).permutation(tumour["sick"])
    assert differing(compare_groups(pd.concat([group("normal", 5), tumour]), "tissue")) == {"csick"}


def test_a_table_with_no_link_has_nothing_to_test():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 2)), columns=["a", "b"])
    assert compare_groups(noise.assign(tissue=["x", "y"] * 40), "tissue").links == []
