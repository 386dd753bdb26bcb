"""Whatever happens to a run, what was published stays whole, no worker lingers, and finished fits are kept."""

import json
import os
import resource
import signal
import subprocess
import sys

import dagster as dg
import duckdb
import psutil
import pytest
from homes import DRAFT, N_FITS, have_ended, materialize, published, query, started, stored_fits, wait_for, workers_of

from nmaw.assets.launch import open_instance
from nmaw.warehouse.catalog import database
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.home import history

NEW_SEED = (*DRAFT, "--seed", "1", "--workers", "2")


def stop_while_fitting(home, stop):
    before = len(stored_fits(home))
    with started(home, "run", *NEW_SEED) as run:
        wait_for(lambda: len(stored_fits(home)) > before or run.poll() is not None)
        children = psutil.Process(run.pid).children(recursive=True)
        assert workers_of(run.pid)
        stop(run.pid)
        wait_for(lambda: run.poll() is not None and have_ended(children), seconds=30)
        return run.returncode, run.stderr.read()


def test_a_study_survives_kill_9_ctrl_c_a_dead_worker_a_second_run_and_an_open_reader(home):
    """One story, since each run of it takes seconds."""
    old = published(home)
    reader = duckdb.connect(home.warehouse, read_only=True)

    status, _ = stop_while_fitting(home, lambda pid: os.kill(pid, signal.SIGKILL))
    assert (status, published(home)) == (-signal.SIGKILL, old)
    after_kill = stored_fits(home)

    status, messages = stop_while_fitting(home, lambda pid: os.killpg(pid, signal.SIGINT))
    assert (status, published(home)) == (1, old)
    assert "Interrupted" in messages and "Traceback" not in messages
    finished = stored_fits(home)
    assert after_kill.items() < finished.items() and len(finished) < 2 * N_FITS

    with started(home, "run", *NEW_SEED) as first:
        wait_for(lambda: len(workers_of(first.pid)) == 2)
        workers_of(first.pid)[0].kill()
        with started(home, "run", *NEW_SEED) as second:
            (_, first_messages), (second_output, second_messages) = first.communicate(), second.communicate()
    assert (first.returncode, second.returncode) == (0, 0)
    assert f"{2 * N_FITS - len(finished)} are to do" in first_messages
    assert "Waiting" in second_messages and "Nothing has changed" in second_output
    assert finished.items() < stored_fits(home).items()
    assert query(home, "select seed, count(*) from fits where status <> 'failed' group by seed") == [(1, N_FITS)]
    assert reader.execute("select distinct seed from fits").fetchall() == [(2017,)]
    with open_instance(home) as instance:
        assert all(run.is_finished for run in instance.get_runs())
        assert len(instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.SUCCESS]))) == 2


def test_a_full_disk_is_named_and_loses_nothing(home, cli):
    old, fits = published(home), stored_fits(home)

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    with started(home, "run", *DRAFT, "--inconsistency-threshold", "0.5", preexec_fn=fill_disk) as run:
        _, messages = run.communicate()
    assert (run.returncode, published(home)) == (1, old)
    assert "disk space" in messages and "Traceback" not in messages

    assert cli(home, "run", *DRAFT, "--inconsistency-threshold", "0.5").status == 0
    assert stored_fits(home) == fits
    assert query(home, "select count(*) > 0 from eligibility where reason = 'inconsistent'") == [(True,)]


def truncate(path, share=0.5):
    os.truncate(path, int(path.stat().st_size * share))


def test_what_can_be_made_again_is_made_again(home, cli):
    estimates = query(home, "from estimates order by all")
    truncate(home.work / "working.duckdb")
    for name in ("work/ledger.json", "work/report/index.html", "dagster/history/runs.db"):
        truncate(home.path / name)
    (home.dagster / "history" / "runs" / "index.db").write_text("no database" * 100)
    # As a kill would leave it just after the warehouse was replaced.
    home.history.write_text("[]")

    # Outside a subset, only the working file or the warehouse says which fits a network has.
    assert cli(home, "run", "--ess", "300", "--networks", "woods2010", "--workers", "1").status == 0
    others = [row for row in estimates if row[0] != "woods2010"]
    assert query(home, "from estimates where network_id <> 'woods2010' order by all") == others
    assert query(home, "select distinct run_number from run_history order by all") == [(1,), (2,)]
    assert {row["run_number"] for row in json.loads(home.history.read_text())} == {1, 2}


@pytest.mark.parametrize("share", [0, 0.0001, 0.9])
def test_a_working_file_cut_short_is_started_again(home, share):
    truncate(home.work / "working.duckdb", share)
    home.warehouse.write_text("damaged too")
    with pytest.raises(Refusal, match="Materialize all"):
        materialize(home, "arms")
    assert materialize(home, "run_settings").success


@pytest.mark.parametrize(
    "content", ['[{"run_nu', "{}1", '{"a": 1}', "[1]", '[{"run_number": "x"}]', '[{"a": 1}]', "null"]
)
def test_a_damaged_history_is_named_and_kept(home, content):
    home.history.write_text(content)
    with (
        database.connect(home.work / "working.duckdb") as db,
        pytest.raises(Refusal, match=r"history\.json is damaged"),
    ):
        history.record_run(db, home)
    assert home.history.read_text() == content


PUBLISH = """
import errno, os, shutil, signal, sys, types
from nmaw.warehouse.catalog import database
from nmaw.warehouse.home import publishing
from nmaw.warehouse.home.folder import Home

home, place, fault = Home.find(sys.argv[1]), sys.argv[2], sys.argv[3]

def strike(*_, **__):
    if fault == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    raise OSError(errno.ENOSPC, "No space left on device")

if place != "nowhere":
    setattr(shutil if place.startswith("copy") else publishing, place, strike)
file = home.work / "working.duckdb"
publishing.publish(types.SimpleNamespace(home=home, file=file, db=database.connect(file), report=home.work / "report"))
"""


@pytest.mark.parametrize(
    ("place", "fault", "replaced"),
    [
        ("copytree", "full", [False, False]),
        ("copytree", "kill", [False, False]),
        ("replace_file", "kill", [False, False]),
        ("replace_folder", "kill", [True, False]),
    ],
)
def test_publishing_that_stops_leaves_each_product_old_or_new(home, place, fault, replaced):
    def publish(*arguments):
        return subprocess.run([sys.executable, "-c", PUBLISH, home.path, *arguments], capture_output=True).returncode

    old = published(home)
    with duckdb.connect(home.work / "working.duckdb") as db:
        db.execute("update run_settings set seed = 5")
    (home.work / "report" / "index.html").write_text("new")

    assert publish(place, fault) == {"kill": -signal.SIGKILL, "full": 1}[fault]
    assert [now != before for now, before in zip(published(home), old, strict=True)] == replaced
    assert query(home, "select count(*) from fits") == [(N_FITS,)]

    assert publish("nowhere", fault) == 0
    assert query(home, "select seed from run_settings") == [(5,)]
    assert (home.report / "index.html").read_text() == "new"
    assert not (home.work / "stage").exists()
