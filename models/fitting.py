"""Run one fit by any method. This is the function that workers are sent."""

import time
from typing import Any

from nmaw.models.frequentist import fit_csm3
from nmaw.models.jobs import FitJob, failed_record
from nmaw.models.records import Record


def prepare(method: str) -> None:
    """Compile a method's code, or load it from the disk cache."""


def fit_with_draws(job: FitJob) -> tuple[Record, Any]:
    return job.record(fit_csm3(job.network, job.random_generator())), None


def run_fit(job: FitJob) -> Record:
    """The fit's record. Any fault becomes a record too, so that it stops no other fit."""
    try:
        start = time.perf_counter()
        if job.method != "csm3":
            raise NotImplementedError("The Bayesian methods are not built yet.")
        return fit_with_draws(job)[0] | {"seconds": time.perf_counter() - start}
    except Exception as error:
        return failed_record(job, f"{type(error).__name__}: {error}")
