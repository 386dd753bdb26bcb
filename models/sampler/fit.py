"""From a job to its posterior."""

from nmaw.models.jobs import FitJob
from nmaw.models.priors import effect_sd
from nmaw.models.sampler.callbacks import callbacks
from nmaw.models.sampler.compilation import density_address
from nmaw.models.sampler.posterior import Posterior
from nmaw.models.sampler.sampling import Sampler
from nmaw.models.sampler.whitening import Whitening


def compile_model(method: str) -> None:
    density_address(method)
    callbacks()


def sample_posterior(job: FitJob) -> Posterior:
    whitening = Whitening(job.network, job.method, job.prior, effect_sd(job.network, job.method))
    return Sampler(whitening, job.method, job.settings.ess, job.random_generator()).sample()
