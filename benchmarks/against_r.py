"""A warehouse's connected networks beside netmeta or JAGS, for methods that need no labels.

Needs Rscript on PATH, with netmeta, rjags and posterior. Run from the repository's root. R's results are kept in the
folder, and R is not run again if they are there.
"""

import argparse
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from networks import arms_of, jobs_in

from nmaw.models.fitting import run_fit
from nmaw.models.jobs import FitJob
from nmaw.models.methods import reml
from nmaw.models.outcomes.binary import studies_by_size

IDS = dict.fromkeys(["network_id", "baseline_id", "treatment_id"], str)


def run_r(jobs: dict[str, FitJob], methods: list[str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tables = [
        arms_of(job.network).assign(network_id=id_, treatment=np.take(job.network.treatment_ids, job.network.treatment))
        for id_, job in jobs.items()
    ]
    pd.concat(tables).to_csv(folder / "arms.csv", index=False)
    subprocess.run(["Rscript", "benchmarks/r/fit_networks.R", folder / "arms.csv", folder, *methods], check=True)


def differences(job: FitJob, estimates: pd.DataFrame, tau2: float) -> dict[str, float]:
    """The largest over the pairs: absolute beside netmeta, and in Monte Carlo errors beside JAGS."""
    record = run_fit(job)
    forward = pd.DataFrame(record["estimates"])
    backward = forward.rename(columns={"baseline_id": "treatment_id", "treatment_id": "baseline_id"})
    both_ways = pd.concat([forward, backward.assign(log_or=-forward.log_or)])
    rows = estimates.merge(both_ways, on=["baseline_id", "treatment_id"], suffixes=("_r", ""))
    assert len(rows) == len(forward)
    log_or, se = abs(rows.log_or - rows.log_or_r), abs(rows.se - rows.se_r)
    taus = record["tau2"] ** 0.5, np.nan_to_num(tau2) ** 0.5
    found = {"tau": abs(taus[0] - taus[1])}
    if job.method.is_bayesian:
        log_or /= rows.log_or_mcse * np.sqrt(1 + rows.ess / rows.ess_r)
        se /= np.hypot(rows.se_mcse, rows.se_mcse_r)
        found |= {"jags_ess": rows.ess_r.min(), "jags_rhat": rows.rhat_r.max()}
    elif job.method.id == "reml":
        ours, theirs = (reml.misfit(tau, job.network, studies_by_size(job.network)) for tau in taus)
        found["log_likelihood_above_r"] = theirs - ours
    return {"log_or": log_or.max(), "se": se.max(), **found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse")
    parser.add_argument("folder", type=Path)
    parser.add_argument("methods", nargs="+")
    parser.add_argument("--networks", nargs="+")
    options = parser.parse_args()
    for method in options.methods:
        jobs = jobs_in(options.warehouse, method)
        jobs = {id_: jobs[id_] for id_ in options.networks or jobs}
        if not (options.folder / "fits.csv").exists():
            run_r(jobs, options.methods, options.folder)
        estimates, fits = (
            pd.read_csv(options.folder / name, dtype=IDS).query(f"method == '{method}'").set_index("network_id")
            for name in ("estimates.csv", "fits.csv")
        )
        found = {id_: differences(jobs[id_], estimates.loc[[id_]], fits.tau2[id_]) for id_ in jobs if id_ in fits.index}
        table = pd.DataFrame(found).T.sort_values("log_or", ascending=False)
        print(f"\n{method}: R fitted {len(table)} of {len(jobs)} networks", table.head(15).to_string(), sep="\n")
        print(table.agg(["min", "median", "max"]).to_string())


if __name__ == "__main__":
    main()
