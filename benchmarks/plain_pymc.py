"""The four models as one would write them in PyMC without whitening: non-centred, and sampled by nutpie."""

import time

import numpy as np
import nutpie
import pymc as pm
import pytensor.tensor as pt

from nmaw.models.jobs import FitJob
from nmaw.models.kinds.arm import rho_bounds
from nmaw.models.sampler.posterior import Posterior


def build(job: FitJob) -> pm.Model:
    network, data = job.network, job.method.data(job)
    sd = data.effect_sd
    study, treatment, sizes = network.study, network.treatment, network.study_sizes
    with pm.Model() as model:
        noise = pm.Normal("noise", shape=network.n_arms)
        if job.method.family == "contrast":
            tau = job.method.declare_tau(data)
            effects = pm.Normal("effects", 0, sd, shape=network.n_treatments - 1)
            arm = pt.concatenate([[0.0], effects])[treatment] + tau * noise / np.sqrt(2)
            baseline = pm.Normal("baseline", 0, sd, shape=len(sizes))
            risk = {"logit_p": (baseline - arm[network.baseline_arms])[study] + arm}
        else:
            n_sigmas = network.n_treatments if job.method.has_variance_per_treatment else 1
            sigma = job.method.sigma.declare("sigma", shape=n_sigmas, initval=np.full(n_sigmas, 0.5))
            rho = pm.Uniform("rho", *rho_bounds(network.n_treatments), shape=1)
            mu = pm.Normal("effects", 0, sd, shape=network.n_treatments)
            mean = pt.zeros(len(sizes))[study].inc(noise) / sizes
            correlated = pt.sqrt(1 - rho) * (noise - mean[study]) + (pt.sqrt(1 + (sizes - 1) * rho) * mean)[study]
            risk = {"p": pm.math.invprobit(mu[treatment] + sigma[treatment % n_sigmas] * correlated)}
        pm.Binomial("events", network.participants.astype(int), **risk, observed=network.events.astype(int))
    return model


def sample(job: FitJob) -> tuple[float, float]:
    """The smallest ESS, and the CPU seconds of sampling without compilation, at PyMC's default run length."""
    variances = ["tau"] if job.method.family == "contrast" else ["sigma", "rho"]
    compiled = nutpie.compile_pymc_model(build(job), var_names=[*variances, "effects"])
    start = time.process_time()
    trace = nutpie.sample(compiled, tune=1000, draws=1000, chains=3, cores=1, seed=1, progress_bar=False)
    seconds = time.process_time() - start
    draws = {name: np.moveaxis(np.atleast_3d(trace.posterior[name].values), -1, 0) for name in [*variances, "effects"]}
    stacked = np.concatenate([draws[name] for name in variances])
    return Posterior(job.network, job.method.log_odds(stacked, draws["effects"]), stacked, [], 0).min_ess, seconds
