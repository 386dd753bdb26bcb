import pytest
from cohorts import build_cohort, build_report, examples, fail, prose, write_csv, write_networks

from nmaw.assets.report.rendering import percent, ratio
from nmaw.assets.report.site import write_report
from nmaw.warehouse.catalog import database


def test_the_findings_quote_the_warehouse(tmp_path):
    db = examples()
    write_report(db, tmp_path, {})
    text = prose(tmp_path / "index.html")
    query = """
        select exp(estimate), exp(robust_ci_low), exp(robust_ci_high) from multilevel_effects
        where metric = 'log_se' and factor = 'none' and method = 'asm1'"""
    assert "{:.2f} ({:.2f} to {:.2f})".format(*db.sql(query).fetchall()[0]) in text.partition("Cohort Of")[0]
    # The stand-in arm models shrink every effect and widen every interval.
    assert "estimates were nearer to no effect than csm1’s with asm1 and asm2, and not clearly" in text
    assert "the bundled examples" in text
    assert "Draft" not in text and "nmadb" not in text
    assert db.sql("from changed_conclusions where is_test and description like 'Catalogue%'").fetchall() == []
    [(tests,)] = db.sql("select count_if(is_test) from changed_conclusions").fetchall()
    assert f"of the {tests} re-estimates that change their data or weights" in text


def test_a_league_table_gives_the_row_against_the_column(tmp_path):
    write_report(examples(), tmp_path, {})
    query = """
        select treatment, exp(log_or), exp(ci_low), exp(ci_high) from comparison_intervals
        where network_id = 'hasselblad1998' and method = 'csm3' and baseline_place = 1 and treatment_place = 4"""
    cell = "{}{:.2f}({:.2f} to {:.2f})".format(*examples().sql(query).fetchall()[0])
    assert cell in prose(tmp_path / "networks" / "hasselblad1998.html").partition("csm3: ")[2].partition("asm1: ")[0]


def test_only_changed_networks_are_redrawn_and_removed_ones_go(tmp_path):
    source, report, written = tmp_path / "source", tmp_path / "report", {}

    def redrawn(db):
        for page in report.glob("networks/*"):
            page.write_text("untouched")
        written.update(write_report(db, report, written))
        return "".join(sorted(page.stem for page in report.glob("networks/*") if prose(page) != "untouched"))

    assert redrawn(build_cohort(write_networks(source, dict.fromkeys("abc", "wxyz")))) == "abc"
    static = {file: file.stat().st_mtime_ns for file in report.glob("static/*")}
    (source / "c.csv").unlink()
    db = build_cohort(write_networks(source, dict.fromkeys("abd", "wxyz")))
    assert redrawn(db) == "d"
    assert sorted(page.name for page in (report / "networks").iterdir()) == ["a.html", "b.html", "d.html"]
    (report / "networks" / "a.html").unlink()
    assert redrawn(db) == "a"
    db.execute("update fit_records set fitted_at = '2021-01-01' where network_id = 'd'")
    assert redrawn(db) == "d"
    db.execute("update methods set title = 'Retitled' where place = 2")
    assert redrawn(db) == "abd"

    db.execute("insert into legends values ('b', 'x', 'Renamed')")
    database.build(db)
    assert redrawn(db) == "b"
    assert "Renamed" in prose(report / "networks" / "b.html")
    assert static == {file: file.stat().st_mtime_ns for file in report.glob("static/*")}


def test_fits_that_fell_short_are_counted_and_named(tmp_path):
    def spoil(records):
        records["a", "asm2"] |= {"status": "not_converged", "message": "R-hat is 1.3."}
        fail(records["a", "csm1"])

    source = write_networks(tmp_path / "source", dict.fromkeys("abc", "wxyz"))
    write_report(build_cohort(source, edit=spoil), tmp_path, {})
    assert "did not converge took out 1 of them. That leaves 2 to compare" in prose(tmp_path / "index.html")
    assert "Cannot be estimated: it needs at least 3 networks" in prose(tmp_path / "index.html")
    page = prose(tmp_path / "networks" / "a.html")
    assert "csm1 failed. Out of memory." in page
    assert "asm2 did not converge" in page
    assert "not all five fits converged" in page


def test_a_cohort_of_none_says_what_cannot_be_estimated(tmp_path):
    source = write_networks(tmp_path / "source", {"undirected": "xyz"})
    write_csv(source / "labels.csv", [("network_id", "field", "value")])
    (source / "unreadable.csv").write_text("nothing,here\n")
    report = build_report(build_cohort(source), tmp_path / "report")
    assert "nothing about the methods can be estimated" in prose(report / "index.html")
    assert "cannot be ranked until" in prose(report / "networks" / "undirected.html")
    assert "No arm-level counts could be read" in prose(report / "networks" / "unreadable.html")


def test_a_cohort_without_records_has_a_report(tmp_path):
    (tmp_path / "source").mkdir()
    assert write_report(build_cohort(tmp_path / "source"), tmp_path, {}) == {}
    assert "0 records" in prose(tmp_path / "index.html")


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (0.0001, "<0.1%"), (0.042, "4.2%"), (0.0999, "10%"), (0.998, ">99%"), (1, "100%")]
)
def test_no_share_is_rounded_to_all_or_none(share, text):
    assert percent(share) == text


def test_extreme_ratios_are_bounds_and_do_not_overflow():
    assert [ratio(log) for log in (-4000, -5, 0, 4000)] == ["<0.001", "0.0067", "1.00", ">1,000"]
