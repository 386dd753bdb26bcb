import os

import pytest
from homes import DRAFT, published

from nmaw.warehouse.home import freshness
from nmaw.warehouse.home.folder import FORMAT, Home
from nmaw.warehouse.home.settings import RunSettings


def test_the_home_is_the_option_then_the_variable_then_the_default(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NMAW_HOME", "variable")
    assert (Home.find("option").path.name, Home.find().path.name) == ("option", "variable")
    monkeypatch.delenv("NMAW_HOME")
    assert Home.find().path == tmp_path / "nmaw-home"


@pytest.mark.parametrize("command", [["run"], ["status"], ["sql", "select 1"], ["remove", "x"], ["ui"]])
def test_a_newer_format_is_refused(tmp_path, cli, command):
    home = Home.find(tmp_path)
    home.remember(format=FORMAT + 1)
    result = cli(home, *command)
    assert result.status == 1 and "newer release" in result.err
    assert list(tmp_path.iterdir()) == [home.marker]


def test_a_folder_with_someone_s_own_report_is_not_taken_over(tmp_path, cli):
    (tmp_path / "report").mkdir()
    assert "is not a home" in cli(Home.find(tmp_path), "run").err
    assert list(tmp_path.iterdir()) == [tmp_path / "report"]


def test_a_refused_source_is_not_remembered(home, cli):
    old = published(home)
    result = cli(home, "run", *DRAFT, "--source", home.path / "absent")
    assert result.status == 1 and "absent" in result.err
    assert (home.source, published(home)) == ("examples", old)


@pytest.mark.parametrize(
    "change",
    [
        lambda home: (home.networks / "new.csv").touch(),
        lambda home: (home.networks / "labels.csv").touch(),
        lambda home: (home.sql / "new.sql").touch(),
        lambda home: home.remember(source=str(home.networks)),
        lambda home: home.warehouse.unlink(),
        lambda home: (home.report / "index.html").write_text(""),
        lambda home: (home.methods / "new.py").touch(),
    ],
)
def test_any_change_means_a_run(home, change):
    assert not freshness.reasons_to_run(home, RunSettings(ess=200))
    change(home)
    assert freshness.reasons_to_run(home, RunSettings(ess=200))


def test_other_settings_or_other_code_mean_a_run(examples_home, monkeypatch):
    for settings in (RunSettings(), RunSettings(200, seed=1), RunSettings(200, inconsistency_threshold=0.2)):
        assert freshness.reasons_to_run(examples_home, settings)
    monkeypatch.setattr(freshness, "code_digest", lambda *_: "edited")
    assert freshness.reasons_to_run(examples_home, RunSettings(200))


def test_an_edit_to_a_file_that_a_view_reads_is_noticed(home):
    (home.sql / "costs.sql").write_text("from 'costs.csv'")
    (home.sql / "costs.csv").write_text("cost\n1")
    before = str(freshness.of_files(home))
    (home.sql / "costs.csv").write_text("cost\n2")
    assert str(freshness.of_files(home)) != before


def test_an_edit_that_keeps_a_file_s_size_and_date_is_noticed(home):
    digests = set()
    for text in ("1,2", "2,1"):
        (home.networks / "mine.csv").write_text(text)
        os.utime(home.networks / "mine.csv", (0, 0))
        digests.add(str(freshness.of_files(home)))
    assert len(digests) == 2


def test_temporary_and_removed_files_are_no_change(home):
    (home.networks / "removed").mkdir()
    for name in (".b.csv.new", "~$b.xlsx", "removed/c.csv"):
        (home.networks / name).touch()
    assert not freshness.reasons_to_run(home, RunSettings(ess=200))
