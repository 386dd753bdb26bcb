import keyword
import subprocess
import sys
from pathlib import Path

import dagster as dg
import pytest
from homes import DRAFT, N_FITS, SMALL_NETWORK, latest, materialize, published, query, stored_fits

from nmaw.assets.launch import open_instance
from nmaw.assets.pipeline import definitions_for
from nmaw.assets.your_files import YourFiles
from nmaw.models.methods import METHODS
from nmaw.warehouse.catalog import database
from nmaw.warehouse.catalog.relations import sql_relations
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.home.folder import Home
from nmaw.warehouse.home.ledger import Ledger

AS_LAST_RUN = {"settings": {"as_last_run": True}}


def specs_of(home):
    return {spec.key.to_user_string(): spec for spec in definitions_for(home).resolve_all_asset_specs()}


def failed_checks(result):
    found = (check for check in result.get_asset_check_evaluations() if not check.passed)
    return {(check.asset_key.to_user_string(), check.check_name): check for check in found}


@pytest.mark.filterwarnings("error::DeprecationWarning:nmaw", "error::UserWarning:nmaw")
def test_published_relations_and_methods_are_described_assets_and_helpers_are_not(tmp_path):
    home = Home.find(tmp_path)
    definitions, specs = definitions_for(home), specs_of(home)
    dg.Definitions.validate_loadable(definitions)
    assert {*(r.name for r in sql_relations().values() if r.schema == "main"), *METHODS, "report"} <= specs.keys()
    assert "scenario_estimates" not in specs
    assert all(spec.description and spec.code_version for spec in specs.values())
    upstream = dg.AssetSelection.assets("eligibility").upstream().resolve(definitions.resolve_asset_graph())
    assert {"inconsistency_tests", "run_settings", "raw_arms", "labels"} <= {key.path[0] for key in upstream}
    assert "then 'inconsistent'" in specs["eligibility"].metadata["sql"].value
    assert not any(tmp_path.iterdir())


def test_plain_dagster_commands_find_the_definitions_in_the_checkout(tmp_path, monkeypatch):
    monkeypatch.setenv("NMAW_HOME", str(tmp_path))
    command = [sys.executable, "-m", "dagster", "job", "list"]
    assert "Job: study" in subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)


def test_an_edit_marks_what_depends_on_it(tmp_path):
    home, versions = Home.find(tmp_path), []
    home.create()
    for number in (1, 2):
        (home.methods / "mine.py").write_text(f"method = {number}")
        versions.append({(name, spec.code_version) for name, spec in specs_of(home).items()})
    changed = {name for name, _ in versions[1] - versions[0]}
    assert {"mine", "estimates", "report", "warehouse"} <= changed and not {"csm1", "eligibility"} & changed


def test_assets_show_values_rows_schemas_lineage_and_summaries(examples_home):
    best = latest(examples_home, "best_treatments")
    assert [(best["dagster/row_count"],)] == query(examples_home, "select count(*) from best_treatments")
    assert best["first rows"].records[0].data["network_id"] == "baker2009"
    assert "Surface under" in {c.name: c for c in best["dagster/column_schema"].columns}["sucra"].description
    assert best["dagster/column_lineage"].deps_by_column["treatment"] == [
        dg.TableColumnDep(dg.AssetKey("treatments"), "name")
    ]
    summary = latest(examples_home, "csm1")
    assert (summary["dagster/row_count"], summary["fitted_in_this_run"], summary["draft"]) == (8, 8, True)
    assert latest(examples_home, "run_settings")["inconsistency_threshold"] == "0.1"
    assert latest(examples_home, "eligibility")["eligible"] == "8"
    assert latest(examples_home, "headline_results")["Eligible networks"] == "8"


def test_telemetry_is_off_whatever_the_home_s_path(examples_home):
    with open_instance(examples_home) as instance:
        assert not instance.telemetry_enabled


def test_single_assets_run_and_leave_the_rest_fit_to_publish(home):
    fits = stored_fits(home)
    for name in ["raw_arms", "arms", "csm1", "fit_records", "league_table", "figure_1"]:
        [event] = materialize(home, name).get_asset_materialization_events()
        assert event.asset_key.path == [name]
    assert not failed_checks(materialize(home, "warehouse"))
    assert stored_fits(home) == fits
    assert query(home, "select count(*), (select max(run_number) from run_history) from fits") == [(N_FITS, 1)]


def test_a_single_asset_in_a_new_home_says_what_to_do(tmp_path):
    with pytest.raises(Refusal, match="Materialize all"):
        materialize(Home.find(tmp_path), "csm1")


def test_old_results_are_never_published_beside_new_settings(home):
    old = published(home)
    materialize(home, "run_settings", settings={"ess": 200, "inconsistency_threshold": 0.9})
    with pytest.raises(Refusal, match="out of date"):
        materialize(home, "warehouse")
    assert published(home) == old


