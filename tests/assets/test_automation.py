import dagster as dg
from homes import SMALL_NETWORK, materialize

from nmaw.assets.automation import files_sensor, nightly_schedule
from nmaw.warehouse.catalog import database
from nmaw.warehouse.home.folder import Home


def ticker(home):
    sensor, context = files_sensor(home), dg.build_sensor_context()
    return lambda: isinstance(sensor(context), dg.RunRequest)


def test_the_sensor_waits_out_a_copy_then_runs_once(home):
    tick, file = ticker(home), home.networks / "mine.csv"
    assert [tick(), tick()] == [False, False]
    for size in (20, 60, len(SMALL_NETWORK)):
        file.write_text(SMALL_NETWORK[:size])
        assert not tick()
    assert [tick(), tick(), tick()] == [True, False, False]


def test_the_sensor_notices_changes_and_removals(tmp_path):
    home = Home.find(tmp_path)
    home.create()
    tick, file = ticker(home), home.networks / "mine.csv"
    assert [tick(), tick()] == [False, False]
    for change in (lambda: file.write_text("one"), lambda: file.write_text("other"), file.unlink):
        change()
        assert [tick(), tick(), tick()] == [False, True, False]


def test_the_schedule_runs_only_after_a_change_and_takes_the_last_settings_once_its_turn_comes(home):
    schedule = nightly_schedule(home)
    assert isinstance(schedule(dg.build_schedule_context()), dg.SkipReason)
    home.remember(source=str(home.path / "elsewhere"))
    request = schedule(dg.build_schedule_context())
    # As a run that was under way would, on ending.
    home.remember(settings={"ess": 200, "inconsistency_threshold": 0.25})
    materialize(home, "run_settings", settings=request.run_config["ops"]["settings"]["config"])
    with database.connect(home.work / "working.duckdb") as db:
        assert db.sql("select ess, inconsistency_threshold from run_settings").fetchall() == [(200, 0.25)]
