from pathlib import Path

import pandas as pd
import pytest

from nmaw.models.analysis.inconsistency import InconsistencyTest, design_by_treatment_test

COLUMNS = ["study", "treatment", "events", "participants"]
FORMATS = Path(__file__).parents[3] / "shared/formats"


@pytest.mark.skipif(not FORMATS.is_dir(), reason="Stata's example files are absent")
@pytest.mark.parametrize(
    ("name", "columns", "published"),
    [("smoking", ["study", "trt", "d", "n"], (7, 5.11)), ("thromb", ["study", "treat", "r", "n"], (8, 8.61))],
)
def test_statas_published_examples(network_of, name, columns, published):
    arms = pd.read_stata(FORMATS / f"stata_{name}.dta", columns=columns).set_axis(COLUMNS, axis=1)
    result = design_by_treatment_test(network_of(arms))
    assert (result.df, round(result.chi2, 2)) == published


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
