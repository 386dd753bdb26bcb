import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from nmaw.models.methods import METHODS
from nmaw.models.study.multilevel import NotEstimable
from nmaw.models.study.multilevel_terms import compare_methods, network_means


def simulate(seed, n_networks=12, most_units=6, methods=tuple(METHODS), unit_sd=0.7):
    rng = np.random.default_rng(seed)
    factor = pd.Series(rng.uniform(size=n_networks), index=[f"n{i}" for i in range(n_networks)])
    rows = []
    for network_id, value in factor.items():
        by_method = rng.normal() + rng.normal(np.arange(len(methods)) * value / 5, 0.1)
        for unit in range(rng.integers(1, most_units + 1)):
            values = by_method + rng.normal(0, unit_sd) + rng.normal(0, 0.4, len(methods))
            rows += [(network_id, unit, method, y) for method, y in zip(methods, values, strict=True)]
    return pd.DataFrame(rows, columns=["network_id", "unit", "method", "response"]).assign(mcse=0.01), factor


def coefficients(model, field):
    return dict(zip(model.terms, getattr(model.fit, field), strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_mixedlm_on_unbalanced_data(seed):
    data, factor = simulate(seed)
    data = data.sample(frac=0.85, random_state=seed)
    ours = compare_methods(data, factor)
    theirs = smf.mixedlm(
        "response ~ C(method, Treatment('csm1')) * x",
        data.assign(x=data["network_id"].map(factor - factor.mean())),
        groups="network_id",
        re_formula="1",
        vc_formula={"unit": "0 + C(unit)"},
    ).fit(reml=True, method="powell", ftol=1e-12)
    method = "C(method, Treatment('csm1'))[T.{}]"
    names = {"intercept": "Intercept", "factor": "x", "method": method, "interaction": method + ":x"}
    order = [names[term].format(method) for method, term in ours.terms]
    assert len(order) == 10
    assert ours.fit.estimate == pytest.approx(theirs.fe_params[order].to_numpy(), abs=1e-5)
    # MixedLM's errors come from the joint Hessian of coefficients and variances, ours from their block of it.
    assert ours.fit.se == pytest.approx(theirs.bse_fe[order].to_numpy(), rel=0.02)
    assert (ours.fit.network_variance, ours.fit.unit_variance, ours.fit.residual_variance) == pytest.approx(
        (theirs.cov_re.iloc[0, 0], theirs.vcomp[0], theirs.scale), rel=1e-3
    )


def test_means_with_one_intercept_agree_with_mixedlm():
    data, _ = simulate(3, n_networks=25, most_units=1, methods=("csm2", "csm3", "asm1"))
    data = data.sample(frac=0.8, random_state=3)
    ours = compare_methods(data)
    theirs = smf.mixedlm("response ~ 0 + method", data, groups="network_id").fit(method="powell", ftol=1e-12)
    assert ours.fit.estimate == pytest.approx([theirs.fe_params[f"method[{m}]"] for m, _ in ours.terms], abs=1e-5)
    assert ours.fit.network_variance == pytest.approx(theirs.cov_re.iloc[0, 0], rel=1e-3)
    assert ours.fit.unit_variance is None


def test_one_method_alone_has_a_network_intercept_only():
    data, _ = simulate(3, n_networks=25, methods=("csm2",))
    ours = compare_methods(data).fit
    theirs = smf.mixedlm("response ~ 1", data, groups="network_id").fit(method="powell", ftol=1e-12)
    assert ours.estimate == pytest.approx(theirs.fe_params.to_numpy(), abs=1e-5)
    assert (ours.network_variance, ours.residual_variance) == pytest.approx(
        (theirs.cov_re.iloc[0, 0], theirs.scale), rel=1e-3
    )
    assert ours.unit_variance is None


def test_one_row_for_each_network_is_a_plain_regression():
    data, factor = simulate(3, n_networks=25, most_units=1, methods=("csm2",))
    ours = compare_methods(data, factor).fit
    theirs = smf.ols("response ~ x", data.assign(x=data["network_id"].map(factor - factor.mean()))).fit()
    assert (*ours.estimate, *ours.se) == pytest.approx((*theirs.params, *theirs.bse))
    assert ours.network_variance is None


def test_errors_equal_those_from_the_dense_covariance():
    data, _ = simulate(4)
    data = data.sample(frac=0.8, random_state=4)
    model = compare_methods(data)
    fit = model.fit
    design = np.column_stack([(data["method"] == m) | (term == "intercept") for m, term in model.terms]).astype(float)
    network, unit = data["network_id"].to_numpy(str), data["unit"].to_numpy()
    covariance = (network[:, None] == network) * (fit.network_variance + fit.unit_variance * (unit[:, None] == unit))
    weighted = np.linalg.solve(covariance + fit.residual_variance * np.eye(len(data)), design)
    bread = np.linalg.inv(design.T @ weighted)
    residuals = data["response"].to_numpy() - design @ fit.estimate
    scores = pd.DataFrame(weighted * residuals[:, None]).groupby(network).sum().to_numpy()
    assert fit.se == pytest.approx(np.sqrt(np.diag(bread)))
    assert fit.mcse == pytest.approx(0.01 * np.linalg.norm(weighted @ bread, axis=0))
    assert fit.robust_se == pytest.approx(np.sqrt(np.diag(bread @ scores.T @ scores @ bread) * 12 / 11))


def test_equal_weighting_is_the_paired_t_interval_of_network_means():
    data, _ = simulate(5)
    means = data.pivot_table("response", "network_id", "method")
    low, high = stats.ttest_rel(means["asm2"], means["csm1"]).confidence_interval()
    model = compare_methods(network_means(data))
    assert coefficients(model, "estimate")["asm2", "method"] == pytest.approx((low + high) / 2)
    assert coefficients(model, "robust_margin")["asm2", "method"] == pytest.approx((high - low) / 2)


@pytest.mark.parametrize("scale", [1e-4, 1e4])
def test_the_units_of_the_response_change_nothing(scale):
    data, factor = simulate(9)
    plain, scaled = (compare_methods(data.assign(response=data["response"] * k), factor).fit for k in (1, scale))
    assert scaled.robust_se == pytest.approx(plain.robust_se * scale, rel=1e-5)
    assert scaled.network_variance == pytest.approx(plain.network_variance * scale**2, rel=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_balanced_variances_are_those_of_anova_whatever_their_sizes(seed):
    rng = np.random.default_rng(seed)
    residual_sd, unit_sd, network_sd = np.cumprod([1, *10 ** rng.uniform(0.3, 1.7, size=2)])
    y = rng.normal(0, network_sd, (8, 1, 1)) + rng.normal(0, unit_sd, (8, 6, 1)) + rng.normal(0, residual_sd, (8, 6, 5))
    rows = pd.MultiIndex.from_product([range(8), range(6), METHODS], names=["network_id", "unit", "method"])
    fit = compare_methods(pd.DataFrame({"response": y.ravel(), "mcse": 0.0}, rows).reset_index()).fit
    residual = ((y - y.mean(2, keepdims=True) - y.mean((0, 1)) + y.mean()) ** 2).sum() / (47 * 4)
    within_networks = y.mean(2).var(1, ddof=1).mean()
    expected = y.mean((1, 2)).var(ddof=1) - within_networks / 6, within_networks - residual / 5, residual
    assert (fit.network_variance, fit.unit_variance, fit.residual_variance) == pytest.approx(expected, rel=1e-3)


def test_a_variance_can_be_zero():
    data, _ = simulate(6, unit_sd=0)
    group_means = data.groupby(["network_id", "unit"])["response"].transform("mean")
    data["response"] += data.groupby("network_id")["response"].transform("mean") - group_means
    assert compare_methods(data).fit.unit_variance == 0


def test_a_method_seen_in_one_network_has_no_term():
    data, _ = simulate(7)
    model = compare_methods(data[(data["method"] != "csm3") | (data["network_id"] == "n0")])
    assert {method for method, _ in model.terms} == set(METHODS) - {"csm3"}


def test_says_why_a_model_cannot_be_estimated():
    data, factor = simulate(8)
    with pytest.raises(NotEstimable, match="at least 2 networks"):
        compare_methods(data[data["network_id"] == "n0"])
    with pytest.raises(NotEstimable, match="at least 3 networks"):
        compare_methods(data[data["network_id"].isin(["n0", "n1"])], factor)
    with pytest.raises(NotEstimable, match="same in every network"):
        compare_methods(data, factor * 0 + 0.1)
    with pytest.raises(NotEstimable, match="no residual variation"):
        compare_methods(data.assign(response=0.0))
    with pytest.raises(NotEstimable, match="no residual variation"):
        compare_methods(data.assign(response=data["unit"] / 7 + (data["method"] == "asm1") / 3))
