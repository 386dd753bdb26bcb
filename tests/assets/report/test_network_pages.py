"""A network's page puts each number in its place, and says first which numbers to distrust."""

import math
import shutil

import pytest
from bs4 import BeautifulSoup
from cohorts import INPUTS, OUTSIDE, PROTOCOL, add_arms, build_cohort, prose, write_csv, write_networks

from nmaw.assets.charts.saving import export_chart
from nmaw.assets.report.site import write_report

NAMES = {
    "decimals": ["10", "2.5", "5", "-1"],
    "like_numbers": ["inf", "1e3", "7", "Infinity", "ADA"],
    "alike": ["1", "Treatment 1", "2"],
    "more_alike": ["1", "Treatment 1", "Treatment 1 (1)"],
}
EXTRA_ARMS = {
    "none": [(1, "w", 9, 100), (1, "Never", 0, 100), (2, "w", 30, 100), (2, "Never", 0, 100)],
    "all": [(1, "w", 9, 100), (1, "Always", 50, 50)],
    "link": [(1, "w", 0, 100), (1, "Beyond", 5, 100), (2, "Beyond", 5, 100), (2, "Further", 8, 100)],
    "single": [(1, "w", 10, 100), (1, "Once", 80, 100)],
    "plain": [],
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    source = write_networks(tmp_path_factory.mktemp("source"), NAMES | dict.fromkeys([*EXTRA_ARMS, "wrong"], "wxy"))
    shutil.copy(INPUTS / "treatment_named_inf.csv", source / "inf.csv")
    for network_id, arms in EXTRA_ARMS.items():
        add_arms(source / f"{network_id}.csv", *arms)
    labels = [(network_id, "direction", "harmful", "") for network_id in [*NAMES, *EXTRA_ARMS, "wrong", "inf"]]
    excluded = ("wrong", "excluded", "true", "Its workbook is another review's.")
    write_csv(source / "labels.csv", [("network_id", "field", "value", "evidence"), *labels, excluded])

    def catalogue_one(db):
        db.execute("update records set is_catalogued = true, direction = 'harmful' where network_id = 'wrong'")

    db, report = build_cohort(source, PROTOCOL + OUTSIDE, edit_raw=catalogue_one), tmp_path_factory.mktemp("report")
    write_report(db, report, {})
    return db, report


def markup(study, network_id):
    return BeautifulSoup((study[1] / "networks" / f"{network_id}.html").read_text(encoding="utf-8"), "html.parser")


def top(study, network_id):
    return prose(study[1] / "networks" / f"{network_id}.html").partition("Outcome")[0]


@pytest.mark.parametrize("network_id", [*NAMES, "inf"])
def test_every_cell_of_a_league_table_is_its_row_against_its_column(study, network_id):
    db = study[0]
    ids = dict(
        db.execute("select treatment, treatment_id from treatment_labels where network_id = ?", [network_id]).fetchall()
    )
    query = (
        "select (treatment_id, comparator_id), odds_ratio from named_estimates where network_id = ? and method = 'csm1'"
    )
    expected = dict(db.execute(query, [network_id]).fetchall())
    head, *rows = markup(study, network_id).select_one(".league").select("tr")
    shown = {
        (ids[row.th.text], ids[column.text]): float(cell.contents[0])
        for row in rows
        for column, cell in zip(head.select("th"), row.select("td"), strict=False)
    }
    assert len(shown) == len(expected) / 2 == math.comb(len(ids), 2)
    assert shown == pytest.approx({pair: expected[pair] for pair in shown}, abs=0.005)


def test_numbers_go_by_value_and_a_name_is_never_taken_for_one(study):
    query = "select network_id, list(treatment order by place) from treatment_labels group by network_id"
    labels = dict(study[0].sql(query).fetchall())
    assert labels["decimals"] == [f"Treatment {code}" for code in ("-1", "2.5", "5", "10")]
    assert labels["inf"] == ["ADA", "ETN", "INF", "Placebo"]
    unmatched = """
        select network_id, treatment_a, treatment_b from direct_comparisons
        except select network_id, baseline_id, treatment_id from estimates"""
    assert study[0].sql(unmatched).fetchall() == []


def test_the_cause_is_named_at_the_top(study):
    assert study[0].sql("from unbounded_treatments order by all").fetchall() == [
        ("all", "Always", "only_events"),
        ("link", "Beyond", "one_sided_link"),
        ("link", "Further", "one_sided_link"),
        ("none", "Never", "no_events"),
    ]
    assert "No participant had the event on Never." in top(study, "none")
    assert "Every participant had the event on Always." in top(study, "all")
    assert "no events or only events: Beyond and Further." in top(study, "link")
    assert "Once has only one arm" in top(study, "single")
    assert "Its workbook is another review's." in top(study, "wrong")
    assert not markup(study, "plain").select(".warning")


def test_networks_that_could_not_be_tested_are_counted(study):
    assert "10 of the 10 could not be tested for inconsistency" in prose(study[1] / "index.html")


def test_the_databases_warning_is_passed_on(study):
    pages = [top(study, "wrong"), prose(study[1] / "index.html"), prose(study[1] / "networks.html")]
    assert all("unchecked, and are not to be used in reviews" in page for page in pages)


@pytest.mark.parametrize(("network_id", "sign"), [("none", "†"), ("single", "‡")])
def test_a_flagged_result_is_marked_and_never_emphasised(study, network_id, sign):
    page = markup(study, network_id)
    flagged = [cell for cell in page.select("td") if sign in cell.text]
    assert any(cell.find_parent(class_="league") for cell in flagged)
    assert not any(cell.b or cell.get("class") for cell in flagged)
    assert page.select("td b") == [] if sign == "†" else page.select(".league .clear")


@pytest.mark.parametrize("chart", ["figure_1", "sucra_chart", "rankograms", "risk_chart"])
def test_a_saved_chart_carries_its_flags(study, chart, tmp_path):
    for network_id, expected in {"none": "†", "single": "‡", "plain": ""}.items():
        export_chart(study[0], chart, tmp_path / "chart.svg", network_id)
        text = (tmp_path / "chart.svg").read_text(encoding="utf-8")
        for sign in "†‡":
            assert (f">{sign} " in text) == (f" {sign}<" in text) == (sign == expected)


@pytest.mark.parametrize(
    "view",
    [
        "estimates",
        "named_estimates",
        "methods_side_by_side",
        "rankings",
        "rank_probabilities",
        "treatment_summaries",
        "estimate_differences",
        "ranking_differences",
        "network_discordance",
    ],
)
def test_every_view_of_results_has_both_flags(study, view):
    query = f"""
        select network_id, (bool_or(prior_driven), bool_or(has_single_arm_variance)) from {view}
        where network_id in ('none', 'single', 'plain') group by network_id"""
    assert dict(study[0].sql(query).fetchall()) == {
        "none": (True, False),
        "single": (False, True),
        "plain": (False, False),
    }


def test_a_best_treatment_without_events_is_flagged(study):
    query = "select treatment, prior_driven from best_treatments where network_id = 'none' and method = 'csm3'"
    assert study[0].sql(query).fetchall() == [("Never", True)]
    flagged = (
        "select treatment from league_table('single', 'asm2') group by all having bool_and(has_single_arm_variance)"
    )
    assert study[0].sql(flagged).fetchall() == [("Once",)]


def test_a_single_arm_does_not_make_a_network_discordant(tmp_path):
    def inflate(records):
        for pair in records["a", "asm2"]["estimates"]:
            pair["log_or"] += 50 * ("Once" in pair.values())

    source = write_networks(tmp_path, {"a": "wxy"})
    add_arms(source / "a.csv", *EXTRA_ARMS["single"])
    query = "select spread, spread_with_single_arm from network_discordance"
    [(spread, with_arm)], [(inflated, inflated_with_arm)] = (
        build_cohort(source, edit=edit).sql(query).fetchall() for edit in (None, inflate)
    )
    assert inflated == pytest.approx(spread) and inflated_with_arm > 10 * with_arm


@pytest.mark.parametrize("treatments", ["wx", "wxy"])
def test_a_cohort_in_which_every_network_is_prior_driven_has_a_report(tmp_path, treatments):
    source = write_networks(tmp_path / "source", dict.fromkeys("abc", "w" + treatments[2:]))
    for number, network_id in enumerate("abc"):
        add_arms(source / f"{network_id}.csv", (1, "w", 9 + number, 100), (1, "x", 0, 100))
    write_report(build_cohort(source), tmp_path, {})
    assert "rankings cannot be compared" in prose(tmp_path / "index.html")
