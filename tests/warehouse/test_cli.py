import csv
import io
import json
import os
import pty
import subprocess
import sys

import pyarrow.parquet as pq
import pytest
from homes import DRAFT, N_FITS, NMAW, SMALL_NETWORK, started

from nmaw.cli import main
from nmaw.models.methods import METHODS
from nmaw.warehouse.files import digest_files, files_under
from nmaw.warehouse.home.folder import Home

ODD = """select -1.5e-7 as x, 'a,"b"' || chr(10) || 'ü' as text, '=1+1' as formula,
    null::integer as nothing, true as flag"""


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["run", "--ess", "many"],
        ["run", "--workers", "0"],
        ["sql", "--csv", "--json"],
        ["export", "--network", "a", "--out", "b"],
    ],
)
def test_wrong_usage_exits_with_2(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["status"], "nmaw run"),
        (["sql", "select 1"], "nmaw run"),
        (["run", "--ess", "5"], "from 100"),
        (["run", "--inconsistency-threshold", "10"], "from 0 to 1"),
    ],
)
def test_a_refusal_exits_with_1_and_makes_no_home(tmp_path, cli, arguments, remedy):
    result = cli(Home.find(tmp_path / "home"), *arguments)
    assert result.status == 1 and remedy in result.err
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("arguments", [["--help"], ["status"], ["sql", "from fits", "--csv"]])
def test_quick_commands_import_nothing_heavy(examples_home, arguments):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "NMAW_HOME": str(examples_home.path)}
    result = subprocess.run([*NMAW, *arguments], env=environment, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "argparse" in imported and not imported & {"dagster", "pandas", "pymc", "sqlglot", "altair"}


def test_sql_prints_each_format_and_marks_a_draft_outside_the_data(examples_home, cli, tmp_path):
    table = cli(examples_home, "sql", "from fits where network_id = 'woods2010'")
    assert (
        table.out.startswith("DRAFT")
        and table.out.count("woods2010") == len(METHODS)
        and "prior_log_tau2_sd" in table.out
    )

    as_csv = cli(examples_home, "sql", ODD, "--csv")
    assert list(csv.reader(io.StringIO(as_csv.out)))[1] == ["-1.5e-07", 'a,"b"\nü', "'=1+1", "", "true"]
    as_json = cli(examples_home, "sql", ODD, "--json")
    row = {"x": -1.5e-7, "text": 'a,"b"\nü', "formula": "=1+1", "nothing": None, "flag": True}
    assert json.loads(as_json.out) == [row]
    as_parquet = cli(examples_home, "sql", ODD, "--parquet", tmp_path / "it's.parquet")
    assert pq.read_table(tmp_path / "it's.parquet").to_pylist() == [row]
    assert all("DRAFT" in result.err for result in (as_csv, as_json, as_parquet))


def test_long_and_empty_results_are_printed_whole(examples_home, cli):
    assert cli(examples_home, "sql", "from range(25000)", "--csv").out.split() == ["range", *map(str, range(25000))]
    assert cli(examples_home, "sql", "select 1 as a, 2 as a where false", "--csv").out == "a,a\n"
    assert json.loads(cli(examples_home, "sql", "from arms limit 0", "--json").out) == []


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("from estimats", '"estimates"'),
        ("select sucre from rankings", '"sucra"'),
        ("from leage_table('a', 'b')", "league_table"),
        ("from league_table('dong2031', 'csm1')", "no network"),
        ("from league_table('dong2013', 'csm9')", "csm1, csm2"),
        ("delete from arms", "read-only"),
    ],
)
def test_sql_suggests_a_name_after_a_typo_and_cannot_write(examples_home, cli, query, message):
    result = cli(examples_home, "sql", query)
    assert result.status == 1 and message in result.err


def test_json_has_no_bare_infinity(examples_home, cli):
    query = "select 'inf'::double as a, ['-inf'::double, 'nan'::double] as b, 'NaN \" Infinity' as NaN"
    rows = json.loads(cli(examples_home, "sql", query, "--json").out, parse_constant=pytest.fail)
    assert rows == [{"a": "Infinity", "b": ["-Infinity", "NaN"], "NaN": 'NaN " Infinity'}]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("copy fits to 'home.json'", "damage the home"),
        (
            "select 'é'; COPY (from fits where 'a' similar to 'b') /* c */ TO 'sql/../networks/x.csv' (header)",
            "damage the home",
        ),
        ('explain analyze copy fits to "history.json"', "damage the home"),
        ("copy fits to '..' (partition_by method)", "damage the home"),
        ("export database 'report'", "damage the home"),
        ("attach 'work/working.duckdb' as w (read_write)", "damage the home"),
        ("copy fits to ('home' || '.json')", "in quotes"),
        ("set log_query_path = 'home.json'", "locked"),
        ("set autoinstall_known_extensions = true", "locked"),
        ("install 'no_such_file.duckdb_extension'", "downloads no extension"),
    ],
)
def test_sql_writes_nothing_in_the_home(home, cli, monkeypatch, statement, message):
    monkeypatch.chdir(home.path)
    before = digest_files(files_under(home.path))
    result = cli(home, "sql", statement)
    assert result.status == 1 and message in result.err
    assert digest_files(files_under(home.path)) == before


