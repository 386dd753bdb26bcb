import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from nmaw.models.study.multilevel import NotEstimable, Sums, compare_methods


def simulate(seed, n_networks=12, most_units=6, n_methods=5, unit_sd=0.7):
    """Each network's responses, by unit and method, and the factor."""
    rng = np.random.default_rng(seed)
    factor = rng.uniform(size=n_networks)
    networks = []
    for value in factor:
        n_units = rng.integers(1, most_units + 1)
        by_method = rng.normal() + rng.normal(np.arange(n_methods) * value / 5, 0.1)
        networks.append(by_method + rng.normal(0, unit_sd, (n_units, 1)) + rng.normal(0, 0.4, (n_units, n_methods)))
    return networks, factor


def sums(networks):
    """Every response has a Monte Carlo error of 0.01."""
    rows = [
        (
            len(y),
            y.mean(0),
            np.full(y.shape[1], 0.01 / len(y) ** 0.5),
            y.var(0).sum() * len(y),
            y.mean(1).var() * y.size,
        )
        for y in networks
    ]
    return Sums(*map(np.array, zip(*rows, strict=True)))


def frame(networks, factor):
    x = factor - factor.mean()
    rows = [(g, x[g], *place, value) for g, y in enumerate(networks) for place, value in np.ndenumerate(y)]
    return pd.DataFrame(rows, columns=["network", "x", "unit", "method", "response"])


