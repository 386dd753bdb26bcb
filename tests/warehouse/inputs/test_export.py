import csv

import openpyxl
import pandas as pd
import pytest

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs import cleaning
from nmaw.warehouse.outputs import export
from nmaw.warehouse.spreadsheets import escape, unescape

NAMES = ["'; drop table arms", "<script>", "=1+1", "{=1+1}", "安慰剂"]


@pytest.fixture(scope="module")
def db():
    frame = pd.DataFrame({"study": "@Li", "treatment": NAMES, "r": [1, 2, 3, 4, 5], "n": 9})
    db = cleaning.cleaned(cleaning.tables_of(frame, [("direction", "harmful")]))
    db.execute("create view history as select [1.5, 2] as draws, -0.1::double as x, 'inf'::double as y, now() as time")
    return db


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-a", "@x", " =1", "\t1", "'=1", "-1+1"])
def test_escaping_can_be_undone(text):
    assert escape(text) == f"'{text}"
    assert unescape(escape(text)) == text


def test_parquet_holds_the_published_relations_exactly(db, tmp_path):
    names = {path.stem for path in export.export_results(db, tmp_path / "it's new", "parquet")}
    assert {"arms", "eligibility"} <= names
    assert "records" not in names
    assert sorted(pd.read_parquet(tmp_path / "it's new" / "treatments.parquet").name) == NAMES


def test_csv_escapes_formulas_and_not_numbers(db, tmp_path):
    export.export_results(db, tmp_path, "csv")
    assert {row["name"] for row in rows(tmp_path / "treatments.csv")} == {*NAMES, "'=1+1"} - {"=1+1"}
    assert rows(tmp_path / "history.csv")[0]["x"] == "-0.1"


def test_a_workbook_has_no_formula(db, tmp_path):
    [path] = export.export_results(db, tmp_path, "xlsx")
    workbook = openpyxl.load_workbook(path)
    assert all(cell.data_type != "f" for sheet in workbook for row in sheet for cell in row)
    assert sorted(cell.value for cell in workbook["treatments"]["C"][1:]) == NAMES
    assert [cell.value for cell in workbook["history (2)"][2]][:3] == ["[1.5, 2.0]", -0.1, "inf"]


@pytest.mark.parametrize("layout", export.LAYOUTS)
def test_exported_arms_read_back_with_their_names(layout, db, tmp_path, read):
    reading = read(export.export_network(db, cleaning.FRAME_ID, layout, tmp_path))
    found = [(reading.names[arm.treatment], arm.events, arm.participants) for arm in reading.arms]
    assert found == [(name, events, 9) for events, name in enumerate(NAMES, start=1)]


@pytest.mark.parametrize(("names", "ids"), [(["A", "B_2"], ["A", "B_2"]), (["A", "A+B"], ["1", "2"])])
def test_gemtc_gets_ids_that_it_accepts(names, ids, tmp_path):
    db = cleaning.cleaned(cleaning.tables_of(pd.DataFrame({"study": 1, "treatment": names, "r": 1, "n": 9})))
    path = export.export_network(db, cleaning.FRAME_ID, "gemtc", tmp_path / "a.csv")
    assert [row["treatment"] for row in rows(path)] == ids


def test_refusals(db, tmp_path, write):
    with pytest.raises(Refusal, match="Did you mean table"):
        export.export_network(db, "tabel", "gemtc", tmp_path)
    with pytest.raises(Refusal, match="cannot be written"):
        export.export_results(db, write("taken", ""), "csv")
