"""Run one fit by any method. The Bayesian code is imported on first use, since PyMC takes seconds to load."""

import time
from collections.abc import Callable
from typing import Any

from nmaw.models.frequentist import fit_csm3
from nmaw.models.jobs import FitJob, failed_record
from nmaw.models.records import Record


def prepare(method: str) -> None:
    """Compile a method's code, or load it from the disk cache."""
    if method != "csm3":
        from nmaw.models.sampler.fit import compile_model

        compile_model(method)


def run_fit(job: FitJob) -> Record:
    """What workers run. A fault becomes a record too, so that it stops no other fit."""
    try:
        return _fit(job)[0]
    except Exception as error:
        return failed_record(job, f"{type(error).__name__}: {error}")


def fit_with_draws(job: FitJob) -> tuple[Record, Any]:
    """The record and, for a Bayesian method, its draws as ArviZ's InferenceData."""
    record, draws = _fit(job)
    return record, draws()


def _fit(job: FitJob) -> tuple[Record, Callable[[], Any]]:
    prepare(job.method)
    start = time.perf_counter()
    if job.method == "csm3":
        results, draws = fit_csm3(job.network, job.random_generator()), lambda: None
    else:
        from nmaw.models.sampler.fit import sample_posterior
        from nmaw.models.sampler.summary import inference_data, summarise

        posterior = sample_posterior(job)
        results, draws = summarise(posterior, job.settings.ess), lambda: inference_data(posterior)
    return job.record(results | {"seconds": time.perf_counter() - start}), draws
