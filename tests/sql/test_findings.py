"""The findings, held to textbook formulas and to warehouses that really differ as each sensitivity analysis says."""

import numpy as np
import pandas as pd
import pytest
from cohorts import add_arms, build_cohort, examples, fail, write_csv, write_networks
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

PAIR = "method = 'asm2' and reference_method = 'csm1'"
SUPPORTED = f"{PAIR} and not prior_driven"


def frame(query, db=None):
    return (db or examples()).sql(query).df()


def row(query):
    (found,) = frame(query).itertuples()
    return found


def analysis(db, scenario):
    columns = "outcome, method, n_networks, estimate, ci_low, ci_high"
    return frame(f"select {columns} from sensitivity_analyses where scenario = '{scenario}' order by all", db)


def test_limits_of_agreement_are_the_mean_and_two_sd():
    logs = np.log(frame(f"from estimate_differences where {SUPPORTED}")["se_ratio"])
    ours = row(f"from limits_of_agreement where {PAIR} and metric = 'log_se' and factor = 'none'")
    assert (ours.lower_limit, ours.upper_limit) == pytest.approx(logs.mean() + np.array([-2, 2]) * logs.std())
    assert ours.median_abs_difference == pytest.approx(logs.abs().median())
    every = np.log(frame(f"from estimate_differences where {PAIR}")["se_ratio"])
    assert ours.n_prior_driven == len(every) - len(logs) > 0
    assert ours.literal_upper == pytest.approx(every.mean() + 2 * every.std())


def test_a_mean_has_one_value_in_the_models_the_limits_and_the_headlines():
    rows = frame("""
        select metric, method, mean_difference, effects.estimate, main.estimate as main, ln(value) as headline
        from limits_of_agreement
        join multilevel_effects as effects using (metric, factor, method)
        join (select outcome as metric, * from sensitivity_analyses where scenario = 'main') as main
            using (metric, method)
        left join headline_results on name = metric || '_' || method
        where factor = 'none' and term = 'method' and reference_method = 'csm1'""")
    assert rows["metric"].value_counts().to_dict() == {"log_or": 4, "log_se": 4, "log_tau2": 2}
    for column in ("estimate", "main", "headline"):
        known = rows.dropna(subset=column)
        np.testing.assert_allclose(known[column], known["mean_difference"], atol=1e-8)


@pytest.mark.parametrize("value", ["rank", "sucra"])
def test_a_mean_absolute_difference_is_its_own_methods_alone(value):
    rows = frame(f"select *, abs({value}_difference) as size from ranking_differences where {SUPPORTED}")
    model = f"metric = 'abs_{value}_difference' and factor = 'none' and method = 'asm2'"
    variances, networks = row(f"from multilevel_models where {model}"), rows.groupby("network_id")["size"]
    weights = 1 / (variances.network_variance + variances.residual_variance / networks.size())
    ours = row(f"from multilevel_effects where {model}")
    assert ours.estimate == pytest.approx(np.average(networks.mean(), weights=weights))
    assert ours.equal_estimate == pytest.approx(networks.mean().mean())


@pytest.mark.parametrize(
    ("low", "high", "mcse", "side"),
    [(-3, -1, 0.4, -1), (-3, -1, 0.6, 0), (1, 3, 0.4, 1), (1, 3, 0.6, 0), (-1, 1, 0, 0)],
)
def test_a_verdict_allows_for_monte_carlo_error(low, high, mcse, side):
    assert row(f"select clear_side({low}, {high}, {mcse}) as side").side == side


def test_a_change_of_best_treatment_has_three_grades(tmp_path):
    # By network: the SUCRAs of x and y under csm1 and under asm2, and whether asm2's interval separates the two.
    cases = {
        "same": ((0.9, 0.6), (0.9, 0.6), True),
        "noise": ((0.9, 0.6), (0.75, 0.751), True),
        "near": ((0.9, 0.6), (0.6, 0.9), False),
        "far": ((0.9, 0.6), (0.6, 0.9), True),
    }

    def set_results(records):
        for network_id, (by_csm1, by_asm2, separates) in cases.items():
            for method, sucras in (("csm1", by_csm1), ("asm2", by_asm2)):
                record = records[network_id, method]
                for each in record["treatments"]:
                    each["sucra_if_beneficial"] = dict(zip("wxy", (0, *sucras), strict=True))[each["treatment_id"]]
                for pair in record["estimates"]:
                    is_clear = pair["baseline_id"] == "w" or (separates and method == "asm2")
                    pair |= {"ci_low": 0.1 if is_clear else -1, "ci_high": 1}

    db = build_cohort(write_networks(tmp_path, dict.fromkeys(cases, "wxy")), edit=set_results)
    query = f"""
        select decision, list(network_id order by network_id) from decision_counts
        where variant = 'main' and {PAIR} and decision like 'best%' and n_changed group by decision"""
    assert dict(db.sql(query).fetchall()) == {
        "best_treatment": ["far", "near", "noise"],
        "best_beyond_noise": ["far", "near"],
        "best_separated": ["far"],
    }


