"""Run the study in this process, into the same Dagster history that the UI shows."""

import dagster as dg
import yaml
from sqlalchemy.exc import DatabaseError

from nmaw.assets.dagster_home import dagster_home
from nmaw.assets.event_log import PooledEventLog
from nmaw.assets.pipeline import definitions_for
from nmaw.warehouse.fits.planning import Execution
from nmaw.warehouse.home.folder import Home
from nmaw.warehouse.home.settings import RunSettings


def open_instance(home: Home) -> dg.DagsterInstance:
    event_log = {
        "module": PooledEventLog.__module__,
        "class": PooledEventLog.__name__,
        "config": {"base_dir": str(home.dagster / "history" / "runs")},
    }
    # Dagster would look for the file with a glob, and miss it if the home's path has brackets.
    settings = yaml.safe_load((dagster_home(home) / "dagster.yaml").read_bytes()) or {}
    if not settings.keys() & {"storage", "event_log_storage"}:
        settings["event_log_storage"] = event_log
    return dg.DagsterInstance.local_temp(str(home.dagster), overrides=settings)


def run_study(home: Home, settings: RunSettings, execution: Execution) -> None:
    config = {
        "ops": {"settings": {"config": vars(settings)}, "fit": {"config": vars(execution)}},
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    try:
        with open_instance(home) as instance:
            definitions_for(home).resolve_job_def("study").execute_in_process(config, instance=instance)
    except dg.DagsterExecutionInterruptedError as error:
        raise KeyboardInterrupt from error
    except dg.DagsterUserCodeExecutionError as error:
        # Dagster wraps what goes wrong as the workspace opens, such as a full disk.
        raise error.user_exception from None
    except DatabaseError as error:
        raise OSError(f"Dagster's history in {home.dagster}: {error.orig}") from error
