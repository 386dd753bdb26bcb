import dataclasses
import keyword
import subprocess
import sys
from pathlib import Path

import dagster as dg
import pytest
from homes import DRAFT, SMALL_NETWORK, materialize, published, query, stored_fits

from nmaw.assets import graph
from nmaw.assets.charts.previews import previews
from nmaw.assets.launch import open_instance
from nmaw.assets.pipeline import definitions_for
from nmaw.models.methods import METHODS
from nmaw.warehouse.catalog import checks, database
from nmaw.warehouse.catalog.relations import catalogue
from nmaw.warehouse.catalog.user_views import UserViews
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.home.folder import Home


def metadata(home, name):
    with open_instance(home) as instance:
        found = instance.get_latest_materialization_event(dg.AssetKey(name)).asset_materialization.metadata
    return {key: value.value for key, value in found.items()}


@pytest.mark.filterwarnings("error::DeprecationWarning:nmaw", "error::UserWarning:nmaw")
def test_every_file_and_method_is_a_described_asset(tmp_path):
    definitions = definitions_for(Home.find(tmp_path))
    dg.Definitions.validate_loadable(definitions)
    specs = {spec.key.to_user_string(): spec for spec in definitions.resolve_all_asset_specs()}
    assert {*catalogue(), *METHODS, "report", "warehouse"} <= specs.keys()
    assert all(spec.description and spec.code_version for spec in specs.values())
    assert dg.AssetKey("inconsistency_tests") in {dep.asset_key for dep in specs["eligibility"].deps}
    assert catalogue()["eligibility"].text in specs["eligibility"].metadata["sql"].value
    assert not any(tmp_path.iterdir())


def test_plain_dagster_commands_find_the_definitions_in_the_checkout(tmp_path, monkeypatch):
    monkeypatch.setenv("NMAW_HOME", str(tmp_path))
    command = [sys.executable, "-m", "dagster", "job", "list"]
    assert "Job: study" in subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)


@pytest.mark.parametrize(
    ("edited", "marked", "unmarked"),
    [
        ("eligibility", {"eligibility", "multilevel_effects", "report", "warehouse"}, {"arms", "csm1", "estimates"}),
        ("asm2", {"asm2", "estimates", "rankings", "report"}, {"csm1", "eligibility"}),
    ],
)
def test_an_edit_marks_what_depends_on_it(edited, marked, unmarked):
    nodes = graph.all_nodes(UserViews())
    before = graph.recipes(nodes)
    after = graph.recipes(nodes | {edited: dataclasses.replace(nodes[edited], code="edited")})
    changed = {name for name in nodes if before[name].version != after[name].version}
    assert marked <= changed and not unmarked & changed


def test_assets_show_rows_schemas_lineage_previews_and_summaries(examples_home):
    best = metadata(examples_home, "best_treatments")
    assert [(best["dagster/row_count"],)] == query(examples_home, "select count(*) from best_treatments")
    assert (
        "Surface under"
        in {column.name: column for column in best["dagster/column_schema"].columns}["sucra"].description
    )
    assert best["dagster/column_lineage"].deps_by_column["treatment"] == [
        dg.TableColumnDep(dg.AssetKey("treatments"), "name")
    ]
    assert "data:image/png;base64,iVBOR" in metadata(examples_home, next(iter(graph.CHARTS)))["preview"]
    summary = metadata(examples_home, "csm1")
    assert (summary["dagster/row_count"], summary["fitted_in_this_run"], summary["draft"]) == (8, 8, True)


def test_telemetry_is_off_whatever_the_home_s_path(examples_home):
    with open_instance(examples_home) as instance:
        assert not instance.telemetry_enabled


def test_single_assets_run_and_leave_the_rest_fit_to_publish(home):
    fits = stored_fits(home)
    for name in ["raw_arms", "arms", "inconsistency_tests", "csm1", "fit_records", "league_table", "sql_warnings"]:
        assert [event.asset_key.path for event in materialize(home, name).get_asset_materialization_events()] == [
            [name]
        ]
    results = materialize(home, "warehouse").get_asset_check_evaluations()
    assert {result.check_name: result.passed for result in results} == dict.fromkeys(checks.DESCRIPTIONS, True)
    assert stored_fits(home) == fits
    assert query(home, "select count(*), (select max(run_number) from run_history) from fits") == [(40, 1)]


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


def test_a_preview_that_cannot_be_drawn_says_so():
    dot = {"mark": "point", "data": {"values": [{}]}}
    shown = dict(previews([("broken", {"mark": "no such mark"}), ("empty", None), ("dot", dot)]))
    assert "could not be drawn" in shown["broken"] and "nothing to show" in shown["empty"]
    assert "base64,iVBOR" in shown["dot"]


def test_a_user_s_view_may_have_a_name_that_dagster_reserves(tmp_path):
    names = ["meta", "output", "config", "context", "type", "input", *filter(str.islower, keyword.kwlist)]
    for name in names:
        (tmp_path / f"{name}.sql").write_text("select 1" if name == "meta" else "from meta")
    definitions = definitions_for(Home.find(tmp_path))
    dg.Definitions.validate_loadable(definitions)
    assert sum(spec.group_name == "your_views" for spec in definitions.resolve_all_asset_specs()) == len(names)


def test_a_negative_number_of_workers_is_refused(home):
    with pytest.raises(Refusal, match="workers is -1"):
        materialize(home, "csm3", fit={"workers": -1})


def test_a_failed_check_stops_publishing(home):
    old = published(home)
    with database.connect(home.work / "working.duckdb") as db:
        db.execute("delete from fit_records where network_id = 'dong2013' and method = 'asm1'")
    with pytest.raises(Refusal, match="five_fits: network dong2013"):
        materialize(home, "warehouse")
    assert published(home) == old


def test_a_reviewer_adds_a_network_and_their_own_sql_then_removes_the_network(home, cli, tmp_path):
    assert "Nothing has changed" in cli(home, "run", *DRAFT).out
    fits = stored_fits(home)
    (tmp_path / "mine.csv").write_text(SMALL_NETWORK)
    (home.sql / "Größe je Netz.sql").write_text("select network_id, sum(participants) as n from arms group by all")
    (home.sql / "broken.sql").write_text("select * from nowhere")
    (home.sql / "meta.sql").write_text("select 1 as one")
    assert "4 studies" in cli(home, "add", tmp_path / "mine.csv", "--direction", "harmful").out

    run = cli(home, "run", *DRAFT)
    assert run.status == 0 and "Records: 8 → 9" in run.out and "broken.sql is left out" in run.out
    assert fits.items() < stored_fits(home).items() and len(stored_fits(home)) == 45
    assert query(home, "select n from größe_je_netz where network_id = 'mine'") == [(1022,)]
    assert query(home, "select treatment from best_treatments where network_id = 'mine' and method = 'csm3'") == [
        ("Heparin",)
    ]
    assert "Records: 8 → 9" in cli(home, "status").out
    assert query(home, "from meta") == [(1,)]

    (home.sql / "Größe je Netz.sql").unlink()
    assert cli(home, "remove", "mine").status == 0
    assert "Records: 9 → 8" in cli(home, "run", *DRAFT).out
    assert query(home, "select value from run_history where name = 'records' order by run_number") == [(8,), (9,), (8,)]
    assert query(home, "from data_dictionary where relation = 'größe_je_netz'") == []