def test_sql_still_reads_and_copies_to_the_user_s_files(examples_home, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = """set threads = 1; copy fits to 'it''s.csv';
        select count(*) as n, current_setting('autoinstall_known_extensions') as installs from 'it''s.csv'"""
    assert cli(examples_home, "sql", script, "--csv").out == f"n,installs\n{N_FITS},false\n"


@pytest.mark.parametrize(
    "command",
    [
        ["export", "--out", "."],
        ["export", "--network", "woods2010", "--layout", "netmeta", "--out", "labels.csv"],
        ["figure", "flow_chart", "labels.csv"],
        ["sql", "from fits", "--parquet", "labels.csv"],
    ],
)
def test_only_what_nmaw_wrote_is_replaced_unasked(examples_home, cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    mine = tmp_path / "labels.csv"
    mine.write_text("mine")
    refused = cli(examples_home, *command)
    assert refused.status == 1 and "labels.csv" in refused.err and "--replace" in refused.err
    assert list(tmp_path.iterdir()) == [mine] and mine.read_text() == "mine"

    assert [cli(examples_home, *command, *more).status for more in (["--replace"], [])] == [0, 0]
    mine.write_bytes(edited := mine.read_bytes() + b"an edit")
    assert cli(examples_home, *command).status == 1 and mine.read_bytes() == edited


def test_no_export_goes_among_the_home_s_networks(home, cli):
    assert "damage the home" in cli(home, "export", "--out", home.networks, "--replace").err
    assert not list(home.networks.iterdir())


def test_sql_runs_a_script_from_a_pipe(examples_home, cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("select ';' as a;\nselect count(*) as n\nfrom networks"))
    assert cli(examples_home, "sql", "--csv").out == "a\n;\nn\n8\n"


def test_the_prompt_goes_on_after_an_error(examples_home):
    keyboard, terminal = pty.openpty()
    with started(examples_home, "sql", stdin=terminal) as shell:
        os.write(keyboard, b"from armz;\nselect 6 *\n7;\nexit\n")
        output, errors = shell.communicate(timeout=60)
    assert shell.returncode == 0 and "42" in output and '"arms"' in errors


def test_a_closed_pipe_is_no_error(examples_home):
    with started(examples_home, "sql", "from range(1000000)", "--csv") as command:
        command.stdout.readline()
        command.stdout.close()
        assert command.wait() == 0 and "Error" not in command.stderr.read()


def test_run_and_status_say_of_a_dropped_in_file_what_add_says(home, cli, tmp_path):
    file = home.networks / "mine.csv"
    file.write_text(
        SMALL_NETWORK.replace("3,Heparin,9", "3,heparin,8.6") + "5,Placebo,NR,9\n5,Aspirin,NR,9\n6,Aspirin,1,9"
    )
    said = cli(Home.find(tmp_path / "other"), "add", file).out.partition("Stored as")[0].splitlines()
    assert all(part in "".join(said) for part in ("was rounded", "do not report", '"heparin" was read', "study 6"))
    for result in (cli(home, "run", *DRAFT), cli(home, "status")):
        assert all(line.strip() in result.out.replace("networks/", "") for line in said)


def test_status_export_and_figure_mark_a_draft(examples_home, cli, tmp_path):
    status = cli(examples_home, "status").out
    assert "Networks   8: 8 eligible" in status and "DRAFT" in status
    assert "DRAFT" in cli(examples_home, "export", "--format", "parquet", "--out", tmp_path).out
    assert pq.read_table(tmp_path / "fits.parquet").num_rows == N_FITS
    cli(examples_home, "export", "--network", "woods2010", "--layout", "netmeta", "--out", tmp_path / "arms.csv")
    assert "Salmeterol" in (tmp_path / "arms.csv").read_text()
    cli(examples_home, "figure", "figure_2", tmp_path / "figure.svg")
    assert "Draft" in (tmp_path / "figure.svg").read_text()
