"""The sampled density is the plain PyMC model's plus the Jacobian, and that model is the one the method states."""

import ctypes

import numpy as np
import pymc as pm
import pytest
from scipy import stats
from scipy.special import log_expit, log_ndtr

from nmaw.models.jobs import FitJob
from nmaw.models.methods import METHODS
from nmaw.models.sampler.callbacks import callbacks
from nmaw.models.sampler.whitening import Whitening


@pytest.fixture(params=[(0, -1.0), (1, -5.0), (2, 5.0)], ids=["common", "rare", "almost all"])
def network(request, random_arms, network_of):
    arms = random_arms(*request.param)
    is_extreme = request.param[1] != -1
    if is_extreme:  # A treatment with no events, or only events.
        arms.loc[len(arms)] = "s0", "extreme", 50 * (request.param[1] > 0), 50
    network = network_of(arms)
    if is_extreme:
        assert (abs(np.bincount(network.study, network.one_sided)) == network.study_sizes).any()
    return network


@pytest.fixture(params=[id_ for id_, method in METHODS.items() if method.is_bayesian])
def method(request):
    return METHODS[request.param]


@pytest.fixture
def data(network, method):
    return method.data(FitJob(network, method))


@pytest.fixture
def whitening(network, method, data):
    """With arbitrary warps, since the density must be exact for any."""
    whitening = Whitening(network, method, data)
    warps, rng = whitening.work.warps, np.random.default_rng(3)
    for name in ("left", "right", "knee", "sharpness"):
        warps[name] = np.where(warps["wall_width"], warps[name], rng.uniform(0.3, 1.2, len(warps)))
    return whitening


def evaluate(whitening, z):
    """The log density and gradient as nutpie gets them, and the parameters."""
    gradient, value = np.empty_like(z), np.empty(1)
    pointers = (array.ctypes.data_as(ctypes.POINTER(ctypes.c_double)) for array in (z, gradient, value))
    assert callbacks()[0].ctypes(len(z), *pointers, whitening.target.header.ctypes.data) == 0
    return value[0], gradient, whitening.work.parameters.copy()


def derivative(function, z, step=1e-5):
    return np.array([(function(z + shift) - function(z - shift)) / (2 * step) for shift in step * np.eye(len(z))])


def points(whitening):
    return np.random.default_rng(4).normal(size=(3, len(whitening.work.parameters)))


def split(whitening, parameters):
    return np.split(parameters, [whitening.work.n_variances, len(whitening.work.warps)])


def test_sampled_density_is_pymcs_plus_the_jacobian(whitening, network, method, data):
    with pm.Model() as model:
        method.declare(data)
    model = pm.model.transform.conditioning.remove_value_transforms(model)
    plain = model.compile_logp(mode="FAST_COMPILE")
    for z in points(whitening):
        sampled, _, parameters = evaluate(whitening, z)
        variances, effects, predictors = split(whitening, parameters)
        names = np.array([variance.name for variance in method.variances(network)])
        values = {name: variances[names == name].squeeze() for name in set(names)}
        _, log_jacobian = np.linalg.slogdet(derivative(lambda z: evaluate(whitening, z)[2], z))
        expected = plain({**values, "effects": effects, "predictors": predictors}) + log_jacobian
        assert sampled == pytest.approx(expected, abs=1e-5)


def test_gradient_is_that_of_the_density(whitening):
    for z in points(whitening):
        expected = derivative(lambda z: evaluate(whitening, z)[0], z)
        assert evaluate(whitening, z)[1] == pytest.approx(expected, abs=1e-4, rel=1e-5)


def textbook_density(network, method, variances, effects, predictors):
    """With SciPy's distributions and each study's full covariance matrix."""
    sd, method = method.effect_sd(network), method.id
    total = stats.norm.logpdf(np.append(effects[0], effects[1:] - effects[0] * (method == "csm4")), 0, sd).sum()
    for study in np.unique(network.study):
        eta, treatment = predictors[network.study == study], network.treatment[network.study == study]
        m = len(eta)
        if method == "csm4":
            covariance = variances[1] ** 2 + variances[0] ** 2 / 2 * np.eye(m)
            total += stats.multivariate_normal.logpdf(eta, effects[treatment], covariance)
        elif method.startswith("csm"):
            d = np.append(0, effects)[treatment]
            covariance = variances[0] ** 2 * (np.eye(m - 1) + 1) / 2
            total += stats.norm.logpdf(eta[0], 0, sd)
            total += stats.multivariate_normal.logpdf(eta[1:] - eta[0], d[1:] - d[0], covariance)
        else:
            sigma, rho = np.broadcast_to(variances[:-1], len(effects))[treatment], variances[-1]
            covariance = np.outer(sigma, sigma) * (rho + (1 - rho) * np.eye(m))
            total += stats.multivariate_normal.logpdf(eta, effects[treatment], covariance)
    if method == "csm2":
        tau = variances[0]
        total += stats.norm.logpdf(np.log(tau**2), -2.01, 1.64) - np.log(tau)
    log_risk = log_expit if method.startswith("csm") else log_ndtr
    non_events = network.participants - network.events
    return total + network.events @ log_risk(predictors) + non_events @ log_risk(-predictors)


def test_model_is_the_textbook_one_up_to_a_constant(whitening, network, method):
    differences = []
    for z in points(whitening):
        sampled, _, parameters = evaluate(whitening, z)
        _, log_jacobian = np.linalg.slogdet(derivative(lambda z: evaluate(whitening, z)[2], z))
        differences.append(sampled - log_jacobian - textbook_density(network, method, *split(whitening, parameters)))
    assert np.ptp(differences) < 1e-5
