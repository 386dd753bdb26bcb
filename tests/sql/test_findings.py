"""The findings, held to textbook formulas and to warehouses that really differ as each sensitivity analysis says."""

import numpy as np
import pandas as pd
import pytest
from cohorts import build_cohort, examples, write_csv, write_networks
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

PAIR = "method = 'asm2' and reference_method = 'csm1'"


def frame(query, db=None):
    return (db or examples()).sql(query).df()


def row(query):
    (found,) = frame(query).itertuples()
    return found


def analysis(db, scenario):
    columns = "outcome, method, n_networks, estimate, ci_low, ci_high"
    return frame(f"select {columns} from sensitivity_analyses where scenario = '{scenario}' order by all", db)


def test_limits_of_agreement_are_the_mean_and_two_sd():
    logs = np.log(frame(f"from estimate_differences where {PAIR}")["se_ratio"])
    ours = row(f"from limits_of_agreement where {PAIR} and metric = 'log_se' and factor = 'none'")
    assert (ours.lower_limit, ours.upper_limit) == pytest.approx(logs.mean() + np.array([-2, 2]) * logs.std())


def test_multilevel_terms_are_plain_means_and_slopes_in_balanced_data():
    rows = frame(f"from estimate_differences join network_covariates using (network_id) where {PAIR}")
    effects = frame("from multilevel_effects where method = 'asm2'").set_index(["metric", "factor", "term"])
    turned = effects.loc["log_or_turned", "none", "method"]
    assert turned["estimate"] == pytest.approx(rows["log_or_turned_difference"].mean())
    assert turned["equal_estimate"] == pytest.approx(
        rows.groupby("network_id")["log_or_turned_difference"].mean().mean()
    )
    centred = rows["rare_arm_share"] - rows.groupby("network_id")["rare_arm_share"].first().mean()
    line = stats.linregress(centred, np.log(rows["se_ratio"]))
    terms = effects["estimate"].sort_index().loc["log_se", "rare_arm_share"]
    assert (terms["method"], terms["interaction"]) == pytest.approx((line.intercept, line.slope))


@pytest.mark.parametrize(("decision", "top"), [("best_treatment", 1), ("top_three", 3)])
def test_a_decision_per_network_has_wilsons_interval(decision, top):
    networks = [ranks for _, ranks in frame(f"from ranking_differences where {PAIR}").groupby("network_id")]
    changed = [
        set(n.index[n["rank"] <= top]) != set(n.index[n["reference_rank"] <= top]) for n in networks if len(n) > top
    ]
    ours = row(f"from decision_changes where {PAIR} and decision = '{decision}' and factor = 'none'")
    assert (ours.n_changed, ours.n_units) == (sum(changed), len(changed))
    assert (ours.ci_low, ours.ci_high) == pytest.approx(proportion_confint(sum(changed), len(changed), method="wilson"))


def test_decisions_per_comparison_are_counted_and_allow_for_clustering():
    rows = frame(f"from estimate_differences where {PAIR}")
    own, other = rows["excludes_no_effect"], rows["reference_excludes_no_effect"]
    expected = {
        "direction": np.sign(rows["log_or"]) != np.sign(rows["reference_log_or"]),
        "significance": own != other,
        "significance_lost": ~own[other],
    }
    for decision, changed in expected.items():
        ours = row(f"from decision_changes where {PAIR} and decision = '{decision}' and factor = 'none'")
        share = changed.mean()
        variance = ((changed - share).groupby(rows["network_id"]).sum() ** 2).sum() / len(changed) ** 2
        size = min(len(changed), share * (1 - share) / variance)
        assert (ours.n_changed, ours.n_units) == (changed.sum(), len(changed))
        assert (ours.ci_low, ours.ci_high) == pytest.approx(proportion_confint(share * size, size, method="wilson"))


def test_noise_is_measured_against_both_methods_errors():
    rows = frame("from estimates semi join compared_networks using (network_id)")
    wide = rows.pivot(index=["network_id", "baseline_id", "treatment_id"], columns="method")
    error = np.hypot(wide["log_or_mcse", "csm1"], wide["log_or_mcse", "csm2"])
    within = (wide["log_or", "csm2"] - wide["log_or", "csm1"]).abs() < 2 * error
    assert row("from monte_carlo_noise where quantity = 'log_or' and method = 'csm2'").n_within_noise == within.sum()


@pytest.mark.parametrize(("scenario", "threshold"), [("with_inconsistent", 0), ("threshold_0.20", 0.2)])
def test_a_threshold_scenario_equals_a_run_at_that_threshold(scenario, threshold):
    rerun = build_cohort("examples", threshold=threshold)
    pd.testing.assert_frame_equal(analysis(examples(), scenario), analysis(rerun, "main"))


def test_other_scenarios_and_unconverged_fits(tmp_path):
    source = write_networks(tmp_path, dict.fromkeys(["a", "b", "c", "failed", "rounded", "stuck", "zero"], "wxyz"))
    with (source / "rounded.csv").open("a") as file:
        file.write("extra,w,20.4,100\nextra,x,30,100\n")
    with (source / "zero.csv").open("a") as file:
        file.write("extra,w,20,100\nextra,v,0,100\n")

    def spoil(records):
        records["stuck", "asm2"]["status"] = "not_converged"
        records["failed", "csm1"] |= {"status": "failed", "estimates": None, "treatments": None}

    db = build_cohort(source, edit=spoil)
    assert sorted(frame("from compared_networks", db)["network_id"]) == ["a", "b", "c", "rounded", "zero"]
    sizes = frame("from sensitivity_analyses where method = 'asm1'", db).set_index(["scenario", "outcome"])[
        "n_networks"
    ]
    assert sizes["without_repaired", "log_se"] == sizes["without_prior_driven", "best_treatment"] == 4
    supported = frame(f"from estimate_differences where {PAIR} and not prior_driven", db)
    assert len(supported) == 5 * 6
    ours = analysis(db, "without_prior_driven").set_index(["outcome", "method"])
    assert ours.loc[("log_or", "asm2"), "estimate"] == pytest.approx(supported["log_or_difference"].mean())


def test_the_catalogues_directions_equal_a_run_without_the_corrections(tmp_path):
    def mislabel(db):
        db.execute("update records set is_catalogued = true, direction = 'harmful'")

    source = write_networks(tmp_path, dict.fromkeys("abcde", "uvwxyz"))
    corrected = build_cohort(source, edit_raw=mislabel)
    write_csv(source / "labels.csv", [("network_id", "field", "value")])
    uncorrected = build_cohort(source, edit_raw=mislabel)
    pd.testing.assert_frame_equal(analysis(corrected, "catalogue_labels"), analysis(uncorrected, "main"))
    assert not analysis(corrected, "main").equals(analysis(uncorrected, "main"))