def test_a_subset_in_a_new_home_publishes_and_never_sets_the_nightly_settings(tmp_path, cli):
    home = Home.find(tmp_path)
    assert cli(home, "run", *DRAFT, "--networks", "woods2010").status == 0
    assert query(home, "select distinct network_id from fits") == [("woods2010",)]
    assert materialize(home, "warehouse").success
    assert home.remembered["settings"] == {}


def test_a_user_s_view_may_have_a_name_that_dagster_reserves(tmp_path):
    names = [
        "meta",
        "output",
        "config",
        "context",
        "type",
        "input",
        "reml",
        "report",
        *filter(str.islower, keyword.kwlist),
    ]
    for name in names:
        (tmp_path / f"{name}.sql").write_text("select 1" if name == "meta" else "from meta")
    definitions = definitions_for(Home.find(tmp_path))
    dg.Definitions.validate_loadable(definitions)
    assert (
        sum(spec.group_name == "your_views" for spec in definitions.resolve_all_asset_specs()) == len(names) + 1
    )  # sql_warnings


def test_a_negative_number_of_workers_is_refused(home):
    with pytest.raises(Refusal, match="workers is -1"):
        materialize(home, "csm3", fit={"workers": -1})


def test_a_failed_check_stops_publishing(home):
    old = published(home)
    with database.connect(home.work / "working.duckdb") as db:
        db.execute("delete from fit_records where network_id = 'dong2013' and method = 'asm1'")
    ledger = Ledger.read(home.ledger)
    del ledger["check all_fits"]
    ledger.write(home.ledger)
    with pytest.raises(Refusal, match="all_fits: network dong2013"):
        materialize(home, "warehouse")
    assert published(home) == old


def test_a_reviewer_adds_a_network_and_their_own_sql_then_removes_the_network(home, cli, tmp_path):
    assert "Nothing has changed" in cli(home, "run", *DRAFT).out
    fits = stored_fits(home)
    (tmp_path / "mine.csv").write_text(SMALL_NETWORK)
    (home.sql / "Größe je Netz.sql").write_text("select network_id, sum(participants) as n from arms group by all")
    (home.sql / "broken.sql").write_text("select * from nowhere")
    (home.sql / "meta.sql").write_text("-- key: absent\nselect 1 as one")
    assert "4 studies" in cli(home, "add", tmp_path / "mine.csv", "--direction", "harmful").out

    run = cli(home, "run", *DRAFT)
    assert run.status == 0 and "Records: 8 → 9" in run.out and "broken.sql is left out" in run.out
    assert fits.items() < stored_fits(home).items() and len(stored_fits(home)) == N_FITS + len(METHODS)
    assert query(home, "select n from größe_je_netz where network_id = 'mine'") == [(1022,)]
    assert query(home, "select treatment from best_treatments where network_id = 'mine' and method = 'csm3'") == [
        ("Heparin",)
    ]
    assert "Records: 8 → 9" in cli(home, "status").out
    assert query(home, "from meta") == [(1,)]
    assert latest(home, "raw_arms")["records read in this run"] == 1
    assert latest(home, "inconsistency_tests")["networks tested in this run"] == 1
    assert latest(home, "report")["network pages written in this run"] == 1

    (home.sql / "Größe je Netz.sql").unlink()
    assert cli(home, "remove", "mine").status == 0
    assert "Records: 9 → 8" in cli(home, "run", *DRAFT).out
    assert query(home, "select value from run_history where name = 'records' order by run_number") == [(8,), (9,), (8,)]
    assert query(home, "from data_dictionary where relation = 'größe_je_netz'") == []


def test_the_ui_names_broken_files_and_survives_their_deletion(home):
    (home.sql / "mine.sql").write_text("from networks")
    (home.sql / "gone.sql").write_text("from mine")
    (home.networks / "broken.csv").write_text("no, table")
    loaded = YourFiles.in_home(home)
    failed = failed_checks(materialize(home, **AS_LAST_RUN))
    [warning] = failed.values()
    assert warning.severity == dg.AssetCheckSeverity.WARN and "networks/broken.csv" in warning.metadata["fault 1"].value
    assert latest(home, "mine")["dagster/row_count"] == 9

    (home.sql / "mine.sql").write_text("from nowhere")
    (home.sql / "gone.sql").unlink()
    result = materialize(home, files=loaded, **AS_LAST_RUN)
    failed = failed_checks(result)
    assert (
        "nowhere" in failed["mine", "builds"].metadata["reason"].value
        and "deleted" in failed["gone", "builds"].metadata["reason"].value
    )
    assert result.success and latest(home, "mine")["dagster/row_count"] == 0


def test_a_run_s_process_loads_the_assets_that_the_ui_saw(tmp_path):
    (tmp_path / "mine.sql").write_text("select 1")
    seen = YourFiles.as_first_loaded(Home.find(tmp_path))
    (tmp_path / "mine.sql").unlink()
    assert YourFiles.as_first_loaded(Home.find(tmp_path)) == seen != YourFiles.in_home(Home.find(tmp_path))
