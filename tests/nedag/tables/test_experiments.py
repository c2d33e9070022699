import numpy as np
import pandas as pd

from nedag.tables import table_from_frame


def named(labels, column="sample"):
    names = ["TP53", "MYC", "STAT3", "HLA-A", "G1", "G12", "RT1"]
    cells = np.random.default_rng(0).normal(size=(4 * len(labels), len(names)))
    return table_from_frame(pd.DataFrame(cells, columns=names).assign(**{column: labels * 4}))


def test_targets_and_the_control_are_read_from_the_names():
    targets = {
        **{label: ["TP53"] for label in ("KO_TP53", "Tp53-/-", "TP53KO", "TP53 knockout")},
        **{"siMYC": ["MYC"], "sgSTAT3_2": ["STAT3"], "shHLA-A#1": ["HLA-A"], "ΔG12": ["G12"]},
        **{"KD-G1_2": ["G1"], "siMYC+siSTAT3": ["MYC", "STAT3"], "siCtrl": [], "WT": []},
    }
    table = named([*targets, "KO_SIRT1"])
    assert table.summary().in_force["targets"] == targets
    (notice,) = [notice for notice in table.notices if notice.code == "likely_targets"]
    assert "the control: siCtrl and WT. No column is named by KO_SIRT1." in notice.message
    assert table.reread(notice.fixes[-1].reading).dataset().intervened is None


def test_names_that_may_be_observed_groups_are_only_offered():
    table = named(["none", "low_MYC", "high_STAT3"])
    assert table.dataset().intervened is None
    (notice,) = [notice for notice in table.notices if notice.code == "likely_targets"]
    assert table.reread(notice.fixes[0].reading).dataset().intervened.sum() == 8
    assert named(["WT", "HeLa KO_MYC 24h", "HeLa KO_G1 24h"]).dataset().intervened is None
    for labels in (["MYC", "TP53", "G1"], ["2-g1-Si", "3-g1-Si"], ["KO_MYC", "liver", "lung"]):
        assert "likely_targets" not in {notice.code for notice in named(labels).notices}
