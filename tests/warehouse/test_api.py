import io
import shutil
import subprocess
import sys

import arviz
import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from homes import SMALL_NETWORK, query

import nmaw
from nmaw.warehouse.inputs.sources.folders import EXAMPLES


def small():
    return pd.read_csv(io.StringIO(SMALL_NETWORK))


def test_fit_gives_the_warehouse_s_numbers_and_draws_for_arviz(examples_home):
    [(direction,)] = query(examples_home, "select direction from networks where network_id = 'dong2013'")
    result = nmaw.fit(pd.read_csv(EXAMPLES / "dong2013.csv"), method="csm1", direction=direction, ess=200)
    where = "where network_id = 'dong2013' and method = 'csm1'"
    stored = query(examples_home, f"select baseline_id, treatment_id, log_or from estimates {where} order by all")
    assert (
        list(result.estimates[["baseline_id", "treatment_id", "log_or"]].itertuples(index=False, name=None)) == stored
    )
    ranked = query(examples_home, f"select treatment_id from rankings {where} order by rank")
    assert list(zip(result.rankings["treatment_id"])) == ranked
    assert "draft" in repr(result)
    assert len(arviz.summary(result.draws, var_names="log_or")) == len(stored)


def test_fit_takes_arrow_and_ranks_nothing_without_a_direction():
    result = nmaw.fit(pa.Table.from_pandas(small()), method="csm3")
    assert (len(result.estimates), len(result.rankings), result.draws) == (3, 0, None)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (small().assign(events=500), {}, "500"),
        (small(), {"method": "bayes"}, "csm1"),
        (small(), {"method": print}, "nmaw.Estimator"),
        (small(), {"direction": "up"}, "beneficial"),
        (small(), {"ess": 1}, "from 100"),
        ("arms.csv", {}, "DataFrame"),
    ],
)
def test_fit_refuses_with_a_remedy(table, options, message):
    with pytest.raises(nmaw.Refusal, match=message):
        nmaw.fit(table, **options)


def test_fit_takes_a_method_made_on_the_spot():
    prior = nmaw.Prior("Uniform", lower=0, upper=10)
    own = nmaw.fit(small(), nmaw.ContrastModel("Mine", tau=prior, id="csm1"), ess=100)
    pd.testing.assert_frame_equal(own.estimates, nmaw.fit(small(), "csm1", ess=100).estimates)
    numbered = nmaw.Estimator("Mine", lambda arms: nmaw.Estimates(arms.groupby("treatment").size(), np.eye(3)))
    result = nmaw.fit(small(), numbered, "beneficial")
    assert (result.summary["method"], len(result.rankings)) == ("custom", 3)
    assert result.estimates["se"].tolist() == pytest.approx([2**0.5] * 3)
    with pytest.raises(nmaw.FaultyMethod, match="returned a DataFrame"):
        nmaw.fit(small(), nmaw.Estimator("Faulty", lambda arms: arms))


def test_fit_asks_about_repeats_in_its_own_arguments_and_takes_them():
    table = pd.concat([small().assign(analysis="ITT"), small().assign(analysis="PP", events=1)])
    with pytest.raises(nmaw.Refusal, match=r"(?s)where=\{'analysis': 'ITT'\}.*sum_doses=True") as refusal:
        nmaw.fit(table, "csm3")
    assert "--" not in str(refusal.value)
    chosen = nmaw.fit(table, "csm3", where={"analysis": "itt"})
    pd.testing.assert_frame_equal(chosen.estimates, nmaw.fit(small(), "csm3").estimates)
    assert "doses_summed" in set(nmaw.fit(table, "csm3", sum_doses=True).data_notes["kind"])
    parted = nmaw.fit(table, "csm3", columns={"study": ["study", "analysis"]})
    assert parted.data_notes.query("kind == 'doses_summed'").empty


def test_fit_needs_no_home_and_no_dagster(tmp_path):
    script = f"""
import io, sys, pandas, nmaw
nmaw.fit(pandas.read_csv(io.StringIO({SMALL_NETWORK!r})), "csm3", "harmful")
assert "dagster" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert not any(tmp_path.iterdir())


def test_connect_is_read_only_and_sees_a_new_run_while_an_old_connection_is_open(home):
    with pytest.warns(UserWarning, match="DRAFT"):
        old = nmaw.connect(home.path)
    with pytest.raises(duckdb.Error, match="read-only"):
        old.execute("delete from arms")
    with duckdb.connect(shutil.copy(home.warehouse, home.work / "next.duckdb")) as db:
        db.execute("update internal.fit_records set is_draft = false")
    (home.work / "next.duckdb").replace(home.warehouse)
    drafts = "select count(*) from fits where is_draft"
    assert [db.cursor().execute(drafts).fetchall() for db in (old, nmaw.connect(home.path))] == [[(40,)], [(0,)]]
