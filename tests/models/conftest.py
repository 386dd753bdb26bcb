from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from nmaw.models.network import Network

EXAMPLES = Path(__file__).parents[2] / "warehouse/data/examples"


def network_of(arms):
    return Network.from_arms(arms.study.astype(str), arms.treatment.astype(str), arms.events, arms.participants)


@pytest.fixture(name="network_of")
def network_of_fixture():
    return network_of


@pytest.fixture
def example():
    return lambda name: pd.read_csv(EXAMPLES / f"{name}.csv")


@pytest.fixture
def random_arms():
    """A connected network with multi-arm studies; at a low risk it has arms and studies without events."""

    def make(seed, log_odds=-1.0):
        rng = np.random.default_rng(seed)
        n_treatments = rng.integers(3, 6)
        designs = [[k, rng.integers(k)] for k in range(1, n_treatments)]
        designs += [rng.choice(n_treatments, rng.integers(2, 4), replace=False) for _ in range(8)]
        effects, rows = rng.normal(0, 0.5, n_treatments), []
        for study, design in enumerate(designs):
            level = rng.normal(log_odds, 0.5)
            for k in design:
                n = rng.integers(20, 200)
                rows.append((f"s{study}", f"t{k}", rng.binomial(n, expit(level + rng.normal(effects[k], 0.2))), n))
        return pd.DataFrame(rows, columns=["study", "treatment", "events", "participants"])

    return make


@pytest.fixture
def smoking(example):
    return network_of(example("hasselblad1998"))
