"""What is particular to workbooks, RevMan, R and Stata."""

import gzip

import pandas as pd
import pytest
import rdata
from openpyxl import load_workbook

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers import sheets

ARMS = [("Ash", "Aspirin", 1, 10), ("Ash", "Placebo", 2, 20), ("Elm", "Aspirin", 3, 30), ("Elm", "Placebo", 4, 40)]
HEADER = ["study", "treatment", "events", "n"]
FRAME = pd.DataFrame(ARMS, columns=HEADER).astype({"study": object, "treatment": "category"})


@pytest.fixture
def workbook(write):
    def workbook(change):
        path = write("a.xlsx", {"Data": [HEADER, *ARMS]})
        book = load_workbook(path)
        change(book["Data"])
        book.save(path)
        return path

    return workbook


@pytest.mark.parametrize("cell", ["A4", "B4", "C4", "D4"])
@pytest.mark.parametrize(("value", "fault"), [("#N/A", "#N/A"), ("#DIV/0!", "#DIV/0!"), ("=1+2", "never calculated")])
def test_an_error_or_a_formula_without_a_value_is_no_blank(cell, value, fault, workbook, read):
    with pytest.raises(Refusal, match=f"row 4: .*{fault}"):
        read(workbook(lambda sheet: sheet.__setitem__(cell, value)))


def test_an_error_in_a_column_that_is_not_read_does_no_harm(workbook, arms_in):
    assert arms_in(workbook(lambda sheet: sheet.__setitem__("E4", "#DIV/0!"))) == ARMS


def test_hidden_rows_are_read_and_noted(workbook, read):
    reading = read(workbook(lambda sheet: sheet.row_dimensions.group(4, 5, hidden=True)))
    assert len(reading.arms) == 4
    assert [note.kind for note in reading.notes] == ["rows_hidden"] and "4, 5" in reading.notes[0].detail


def test_counts_worked_out_on_another_sheet_are_no_second_network(write, arms_in):
    working = [["r1", "n1", "r2", "n2"], [1, 10, 2, 20]]
    assert arms_in(write("a.xlsx", {"Data": [HEADER, *ARMS], "Working": working})) == ARMS


def test_r_files(tmp_path, arms_in):
    rdata.write_rds(tmp_path / "a.rds", FRAME)
    rdata.write_rda(tmp_path / "a.RData", {"deaths": FRAME, "strokes": FRAME.assign(events=0), "seed": 1})
    assert arms_in(tmp_path / "a.rds") == arms_in(tmp_path / "a.RData", sheet="deaths") == ARMS
    with pytest.raises(Refusal, match=r"(?s)--sheet deaths.*--sheet strokes"):
        arms_in(tmp_path / "a.RData")
    rdata.write_rds(tmp_path / "b.rds", 1)
    with pytest.raises(Refusal, match="no data frame"):
        arms_in(tmp_path / "b.rds")


def test_an_r_file_that_unpacks_past_the_limit_is_refused(write, read, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_UNPACKED_MB", 1)
    with pytest.raises(Refusal, match="unpacks past the limit"):
        read(write("a.rds", gzip.compress(bytes(2 * 10**6))))


def test_stata_codes_that_share_a_label_stay_apart(tmp_path, arms_in):
    frame = FRAME.assign(treatment=[1, 3, 2, 3])
    frame.to_stata(tmp_path / "a.dta", value_labels={"treatment": {1: "Drug", 2: "Drug", 3: "None"}}, write_index=False)
    assert [arm[1] for arm in arms_in(tmp_path / "a.dta")] == ["Drug (1)", "None", "Drug (2)", "None"]


RM5 = """<COCHRANE_REVIEW><STUDY ID="STD-1" NAME="Ash"/><STUDY ID="STD-2" NAME="Elm"/>
<COMPARISON><NAME>Aspirin versus Placebo</NAME>
  <DICH_OUTCOME><NAME>Death</NAME><GROUP_LABEL_1>Experimental</GROUP_LABEL_1><GROUP_LABEL_2>Control</GROUP_LABEL_2>
    <DICH_SUBGROUP><NAME>Old</NAME><DICH_DATA STUDY_ID="STD-1" EVENTS_1="1" TOTAL_1="10" EVENTS_2="2" TOTAL_2="20"/>
    </DICH_SUBGROUP>
    <DICH_SUBGROUP><NAME>Young</NAME><DICH_DATA STUDY_ID="STD-2" EVENTS_1="3" TOTAL_1="30" EVENTS_2="4" TOTAL_2="40"/>
    </DICH_SUBGROUP>
  </DICH_OUTCOME>
  <DICH_OUTCOME><NAME>Stroke</NAME><DICH_DATA STUDY_ID="STD-1" EVENTS_1="5" TOTAL_1="10" EVENTS_2="6" TOTAL_2="20"/>
  </DICH_OUTCOME>
  <CONT_OUTCOME><NAME>Pain</NAME><CONT_DATA STUDY_ID="STD-1" MEAN_1="1" TOTAL_1="10" MEAN_2="2" TOTAL_2="20"/>
  </CONT_OUTCOME>
</COMPARISON></COCHRANE_REVIEW>"""
REVMAN_5 = """Comparison Number,Outcome Number,Subgroup Number,Name,Data Type,Group Label 1,Group Label 2,\
Events 1,Total 1,Events 2,Total 2
1,0,0,Aspirin versus Placebo,,,,,,,
1,1,0,Death,DIC,Experimental,Control,4,40,6,60
1,1,1,Old,,,,1,10,2,20
1,1,1,Ash,,,,1,10,2,20
1,1,2,Young,,,,3,30,4,40
1,1,2,Elm,,,,3,30,4,40
1,2,0,Stroke,DIC,Aspirin,Placebo,5,10,6,20
1,2,0,Ash,,,,5,10,6,20
1,3,0,Pain,CON,Aspirin,Placebo,0,10,0,20
1,3,0,Ash,,,,0,10,0,20
"""
REVMAN_WEB = """Analysis group,Analysis name,Subgroup,Study,Experimental cases,Experimental SD,Experimental N,\
Control cases,Control N
Aspirin vs Placebo,Death,Old,Ash,1,0,10,2,20
Aspirin vs Placebo,Death,Young,Elm,3,0,30,4,40
Aspirin vs Placebo,Stroke,,Ash,5,0,10,6,20
Aspirin vs Placebo,Pain,,Ash,0,1.5,10,0,20
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.rm5", RM5), ("five.csv", REVMAN_5), ("titled.csv", "Our review\n\n" + REVMAN_5), ("web.csv", REVMAN_WEB)],
)
def test_revman_offers_its_binary_outcomes_and_no_sum_is_a_study(name, content, write, arms_in):
    path = write(name, content)
    with pytest.raises(Refusal, match=r"(?s)outcome=Death.*outcome=Stroke") as refusal:
        arms_in(path)
    assert "Pain" not in str(refusal.value)
    assert arms_in(path, where=["outcome=death"]) == ARMS


def test_revmans_default_labels_do_not_link_comparisons(write, arms_in):
    content = REVMAN_WEB.replace("Aspirin vs Placebo,Death,Old", "1,Death,").replace("Aspirin vs Placebo", "2")
    assert len({arm[1] for arm in arms_in(write("a.csv", content), where=["outcome=death"])}) == 4
