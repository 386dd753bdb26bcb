"""The files of tests/inputs, given to `nmaw add` as cases.tsv says."""

import csv
import re
import shlex
from pathlib import Path

import pytest

from nmaw.cli import main

INPUTS = Path(__file__).parents[2] / "inputs"
CASES = list(csv.DictReader((INPUTS / "cases.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['file']} {case['options']}")
def test_each_case_has_its_right_result(case, bare_home, cli):
    result = cli(bare_home, "add", INPUTS / case["file"], "--direction", "harmful", *case["options"].split())
    output = (result.out + result.err).replace(case["file"], "").replace(Path(case["file"]).stem, "")
    assert re.search(case["output matches"], output, re.DOTALL), case["right result"]
    assert case["exit"] in ("any", str(result.status))


def test_the_manual_s_sheet_with_two_outcomes_gives_what_it_shows(write, bare_home, cli, monkeypatch):
    manual = (INPUTS.parents[1] / "docs" / "adding-networks.md").read_text().partition("## A sheet with two")[2]
    monkeypatch.chdir(write("work/review.csv", re.search(r"```csv\n(.*?)```", manual, re.DOTALL)[1]).parent)
    steps = re.findall(r"^\$ nmaw add (.*)\n((?:[^$`].*\n)+)", manual, re.MULTILINE)
    assert len(steps) == 3
    for command, shown in steps:
        result = cli(bare_home, "add", *command.split())
        said = (result.out + result.err).replace(f" --home {bare_home.path}", "")
        assert all(part in said for part in shown.split("…\n"))


@pytest.mark.parametrize(
    "file",
    [
        "itt_and_pp.csv",
        "outcome_merged_cells.csv",
        "long_two_outcomes.csv",
        "outcomes_pairs_equal_counts.csv",
        "same_author_disjoint.csv",
        "dup_one_row.csv",
        "study_did_not_report.csv",
        "side_by_side.csv",
        "wide_outcome_suffix.csv",
        "numbered_outcomes_wide.csv",
        "means_as_events.csv",
        "wrong_sheet_blamed.xlsx",
    ],
)
def test_the_first_command_that_a_refusal_offers_can_be_pasted(file, write, bare_home, cli):
    path = write(f"Zoë's $(files)/{file}", (INPUTS / file).read_bytes())
    refused = cli(bare_home, "add", path, "--direction", "harmful")
    commands = [shlex.split(line) for line in refused.err.splitlines() if line.startswith("  nmaw add ")]
    assert refused.status == 1 and main(commands[0][1:]) == 0
    assert ",direction,harmful" in (bare_home.networks / "labels.csv").read_text()
