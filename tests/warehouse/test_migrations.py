"""`stored/format_1/home` was made by commit 25a952f, and `read.csv` is that commit's answer to READ.

The home's warehouse, fits and report are left out, since a run makes them again.
"""

import json
import shutil
from pathlib import Path

import duckdb
import pytest
from homes import DRAFT, query

from nmaw.warehouse.files import digest_files, files_under
from nmaw.warehouse.home.folder import FORMAT, Home

STORED = Path(__file__).parents[1] / "stored" / "format_1"
READ = """
    select network_id, reason, title, study_id, treatment_id, events, participants
    from networks join eligibility using (network_id) left join arms using (network_id)
    where origin = 'added' order by all"""


@pytest.fixture
def old_home(tmp_path):
    return Home.find(shutil.copytree(STORED / "home", tmp_path / "home"))


def test_a_home_of_format_1_reads_as_it_did(old_home, examples_home, cli):
    shutil.copytree(examples_home.fits, old_home.fits)
    run = cli(old_home, "run", *DRAFT)
    assert run.status == 0 and "doses is now labelled --sum-doses" in run.err
    assert cli(old_home, "sql", "--csv", READ).out.splitlines() == (STORED / "read.csv").read_text().splitlines()
    assert query(old_home, "select distinct run_number from run_history order by all") == [(1,), (2,)]
    assert old_home.remembered["format"] == FORMAT


def test_only_what_format_1_assumed_is_labelled_and_nothing_is_lost(old_home):
    old_home.create()
    before = STORED / "home" / "networks"
    labels = (old_home.networks / "labels.csv").read_text("utf-8-sig").splitlines()
    assert labels[len((before / "labels.csv").read_text().splitlines()) :] == [
        "doses,sum_doses,true,",
        "dropped_in,sum_doses,true,",
        "fractions,round_counts,true,",
        "pooled,where,outcome=*,",
        "sheets,sheet,Deaths,",
        "sites,where,site=*,",
    ]
    for path in before.iterdir():
        kept = "removed/1-format-1-labels.csv" if path.name == "labels.csv" else path.name
        assert (old_home.networks / kept).read_bytes() == path.read_bytes()


def test_a_migration_that_was_cut_short_can_be_repeated(old_home):
    old_home.create()
    migrated = digest_files(files_under(old_home.networks))
    old_home.marker.write_text(json.dumps({"format": 1}))
    old_home.create()
    assert digest_files(files_under(old_home.networks)) == migrated


def test_status_reads_an_earlier_release_s_warehouse_and_figure_says_what_to_do(home, cli, tmp_path):
    with duckdb.connect(home.warehouse) as db:
        db.execute("alter table internal.records drop column layout; drop table methods; drop table method_warnings")
    assert "Networks   8" in cli(home, "status").out
    assert "nmaw run" in cli(home, "figure", "figure_2", tmp_path / "figure.svg").err


def test_a_file_that_comes_later_is_asked_about(old_home, cli):
    result = cli(old_home, "add", STORED / "home" / "networks" / "dropped_in.csv", "--id", "later")
    assert result.status == 1 and "--sum-doses" in result.err
