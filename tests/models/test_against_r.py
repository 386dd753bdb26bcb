"""The examples against netmeta and JAGS. benchmarks/r/reference.R writes the files in reference/."""

from pathlib import Path

import duckdb
import pandas as pd
import pytest

from nmaw.cli import main
from nmaw.models.methods import METHODS


@pytest.fixture(scope="module")
def examples_warehouse(tmp_path_factory):
    """At the default precision, unlike the session's draft."""
    home = tmp_path_factory.mktemp("precise")
    assert main(["run", "--home", str(home)]) == 0
    return home / "warehouse.duckdb"


@pytest.fixture(params=METHODS)
def method(request):
    return request.param


@pytest.fixture
def beside_r(examples_warehouse, method):
    """R's rows for one method, with ours in columns that end in _ours."""

    def join(relation, query, keys):
        theirs = pd.read_csv(Path(__file__).parent / f"reference/{relation}.csv")
        theirs = theirs[theirs.method == method]
        with duckdb.connect(examples_warehouse, read_only=True) as db:
            ours = db.sql(query).df()
        rows = theirs.merge(ours, on=["network_id", "method", *keys], suffixes=("", "_ours"))
        assert len(rows) == len(theirs) > 0
        assert rows.network_id.nunique() == 8
        return rows

    return join


@pytest.fixture
def estimates(beside_r):
    both_ways = """
        select network_id, method, baseline_id, treatment_id, log_or, se, se_mcse, ci_low, ci_high from estimates
        union all
        select network_id, method, treatment_id, baseline_id, -log_or, se, se_mcse, -ci_high, -ci_low from estimates
    """
    rows = beside_r("estimates", both_ways, ["baseline_id", "treatment_id"])
    # Where JAGS did not mix, it judges nothing.
    return rows.assign(mixed=rows.ess.isna() | ((rows.ess >= 1000) & (rows.rhat <= 1.01)))


def test_estimates(estimates, method):
    assert estimates.mixed.mean() > 0.8
    rows = estimates[estimates.mixed]
    if method == "csm3":
        bounds = dict.fromkeys(["log_or", "se", "ci_low", "ci_high"], 1e-6)
    else:  # Five Monte Carlo errors of the difference; a heavy tail's quantile has about four times the mean's.
        error = 5 * rows.se * (1 / 4000 + 1 / rows.ess) ** 0.5
        se_error = 5 * (rows.se_mcse**2 + rows.se_mcse_ours**2) ** 0.5
        bounds = {"log_or": 1.25 * error, "se": se_error, "ci_low": 4 * error, "ci_high": 4 * error}
    for column, bound in bounds.items():
        assert rows[~(abs(rows[column] - rows[f"{column}_ours"]) < bound)].empty, column


def test_rankings(beside_r, estimates, method):
    rows = beside_r("rankings", "from rankings", ["treatment_id"])
    rows = rows[rows.network_id.map(estimates.groupby("network_id").mixed.all())]
    assert rows.network_id.nunique() >= 5
    assert rows.sucra_ours.to_numpy() == pytest.approx(rows.sucra.to_numpy(), abs=1e-6 if method == "csm3" else 0.025)


@pytest.mark.parametrize("method", ["csm1", "csm2", "csm3"])
def test_heterogeneity(beside_r, method):
    rows = beside_r("fits", "from fits", [])
    tolerance = {"abs": 1e-6} if method == "csm3" else {"abs": 0.02, "rel": 0.1}
    assert (rows.tau2_ours**0.5).to_numpy() == pytest.approx((rows.tau2**0.5).to_numpy(), **tolerance)
