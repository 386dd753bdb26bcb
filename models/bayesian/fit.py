"""From a job to its posterior."""

from nmaw.models.bayesian.callbacks import callbacks
from nmaw.models.bayesian.compilation import density_address
from nmaw.models.bayesian.posterior import Posterior
from nmaw.models.bayesian.sampling import Sampler
from nmaw.models.bayesian.whitening import Whitening
from nmaw.models.jobs import FitJob
from nmaw.models.priors import effect_sd


def compile_model(method: str) -> None:
    density_address(method)
    callbacks()


def sample_posterior(job: FitJob) -> Posterior:
    whitening = Whitening(job.network, job.method, job.prior, effect_sd(job.network, job.method))
    return Sampler(whitening, job.method, job.settings.ess, job.random_generator()).sample()
