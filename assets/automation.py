"""Runs that start by themselves: when the user's files change, and each night."""

import json
from contextlib import suppress

import dagster as dg

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.files import digest
from nmaw.warehouse.home.folder import Home
from nmaw.warehouse.home.freshness import files_under, is_current
from nmaw.warehouse.home.settings import RunSettings

SETTLE_SECONDS = 10

study = dg.define_asset_job("study", description="Bring everything up to date, as `nmaw run` does.")


def _run_unless_current(home: Home) -> dg.RunRequest | dg.SkipReason:
    """With the last run's settings, so that only the affected fits are redone."""
    settings = RunSettings(**home.remembered["settings"])
    # A source that cannot be read is for the run to report.
    with suppress(Refusal):
        if is_current(home, settings):
            return dg.SkipReason("The warehouse is up to date.")
    return dg.RunRequest(run_config={"ops": {"settings": {"config": {"as_last_run": True}}}})


def _glance(home: Home) -> str:
    """Changes whenever one of the user's files is added, written to or removed. Empty if there are none."""
    found = []
    for path in sorted([*files_under(home.networks), *home.sql_files]):
        with suppress(FileNotFoundError):
            stat = path.stat()
            found.append((path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
    return digest(found) if found else ""


def files_sensor(home: Home) -> dg.SensorDefinition:
    @dg.sensor(job=study, minimum_interval_seconds=SETTLE_SECONDS, default_status=dg.DefaultSensorStatus.RUNNING)
    def your_files(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Runs the study once the home's networks/ folder and .sql files have changed, then kept still."""
        now = _glance(home)
        # Files may have been removed before the sensor first looked, unless the home is new.
        before, handled = (
            json.loads(context.cursor) if context.cursor else ("", None if home.warehouse.exists() else "")
        )
        context.update_cursor(json.dumps([now, now if now == before else handled]))
        if now != before:
            return dg.SkipReason("Files have changed. Waiting in case they are still being written.")
        return dg.SkipReason("No file has changed.") if now == handled else _run_unless_current(home)

    return your_files


def nightly_schedule(home: Home) -> dg.ScheduleDefinition:
    @dg.schedule(job=study, cron_schedule="0 2 * * *", default_status=dg.DefaultScheduleStatus.RUNNING)
    def nightly() -> dg.RunRequest | dg.SkipReason:
        """Runs the study at 02:00 UTC if the source, or anything else, has changed."""
        return _run_unless_current(home)

    return nightly
