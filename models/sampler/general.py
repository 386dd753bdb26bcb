"""NUTS on a PyMC model as it stands, with no whitening. The model is compiled for each network."""

import warnings
from typing import Any

import numpy as np
import nutpie
import pymc as pm
import pytensor

from nmaw.models.jobs import FitJob
from nmaw.models.kinds.base import FaultyMethod
from nmaw.models.network import Floats
from nmaw.models.sampler.posterior import Posterior
from nmaw.models.sampler.sampling import TARGET_ACCEPTS, Chain, Sampler

WARM_UP = 500


class GeneralSampler(Sampler):
    def __init__(self, job: FitJob, model: pm.Model, order: list[int]) -> None:
        """`order` has each treatment's position in the model's `log_odds`."""
        super().__init__(job.settings.ess, job.random_generator())
        self.network, self.order = job.network, order
        self.variances = ["tau"] if "tau" in model.named_vars else []
        # Without fastmath a seed settles the draws. Numba needs neither a C++ compiler nor PyTensor's BLAS.
        with pytensor.config.change_flags(numba__fastmath=False, cxx=""), warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*BLAS")
            self.compiled = nutpie.compile_pymc_model(model, var_names=["log_odds", *self.variances])

    def chain(self, length: int) -> Chain:
        trace: Any = nutpie.sample(
            self.compiled,
            draws=length,
            tune=WARM_UP * (1 + self.caution),
            chains=1,
            cores=1,
            seed=int(self.rng.integers(2**63)),
            target_accept=TARGET_ACCEPTS[self.caution],
            progress_bar=False,
        )
        log_odds, *variances = (trace.posterior[name].values[0] for name in ["log_odds", *self.variances])
        steps = trace.sample_stats.n_steps.sum() + trace.warmup_sample_stats.n_steps.sum()
        draws = np.column_stack([log_odds[:, self.order], *variances]).astype(float)
        return Chain(draws, int(trace.sample_stats.diverging.sum()), int(steps))

    def posterior(self, draws: Floats, divergences: int) -> Posterior:
        log_odds, variances = np.split(draws, [self.network.n_treatments])
        if not np.isfinite(draws).all():
            raise FaultyMethod("A draw of log_odds or tau is not a finite number.")
        if (variances < 0).any():
            raise FaultyMethod("A draw of tau is negative: it must be a standard deviation.")
        posterior = Posterior(self.network, log_odds, variances, [(name, None) for name in self.variances], divergences)
        spreads = posterior.for_each_pair(lambda log_or: np.ptp(log_or, axis=(1, 2)))
        if not np.append(spreads, np.ptp(variances, axis=(1, 2))).all():
            raise FaultyMethod("tau, or the difference of two treatments' log_odds, is the same in every draw.")
        return posterior