def test_the_largest_of_each_overlapping_group_is_kept(tmp_path):
    trials = {
        "a": range(6),
        "b": range(3, 10),
        "c": range(8, 12),
        "apart": [0, 20, 21],
        "small": range(30, 34),
        "small2": range(30, 35),
    }
    write_networks(tmp_path, dict.fromkeys(trials, "xy"))
    for network_id, numbers in trials.items():
        size = 49 if network_id.startswith("small") else 50
        arms = [(k, treatment, 5 + k + more, size) for k in numbers for more, treatment in enumerate("xy")]
        write_csv(tmp_path / f"{network_id}.csv", [("study", "treatment", "events", "participants"), *arms])
    db = build_cohort(tmp_path)
    assert db.sql("from overlapping_networks order by all").fetchall() == [("a", "b"), ("c", "b")]
    assert set(analysis(db, "without_overlap").query("outcome == 'log_se'")["n_networks"]) == {4}


def test_multilevel_terms_are_plain_means_and_slopes_in_balanced_data():
    rows = frame(f"from estimate_differences join network_covariates using (network_id) where {SUPPORTED}")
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
    networks = [ranks for _, ranks in frame(f"from ranking_differences where {SUPPORTED}").groupby("network_id")]
    changed = [
        set(n.index[n["rank"] <= top]) != set(n.index[n["reference_rank"] <= top]) for n in networks if len(n) > top
    ]
    ours = row(f"from decision_changes where {PAIR} and decision = '{decision}' and factor = 'none'")
    assert (ours.n_changed, ours.n_units) == (sum(changed), len(changed))
    assert (ours.ci_low, ours.ci_high) == pytest.approx(proportion_confint(sum(changed), len(changed), method="wilson"))


def test_decisions_per_comparison_are_counted_and_allow_for_clustering():
    rows = frame(f"from estimate_differences where {SUPPORTED}")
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
    rows = frame("from estimates semi join compared_networks using (network_id) where not prior_driven")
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
    add_arms(source / "rounded.csv", ("extra", "w", 20.4, 100), ("extra", "x", 30, 100))
    add_arms(source / "zero.csv", ("extra", "w", 20, 100), ("extra", "v", 0, 100))
    add_arms(source / "a.csv", ("extra", "w", 20, 100), ("extra", "single", 25, 100))

    def spoil(records):
        records["stuck", "asm2"]["status"] = "not_converged"
        fail(records["failed", "csm1"])

    db = build_cohort(source, edit=spoil)
    assert sorted(frame("from compared_networks", db)["network_id"]) == ["a", "b", "c", "rounded", "zero"]
    sizes = frame("from sensitivity_analyses where method = 'asm1'", db).set_index(["scenario", "outcome"])[
        "n_networks"
    ]
    assert sizes["without_repaired", "log_se"] == sizes["main", "best_treatment"] == 4
    assert (sizes["with_prior_driven", "best_treatment"], sizes["without_single_arm", "best_treatment"]) == (5, 3)
    # Treatments are left out for every method, and not only for asm2.
    rows = frame("from estimate_differences where method = 'asm1' and reference_method = 'csm1'", db)
    for scenario, left_out, size in [
        ("with_prior_driven", [], 38),
        ("main", ["v"], 34),
        ("without_single_arm", ["v", "single"], 30),
    ]:
        kept = rows[~rows["baseline_id"].isin(left_out)]
        ours = analysis(db, scenario).set_index(["outcome", "method"]).loc[("log_or", "asm1"), "estimate"]
        assert (len(kept), ours) == (size, pytest.approx(kept["log_or_difference"].mean()))


def test_the_catalogues_directions_equal_a_run_without_the_corrections(tmp_path):
    def mislabel(db):
        db.execute("update records set is_catalogued = true, direction = 'harmful'")

    source = write_networks(tmp_path, dict.fromkeys("abcde", "uvwxyz"))
    corrected = build_cohort(source, edit_raw=mislabel)
    write_csv(source / "labels.csv", [("network_id", "field", "value")])
    uncorrected = build_cohort(source, edit_raw=mislabel)
    pd.testing.assert_frame_equal(analysis(corrected, "catalogue_labels"), analysis(uncorrected, "main"))
    assert not analysis(corrected, "main").equals(analysis(uncorrected, "main"))
