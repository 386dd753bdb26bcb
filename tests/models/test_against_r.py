"""The examples against netmeta and JAGS. benchmarks/r/reference.R writes the files in reference/."""

from pathlib import Path

import pandas as pd
import pytest

from nmaw.models.fitting import run_fit
from nmaw.models.jobs import FitJob
from nmaw.models.methods import METHODS


def reference(table, method):
    return pd.read_csv(Path(__file__).parent / f"reference/{table}.csv").query("method == @method.id")


@pytest.fixture
def results(example, network_of, method):
    """Our tables, at the default precision."""
    tables = {"estimates": [], "rankings": [], "fits": []}
    for id_, labels in example("labels").pivot(index="network_id", columns="field", values="value").iterrows():
        arms = example(id_).groupby(["study", "treatment"], as_index=False)[["events", "participants"]].sum()
        network = network_of(arms[arms.duplicated("study", keep=False)])
        record = run_fit(
            FitJob(network, method, objectivity=labels.objectivity, comparison_type=labels.comparison_type)
        )
        assert record["status"] == "converged", record["message"]
        pairs, ranks = pd.DataFrame(record["estimates"]), pd.DataFrame(record["treatments"])
        turned = pairs.rename(columns={"baseline_id": "treatment_id", "treatment_id": "baseline_id"})
        turned = turned.assign(log_or=-pairs.log_or, ci_low=-pairs.ci_high, ci_high=-pairs.ci_low)
        sucra = ranks.sucra_if_beneficial if labels.direction == "beneficial" else 1 - ranks.sucra_if_beneficial
        medians = {row["parameter"]: row["median"] for row in record.get("variance_parameters", [])}
        tables["estimates"].append(pd.concat([pairs, turned]).assign(network_id=id_))
        tables["rankings"].append(ranks.assign(network_id=id_, sucra=sucra))
        tables["fits"].append(pd.DataFrame([{"network_id": id_, "tau2": record["tau2"], **medians}]))
    return {name: pd.concat(parts) for name, parts in tables.items()}


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_estimates_rankings_and_heterogeneity(results, method):
    """One test, so that each method is fitted once however the tests are shared among workers."""

    def beside_r(table, *keys):
        theirs = reference(table, method)
        rows = theirs.merge(results[table], on=["network_id", *keys], suffixes=("", "_ours"))
        assert (len(rows), rows.network_id.nunique()) == (len(theirs), 8)
        return rows

    estimates = beside_r("estimates", "baseline_id", "treatment_id")
    # Where JAGS did not mix, it judges nothing.
    mixed = estimates.ess.isna() | ((estimates.ess >= 1000) & (estimates.rhat <= 1.01))
    assert mixed.mean() > 0.8
    check_estimates(estimates[mixed], method)

    ranks = beside_r("rankings", "treatment_id")
    ranks = ranks[ranks.network_id.map(mixed.groupby(estimates.network_id).all())]
    assert ranks.network_id.nunique() >= 5
    assert ranks.sucra_ours.tolist() == pytest.approx(ranks.sucra.tolist(), abs=0.025 if method.is_bayesian else 1e-6)

    fits = beside_r("fits")
    tolerance = {"abs": 0.02, "rel": 0.1} if method.is_bayesian else {"abs": 1e-6}
    assert fits.tau2.isna().tolist() == fits.tau2_ours.isna().tolist()
    if fits.tau2.notna().any():
        # Where the restricted likelihood peaks at 0, netmeta's search stops just above it.
        tau2 = fits.tau2.mask((fits.tau2_ours == 0) & (fits.tau2 < 1e-8), 0)
        assert (fits.tau2_ours**0.5).tolist() == pytest.approx((tau2**0.5).tolist(), **tolerance)
    if fits.baseline_sd.notna().any():
        assert fits.baseline_sd_ours.tolist() == pytest.approx(fits.baseline_sd.tolist(), rel=0.05)


def check_estimates(rows, method):
    if not method.is_bayesian:
        bounds = dict.fromkeys(["log_or", "se", "ci_low", "ci_high"], 1e-6)
    else:  # Five Monte Carlo errors of the difference; a heavy tail's quantile has about four times the mean's.
        error = 5 * rows.se * (1 / 4000 + 1 / rows.ess) ** 0.5
        se_error = 5 * (rows.se_mcse**2 + rows.se_mcse_ours**2) ** 0.5
        bounds = {"log_or": 1.25 * error, "se": se_error, "ci_low": 4 * error, "ci_high": 4 * error}
    for column, bound in bounds.items():
        assert rows[~(abs(rows[column] - rows[f"{column}_ours"]) < bound)].empty, column
