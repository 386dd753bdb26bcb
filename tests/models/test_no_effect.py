"""With no effect in the data, no method finds one."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from nmaw.models.fitting import run_fit
from nmaw.models.jobs import FitJob
from nmaw.models.methods import METHODS
from nmaw.models.settings import Settings

INPUTS = Path(__file__).parents[1] / "inputs"
pytestmark = pytest.mark.parametrize("method", METHODS)


@pytest.fixture
def estimates(network_of, method):
    def fit(arms):
        record = run_fit(FitJob(network_of(arms), METHODS[method], Settings(ess=400)))
        assert record["status"] == "converged", record["message"]
        return pd.DataFrame(record["estimates"])

    return fit


@pytest.mark.parametrize("drug", ["Drug", "Zeta"])
def test_430_events_against_431_are_no_effect_whatever_the_names(estimates, drug):
    [pair] = estimates(pd.read_csv(INPUTS / "rare_and_no_effect.csv").replace("Drug", drug)).itertuples()
    assert abs(pair.log_or) < 0.03


def test_identical_arms_are_fitted(estimates):
    pairs = estimates(pd.read_csv(INPUTS / "identical_arms.csv"))
    assert ((pairs.ci_low < 0) & (pairs.ci_high > 0)).all()


@pytest.mark.parametrize("size", [20, 1000, 1_000_000])
@pytest.mark.parametrize("risk", [0.0001, 0.01, 0.5, 0.99, 0.9999])
def test_at_any_risk_and_size_of_trial(estimates, risk, size):
    rng = np.random.default_rng([size, round(risk * 10_000)])
    events = rng.binomial(size, risk, rng.integers(4, 13))
    arms = [(study, treatment, r, size) for study, r in enumerate(events) for treatment in "AB"]
    [pair] = estimates(pd.DataFrame(arms, columns=["study", "treatment", "events", "participants"])).itertuples()
    assert pair.ci_low < 0 < pair.ci_high
    # Trials without events lean on the baselines' prior: see docs/methods.md.
    if ((events > 0) & (events < size)).all():
        assert abs(pair.log_or) < 0.25 * pair.se
