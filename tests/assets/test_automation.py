import dagster as dg
import pytest
from homes import SMALL_NETWORK, latest, materialize

from nmaw.assets import automation
from nmaw.assets.automation import files_sensor, nightly_schedule
from nmaw.assets.charts.catalog import CHARTS
from nmaw.assets.launch import open_instance
from nmaw.assets.pipeline import definitions_for
from nmaw.assets.previews import previews_sensor
from nmaw.warehouse.catalog import database
from nmaw.warehouse.home.folder import Home


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral() as instance:
        yield instance


@pytest.fixture
def ticker(instance):
    """Each call of the result is one tick of the sensor, and gives its request or its reason."""

    def make(home):
        sensor, context = files_sensor(home), dg.build_sensor_context(instance=instance)
        return lambda: getattr(answer := sensor(context), "skip_message", answer)

    return make


def test_the_sensor_waits_out_a_copy(home, ticker):
    tick, file = ticker(home), home.networks / "mine.csv"
    assert "as they are" in tick()
    for size in (20, 60, len(SMALL_NETWORK)):
        file.write_text(SMALL_NETWORK[:size])
        assert "Waiting" in tick()
    with home.lock():
        assert "under way" in tick()
    assert isinstance(tick(), dg.RunRequest)
    file.unlink()
    assert "as they are" in tick()


@pytest.mark.parametrize("name", ["networks/labels.csv", "sql/mine.sql", "methods/mine.py"])
def test_the_sensor_leaves_an_empty_home_alone_and_notices_each_kind_of_file(tmp_path, ticker, name):
    home = Home.find(tmp_path)
    home.create()
    tick = ticker(home)
    assert "empty" in tick()
    (home.path / name).write_text("text")
    assert "Waiting" in tick() and isinstance(tick(), dg.RunRequest)


def test_a_run_that_does_not_finish_is_tried_again_and_then_named(home, ticker, instance, monkeypatch):
    tick, job = ticker(home), definitions_for(home).resolve_job_def("study")
    (home.networks / "mine.csv").write_text(SMALL_NETWORK)
    tick()
    instance.report_run_failed(instance.create_run_for_job(job, tags=tick().tags))
    instance.create_run_for_job(job, tags=tick().tags)
    assert "starting" in tick()
    monkeypatch.setattr(automation, "START_SECONDS", -5)  # So it was killed, and said nothing.
    instance.report_run_canceled(instance.create_run_for_job(job, tags=tick().tags))
    assert "3 runs on them did not finish" in tick()


def test_previews_are_drawn_once_and_name_their_network(home):
    def pictures():
        return {path.name: path.stat().st_mtime_ns for path in home.work.glob("preview-*")}

    def tick_until_done():
        with open_instance(home) as instance:
            while isinstance(answer := previews_sensor(home)(dg.build_sensor_context(instance)), dg.SensorResult):
                for event in answer.asset_events:
                    instance.report_runless_asset_event(event)

    tick_until_done()
    drawn = pictures()
    materialize(home, "figure_1")
    tick_until_done()
    assert len(drawn) == len(CHARTS) and pictures() == drawn
    shown = latest(home, "figure_1")
    assert "base64,iVBOR" in shown["preview"] and "This is network " in shown["preview of"]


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
