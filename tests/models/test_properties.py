"""What must not change a fit, and what must turn it round."""

import numpy as np
import pandas as pd
import pytest

from nmaw.models.analysis.inconsistency import design_by_treatment_test
from nmaw.models.fitting import run_fit
from nmaw.models.jobs import FitJob
from nmaw.models.methods import METHODS
from nmaw.models.settings import Settings

pytestmark = [pytest.mark.parametrize("method", METHODS), pytest.mark.parametrize("seed", [0, 1])]


@pytest.fixture
def arms(random_arms, seed):
    return random_arms(seed, log_odds=[-1.0, -3.5][seed])


@pytest.fixture
def fit(network_of, method):
    def fit(arms, seed=0):
        record = run_fit(FitJob(network_of(arms), METHODS[method], Settings(ess=1000, seed=seed)))
        assert record["status"] == "converged", record["message"]
        return {name: value for name, value in record.items() if name not in ("seconds", "fitted_at")}

    return fit


def both_ways(record):
    forward = pd.DataFrame(record["estimates"])
    backward = forward.rename(columns={"baseline_id": "treatment_id", "treatment_id": "baseline_id"})
    return pd.concat([forward, backward.assign(log_or=-forward.log_or)]).set_index(["baseline_id", "treatment_id"])


def assert_equal_within_monte_carlo_error(first, second):
    for column in ("log_or", "se"):
        error = (first[f"{column}_mcse"] ** 2 + second[f"{column}_mcse"] ** 2) ** 0.5
        assert (abs(first[column] - second[column]) / (5 * error + 1e-9) < 1).all()


def test_row_order_and_study_labels_change_nothing(arms, fit, network_of, seed):
    shuffled = arms.sample(frac=1, random_state=seed).assign(study=lambda rows: rows.study.str[::-1])
    assert fit(shuffled) == fit(arms)
    assert design_by_treatment_test(network_of(shuffled)) == design_by_treatment_test(network_of(arms))


def test_treatment_labels_change_nothing_beyond_monte_carlo_error(arms, fit):
    names = sorted(set(arms.treatment))
    new = dict(zip(names, map(str, np.arange(len(names), 0, -1) * 5), strict=True))
    relabelled = fit(arms.assign(treatment=arms.treatment.map(new)), seed=1)
    assert_equal_within_monte_carlo_error(both_ways(fit(arms)).rename(index=new), both_ways(relabelled))


def test_swapping_events_with_non_events_flips_every_log_odds_ratio(arms, fit):
    swapped = both_ways(fit(arms.assign(events=arms.participants - arms.events)))
    assert_equal_within_monte_carlo_error(both_ways(fit(arms)), swapped.assign(log_or=-swapped.log_or))
