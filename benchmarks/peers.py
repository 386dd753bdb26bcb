"""Effective draws per CPU second beside JAGS and plain PyMC, on a seeded sample of a warehouse's networks.

Needs Rscript with rjags on PATH. Run from the repository's root.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import plain_pymc
from networks import SAMPLED, arms_of, in_workers, jobs_in

from nmaw.models.fitting import prepare, run_fit
from nmaw.models.jobs import FitJob
from nmaw.models.sampler.diagnostics import bulk_ess_and_rhat

JAGS_WARM_UP, JAGS_ITERATIONS = 1000, 10_000


def ours(job: FitJob) -> float:
    """The whole fit: pilots, warm-up, discarded draws, diagnostics and summaries."""
    prepare(job.method)
    start = time.process_time()
    return run_fit(job)["min_ess"] / (time.process_time() - start)


def jags(job: FitJob, module: str) -> float:
    network = job.network
    prior = [job.provenance.get(name, 0) for name in ("prior_log_tau2_mean", "prior_log_tau2_sd")]
    with tempfile.TemporaryDirectory() as folder:
        arms, draws = Path(folder, "arms.csv"), Path(folder, "draws.bin")
        arms_of(network).to_csv(arms)
        arguments = arms, job.method.id, *prior, JAGS_WARM_UP, JAGS_ITERATIONS, module, draws
        seconds = float(subprocess.check_output(["Rscript", "benchmarks/r/time_jags.R", *map(str, arguments)]))
        log_odds = np.fromfile(draws).reshape(network.n_treatments, -1, JAGS_ITERATIONS)
    baseline, treatment = network.pairs
    return bulk_ess_and_rhat(log_odds[treatment] - log_odds[baseline])[0].min() / seconds


def measure(job: FitJob) -> dict[str, float]:
    # JAGS's glm module helps some contrast models and hurts others, so JAGS gets the better of the two.
    modules = ("bugs", "glm") if job.method.family == "contrast" else ("bugs",)
    start = time.process_time()
    ess, sampling_seconds = plain_pymc.sample(job)
    pymc_seconds = time.process_time() - start
    return {
        "nmaw": ours(job),
        "JAGS": max(jags(job, module) for module in modules),
        "PyMC": ess / pymc_seconds,
        "PyMC, sampling only": ess / sampling_seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse")
    parser.add_argument("--networks", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    by_method = {method: jobs_in(options.warehouse, method) for method in SAMPLED}
    chosen = np.random.default_rng(options.seed).choice(list(by_method["csm1"]), options.networks, replace=False)
    jobs = {(method, str(id_)): by_method[method][id_] for id_ in chosen for method in SAMPLED}
    rates = {}
    for key, rate in zip(jobs, in_workers(measure, jobs.values(), options.workers), strict=True):
        rates[key] = rate
        print(*key, *(f"{name}: {value:.0f}" for name, value in rate.items()), sep="\t", flush=True)
    means = np.exp(np.log(pd.DataFrame(rates).T).groupby(level=0, sort=False).mean())
    print("\nGeometric mean of the smallest ESS per CPU second", means.round(), sep="\n")
    print("\nRatio of nmaw to each", means.rdiv(means.pop("nmaw"), axis=0).round(1), sep="\n")


if __name__ == "__main__":
    main()
