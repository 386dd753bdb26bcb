"""Warehouses for testing what is made from fits. csm3 is real; the Bayesian fits are csm3's, disturbed, for speed."""

import csv
import html
import math
import re
from functools import cache
from pathlib import Path

import numpy as np

from nmaw.assets.charts.catalog import CHARTS
from nmaw.assets.charts.saving import save_chart
from nmaw.assets.report.site import write_report
from nmaw.models.fitting import run_fit
from nmaw.models.methods import METHODS, method_rows
from nmaw.models.settings import Settings
from nmaw.warehouse.catalog import database
from nmaw.warehouse.fits import planning
from nmaw.warehouse.inputs import loading
from nmaw.warehouse.study.multilevel import fit_multilevel

INPUTS = Path(__file__).with_name("inputs")
NO_NETWORKS = Path(__file__).with_name("no such folder")
HOSTILE_NAMES = [
    "<script>",
    "=1+1",
    "'; drop table arms",
    "</script><img src=x onerror=alert(1)>",
    '"{{ 7 * 7 }}',
    "__proto__",
]


def stand_in(job, csm3):
    """A record with every field of a Bayesian fit's. Arm synthesis shrinks the effects and widens the intervals."""
    rng, is_arm = job.random_generator(), job.method.startswith("asm")
    ids = job.network.treatment_ids
    estimates = []
    for pair in csm3["estimates"]:
        log_or = pair["log_or"] * (0.8 if is_arm else 1) + rng.normal(0, pair["se"] / (3 if is_arm else 30))
        se = pair["se"] * rng.lognormal(0.2 if is_arm else 0.05, 0.05)
        interval = {"ci_low": log_or - 1.96 * se, "ci_high": log_or + 1.96 * se}
        estimates.append(pair | interval | {"log_or": log_or, "se": se, "log_or_mcse": se / 50, "se_mcse": se / 90})
    risk = {"risk": 0.3, "risk_low": 0.2, "risk_high": 0.45}
    treatments = [
        each
        | (risk | {"is_single_arm": bool(n_arms == 1)} if is_arm else {})
        | {"sucra_if_beneficial": 0.7 * each["sucra_if_beneficial"] + rng.uniform(0, 0.3), "sucra_mcse": 0.004}
        for each, n_arms in zip(csm3["treatments"], np.bincount(job.network.treatment), strict=True)
    ]
    tau2 = (csm3["tau2"] + 0.02) * rng.lognormal(0, 0.3)
    spread = {"parameter": "sigma" if is_arm else "tau", "treatment_id": ids[0] if job.method == "asm2" else None}
    summary = {"median": math.sqrt(tau2), "ci_low": 0.01, "ci_high": 2.0, "ess": 900.0, "rhat": 1.002, "mcse": 0.005}
    pair = {"parameter": "log_or", "baseline_id": ids[0], "treatment_id": ids[1]}
    return job.record(
        {"status": "converged", "tau2": None if is_arm else tau2, "estimates": estimates, "treatments": treatments}
        | {"max_rhat": 1.002, "max_psrf": 1.001, "min_ess": 4100.0, "divergences": 0, "chains": 3, "draws": 6000}
        | {"variance_parameters": [spread | summary]}
        | {"history": [pair | {"chain": c, "thinning": 20, "draws": list(rng.normal(size=9))} for c in (1, 2, 3)]}
    )


def build_cohort(source, networks_dir=NO_NETWORKS, ess=4000, threshold=0.1, edit=None, edit_raw=None):
    """A warehouse in memory with every relation.

    `edit` may change the fits, keyed by network and method; `edit_raw` the warehouse, before any cleaning.
    """
    db = database.connect()
    for name, table in loading.read_collection(str(source), networks_dir, networks_dir).items():
        database.replace(db, name, table)
    database.replace(db, "methods", method_rows(METHODS.values()))
    if edit_raw:
        edit_raw(db)
    database.build(db, [*planning.FIT_READS, "fit_records"])
    db.execute("insert into run_settings values (?, ?, 1, ?, ?)", [str(source), ess, threshold, ess < 4000])
    planning.run_inconsistency_tests(db)
    jobs = planning.fit_jobs(db, METHODS, Settings(ess))
    csm3 = {network_id: run_fit(job) for (network_id, method), job in jobs.items() if method == "csm3"}
    records = {id_: csm3[id_[0]] if id_[1] == "csm3" else stand_in(job, csm3[id_[0]]) for id_, job in jobs.items()}
    # A real run would reuse its stored fits, with their times.
    records = {id_: record | {"fitted_at": "2020-01-01T00:00:00", "seconds": 1.0} for id_, record in records.items()}
    if edit:
        edit(records)
    planning.write_fits(db, METHODS, records)
    database.build(db)
    for name, table in fit_multilevel(db).items():
        database.replace(db, name, table)
    return db


@cache
def examples():
    """One warehouse of the bundled examples, for tests that only read."""
    return build_cohort("examples")


def build_report(db, folder):
    for name in CHARTS:
        save_chart(name, db, folder)
    write_report(db, folder)
    return folder


def write_networks(folder, networks):
    """Files of consistent networks, labelled beneficial. `networks` maps an id to its treatments' names."""
    folder.mkdir(exist_ok=True)
    for network_id, names in networks.items():
        rng = np.random.default_rng(list(network_id.encode()))
        # Every study has the first treatment and one other, so there is no inconsistency to test.
        arms = [
            (f"{k}-{n}", name, rng.integers(15, 45), 100) for k in names[1:] for n in range(3) for name in (names[0], k)
        ]
        write_csv(folder / f"{network_id}.csv", [("study", "treatment", "events", "participants"), *arms])
    labels = [(network_id, "direction", "beneficial") for network_id in networks]
    write_csv(folder / "labels.csv", [("network_id", "field", "value"), *labels])
    return folder


def add_arms(file, *arms):
    with file.open("a", newline="", encoding="utf-8") as opened:
        csv.writer(opened).writerows(arms)


def prose(page):
    markup = re.sub(r"<script.*?</script>", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
