"""The metric views, held to the same quantities worked out from the fits in pandas."""

from itertools import combinations

import numpy as np
import pytest
from cohorts import PROTOCOL, build_cohort, examples, write_networks

METHODS = [row["method"] for row in PROTOCOL]
COMPARISON = ["network_id", "baseline_id", "treatment_id"]


def by_method(relation, unit, value):
    rows = examples().sql(f"from {relation} semi join (from eligibility where eligible) using (network_id)").df()
    return rows.pivot(index=unit, columns="method", values=value)[METHODS]


def differences(relation, unit, method, reference):
    query = f"from {relation} where method = '{method}' and reference_method = '{reference}'"
    return examples().sql(query).df().set_index(unit).sort_index()


@pytest.mark.parametrize(("reference", "method"), list(combinations(METHODS, 2)))
def test_differences_are_the_later_method_against_the_earlier(reference, method):
    log_or, se = (by_method("estimates", COMPARISON, value) for value in ("log_or", "se"))
    ours = differences("estimate_differences", COMPARISON, method, reference)
    raw = log_or[method] - log_or[reference]
    assert list(ours.index) == list(raw.index)
    np.testing.assert_allclose(ours["log_or_difference"], raw)
    np.testing.assert_allclose(ours["log_or_turned_difference"], raw * np.sign(log_or.mean(axis=1)))
    np.testing.assert_allclose(ours["se_ratio"], se[method] / se[reference])

    treatment = ["network_id", "treatment_id"]
    ours = differences("ranking_differences", treatment, method, reference)
    for value in ("rank", "sucra"):
        table = by_method("rankings", treatment, value)
        np.testing.assert_allclose(ours[f"{value}_difference"], table[method] - table[reference])


def test_a_tau2_of_zero_is_kept_and_counted():
    tau2 = by_method("fits", "network_id", "tau2")
    zeros = int((tau2["csm3"] == 0).sum())
    assert 0 < zeros < len(tau2)
    ours = differences("heterogeneity_ratios", "network_id", "csm3", "csm1")
    np.testing.assert_allclose(ours["tau2_ratio"], tau2["csm3"] / tau2["csm1"])
    assert ours["is_zero"].sum() == zeros
    limits = differences("limits_of_agreement", ["metric", "factor"], "csm3", "csm1").loc["log_tau2", "none"]
    kept = ours[~ours["prior_driven"]]
    assert (limits["n_units"], limits["n_zero"]) == ((~kept["is_zero"]).sum(), kept["is_zero"].sum())
    assert limits["n_prior_driven"] == len(tau2) - len(kept) > 0


def test_rank_swaps_are_the_pairs_in_opposite_order():
    sucra, mcse = (by_method("rankings", ["network_id", "treatment_id"], value) for value in ("sucra", "sucra_mcse"))
    expected = {}
    for a, b in ((a, b) for a in sucra.index for b in sucra.index if a[0] == b[0]):
        gap, error = sucra.loc[a] - sucra.loc[b], mcse.loc[a] + mcse.loc[b]
        if gap["asm1"] > 0 > gap["csm1"]:
            expected[*a, b[1]] = bool((gap.abs() < 2 * error)[["asm1", "csm1"]].any())
    ours = differences("rank_swaps", ["network_id", "treatment_id", "rival_id"], "asm1", "csm1")
    assert set(expected.values()) == {True, False}
    assert ours["is_within_noise"].to_dict() == expected


def test_tertiles_are_over_networks_and_equal_values_share_one(tmp_path):
    sizes = dict(zip("abcdef", (3, 3, 3, 4, 5, 6), strict=True))
    db = build_cohort(write_networks(tmp_path, {name: list("uvwxyz")[:size] for name, size in sizes.items()}))
    tertiles = dict(
        db.sql("select factor, list(tertile order by network_id) from network_factors group by 1").fetchall()
    )
    # The values are 3/2 three times, 4/3, 5/4 and 6/5: the upper cut falls on the tie.
    assert tertiles["treatments_per_comparison"] == [2, 2, 2, 2, 1, 1]
    assert tertiles["studies_per_comparison"] == [1] * 6