def mixedlm(formula, data, **random):
    return smf.mixedlm(formula, data, groups="network", re_formula="1", **random).fit(method="powell", ftol=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_mixedlm_on_networks_of_unequal_size(seed):
    networks, factor = simulate(seed, n_networks=20)
    ours = compare_methods(sums(networks), factor)
    theirs = mixedlm("response ~ C(method) * x", frame(networks, factor), vc_formula={"unit": "0 + C(unit)"})
    assert ours.estimate.ravel() == pytest.approx(theirs.fe_params.to_numpy(), abs=1e-5)
    # MixedLM's errors come from the joint Hessian of coefficients and variances, ours from their block of it.
    assert ours.se.ravel() == pytest.approx(theirs.bse_fe.to_numpy(), rel=0.02)
    assert (ours.network_variance, ours.unit_variance, ours.residual_variance) == pytest.approx(
        (theirs.cov_re.iloc[0, 0], theirs.vcomp[0], theirs.scale), rel=1e-3
    )


@pytest.mark.parametrize(("most_units", "n_methods"), [(1, 3), (6, 1)])
def test_one_unit_or_one_method_leaves_a_network_intercept_only(most_units, n_methods):
    networks, factor = simulate(3, 25, most_units, n_methods)
    ours, theirs = compare_methods(sums(networks)), mixedlm("response ~ C(method)", frame(networks, factor))
    assert ours.estimate.ravel() == pytest.approx(theirs.fe_params.to_numpy(), abs=1e-5)
    assert (ours.network_variance, ours.residual_variance) == pytest.approx(
        (theirs.cov_re.iloc[0, 0], theirs.scale), rel=1e-3
    )
    assert ours.unit_variance is None


def test_one_row_for_each_network_is_a_plain_regression():
    networks, factor = simulate(3, n_networks=25, most_units=1, n_methods=1)
    ours, theirs = compare_methods(sums(networks), factor), smf.ols("response ~ x", frame(networks, factor)).fit()
    assert (*ours.estimate.ravel(), *ours.se.ravel()) == pytest.approx((*theirs.params, *theirs.bse))
    assert ours.network_variance is None


def test_errors_equal_those_from_the_dense_covariance():
    networks, factor = simulate(4)
    fit, data = compare_methods(sums(networks), factor), frame(networks, factor)
    design = smf.ols("response ~ C(method) * x", data).exog
    network, unit = data["network"].to_numpy(), data["unit"].to_numpy()
    covariance = (network[:, None] == network) * (fit.network_variance + fit.unit_variance * (unit[:, None] == unit))
    weighted = np.linalg.solve(covariance + fit.residual_variance * np.eye(len(data)), design)
    bread = np.linalg.inv(design.T @ weighted)
    residuals = data["response"].to_numpy() - design @ fit.estimate.ravel()
    scores = pd.DataFrame(weighted * residuals[:, None]).groupby(network).sum().to_numpy()
    assert fit.se.ravel() == pytest.approx(np.sqrt(np.diag(bread)))
    assert fit.mcse.ravel() == pytest.approx(0.01 * np.linalg.norm(weighted @ bread, axis=0))
    assert fit.robust_se.ravel() == pytest.approx(np.sqrt(np.diag(bread @ scores.T @ scores @ bread) * 12 / 11))


def test_equal_weighting_is_the_paired_t_interval_of_network_means():
    data = sums(simulate(5)[0])
    low, high = stats.ttest_rel(data.means[:, 4], data.means[:, 0]).confidence_interval()
    fit = compare_methods(data.equally_weighted())
    assert (fit.estimate[0, 4], fit.robust_margin[0, 4]) == pytest.approx(((low + high) / 2, (high - low) / 2))


@pytest.mark.parametrize("scale", [1e-4, 1e4])
def test_the_units_of_the_response_change_nothing(scale):
    networks, factor = simulate(9)
    plain, scaled = (compare_methods(sums([y * k for y in networks]), factor) for k in (1, scale))
    assert scaled.robust_se == pytest.approx(plain.robust_se * scale, rel=1e-9)
    assert scaled.network_variance == pytest.approx(plain.network_variance * scale**2, rel=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_balanced_variances_are_those_of_anova_whatever_their_sizes(seed):
    rng = np.random.default_rng(seed)
    residual_sd, unit_sd, network_sd = np.cumprod([1, *10 ** rng.uniform(0.3, 1.7, size=2)])
    y = rng.normal(0, network_sd, (8, 1, 1)) + rng.normal(0, unit_sd, (8, 6, 1)) + rng.normal(0, residual_sd, (8, 6, 5))
    fit = compare_methods(sums(y))
    residual = ((y - y.mean(2, keepdims=True) - y.mean((0, 1)) + y.mean()) ** 2).sum() / (47 * 4)
    within_networks = y.mean(2).var(1, ddof=1).mean()
    expected = y.mean((1, 2)).var(ddof=1) - within_networks / 6, within_networks - residual / 5, residual
    assert (fit.network_variance, fit.unit_variance, fit.residual_variance) == pytest.approx(expected, rel=1e-6)


def test_a_variance_can_be_zero():
    networks, factor = simulate(6, unit_sd=0)
    alike_units = [y - 0.9 * (y.mean(1, keepdims=True) - y.mean()) for y in networks]
    ours, theirs = compare_methods(sums(alike_units)), mixedlm("response ~ C(method)", frame(alike_units, factor))
    assert ours.unit_variance == 0
    assert (ours.network_variance, ours.residual_variance) == pytest.approx(
        (theirs.cov_re.iloc[0, 0], theirs.scale), rel=1e-3
    )
    assert compare_methods(sums([y - y.mean() for y in networks])).network_variance == 0


def test_says_why_a_model_cannot_be_estimated():
    networks, factor = simulate(8)
    with pytest.raises(NotEstimable, match="at least 2 networks"):
        compare_methods(sums(networks[:1]))
    with pytest.raises(NotEstimable, match="at least 3 networks"):
        compare_methods(sums(networks[:2]), factor[:2])
    with pytest.raises(NotEstimable, match="same in every network"):
        compare_methods(sums(networks), factor * 0 + 0.1)
    with pytest.raises(NotEstimable, match="no residual variation"):
        compare_methods(sums([0 * y for y in networks]))
    with pytest.raises(NotEstimable, match="no residual variation"):
        compare_methods(sums([y[:, :1] / 7 + np.arange(5) / 3 for y in networks]))
