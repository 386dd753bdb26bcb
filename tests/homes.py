"""Helpers for tests that run the product on a home."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import dagster as dg
import psutil

from nmaw.assets.launch import open_instance
from nmaw.assets.pipeline import definitions_for
from nmaw.models.methods import METHODS
from nmaw.warehouse.files import digest_files, files_under
from nmaw.warehouse.home.reading import open_warehouse

N_FITS = 8 * len(METHODS)  # Of the examples.
DRAFT = ("--ess", "200")
NMAW = [sys.executable, "-c", "import sys; from nmaw.cli import main; sys.exit(main())"]
SMALL_NETWORK = """study,treatment,events,participants
1,Placebo,12,100
1,Aspirin,7,98
2,Placebo,20,150
2,Aspirin,15,151
3,Placebo,18,120
3,Heparin,9,119
4,Placebo,25,140
4,Heparin,16,144
"""


def query(home, sql):
    with open_warehouse(home) as db:
        return db.execute(sql).fetchall()


def materialize(home, *names, files=None, **configs):
    """With no names, as Materialize all does."""
    job = definitions_for(home, files).resolve_job_def("study")
    config = {
        "ops": {step: {"config": values} for step, values in configs.items()},
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    with open_instance(home) as instance:
        return job.execute_in_process(config, instance=instance, asset_selection=list(map(dg.AssetKey, names)) or None)


def published(home):
    """Changes with any byte of the warehouse, or of the report."""
    return digest_files([home.warehouse]), digest_files(files_under(home.report))


def stored_fits(home):
    return {path.name: path.stat().st_mtime_ns for path in home.fits.glob("*.json")}


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not happen."
        time.sleep(0.02)
    return result


def have_ended(processes):
    def is_live(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    return not any(map(is_live, processes))


def workers_of(pid):
    """They are forked from a server, which is the process's child."""
    found = []
    for child in psutil.Process(pid).children():
        with suppress(psutil.NoSuchProcess):
            found += child.children() if "forkserver" in " ".join(child.cmdline()) else []
    return found


def latest(home, name):
    """The metadata of an asset's last materialisation."""
    with open_instance(home) as instance:
        found = instance.get_latest_materialization_event(dg.AssetKey(name)).asset_materialization.metadata
    return {key: value.value for key, value in found.items()}


@contextmanager
def started(home, command, *arguments, **options):
    """A command in its own process group, which is killed if the test leaves it running."""
    line = [*NMAW, command, "--home", str(home.path), *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, start_new_session=True, **pipes | options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
