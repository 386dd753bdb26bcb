from pathlib import Path

import pandas as pd
import pytest

from nmaw.models.analysis.inconsistency import InconsistencyTest, design_by_treatment_test

COLUMNS = ["study", "treatment", "events", "participants"]
FORMATS = Path(__file__).parents[3] / "shared/formats"


def test_statas_published_result_on_smoking_cessation(example, network_of):
    """Stata's copy of these trials differs from the example in three counts."""
    arms = example("hasselblad1998")
    for ours, statas in {(143, 1031): (134, 1031), (36, 504): (35, 504), (19, 149): (19, 146)}.items():
        arms.loc[(arms[COLUMNS[2:]] == list(ours)).all(axis=1), COLUMNS[2:]] = statas
    result = design_by_treatment_test(network_of(arms))
    assert (result.df, round(result.chi2, 2)) == (7, 5.11)


@pytest.mark.skipif(not FORMATS.is_dir(), reason="Stata's example files are absent")
def test_statas_published_result_on_thrombolytics(network_of):
    arms = pd.read_stata(FORMATS / "stata_thromb.dta", columns=["study", "treat", "r", "n"]).set_axis(COLUMNS, axis=1)
    result = design_by_treatment_test(network_of(arms))
    assert (result.df, round(result.chi2, 2)) == (8, 8.61)


def triangle(*designs):
    rows = [(study, *arm, 100) for study, design in enumerate(designs) for arm in design.items()]
    return pd.DataFrame(rows, columns=COLUMNS)


def test_a_network_without_loops_has_nothing_to_test(network_of):
    arms = triangle({"a": 10, "b": 20}, {"a": 12, "b": 30}, {"a": 10, "c": 20})
    assert design_by_treatment_test(network_of(arms)) == InconsistencyTest(0, None, None)


def test_one_loop_of_single_studies_is_buchers_test(network_of):
    arms = triangle({"a": 50, "b": 50}, {"a": 50, "c": 50}, {"b": 50, "c": 80})
    result = design_by_treatment_test(network_of(arms))
    log_4, variance = 1.3862943611, 10 / 50 + 1 / 80 + 1 / 20
    assert (result.df, result.chi2) == (1, pytest.approx(log_4**2 / variance))
