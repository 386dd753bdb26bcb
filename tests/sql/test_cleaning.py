"""The cleaning rules and the cohort, on one small folder of networks."""

import random

import pytest
from cohorts import loaded

RULES = """1,A,1,10
,B,2,10
,,,
2,A,2.5,10.4
2,B,1,10
2,B,2,20
2,C,0,0
3,A,5,30
3,C,0,0
4,A,5,30
4,C,6,30
5,A,5,30
5,B,7,30"""
NETWORKS = {
    "rules": RULES,
    "missing": "1,A,00??,10\n1,B,11,10",
    "no-study": ",A,1,10\n1,B,1,10",
    "invalid": "1,A,10.2,10\n1,B,1,10",
    "negative": "1,A,-1,10\n1,B,1,10",
    "apart": "1,A,1,10\n1,B,1,10\n2,C,1,10\n2,D,1,10",
    "2": "1,A,3,10\n1,B,4,10",
    "9": "1,A,3,10\n1,B,4,10",
    "10": "x,Y,4,10\nx,Z,3,10",
    "undirected": "1,A,5,10\n1,B,4,10",
    "inconsistent": "1,A,6,10\n1,B,4,10",
    "borderline": "1,A,7,10\n1,B,4,10",
    "zeros": "1,2,1,10\n1,10,2,10\n2,2,12,20\n2,3,0,10\n3,2,1,10\n3,4,10,10",
}


def cleaned(folder, networks):
    for name, arms in networks.items():
        (folder / f"{name}.csv").write_text(f"id,t,r,n\n{arms}")
    labels = [f"{name},direction,harmful" for name in networks if name != "undirected"]
    (folder / "labels.csv").write_text(
        "\n".join(["network_id,field,value", "2,excluded,true", "rules,sum_doses,true", *labels])
    )
    return loaded(folder)


@pytest.fixture(scope="module")
def query(tmp_path_factory):
    db = cleaned(tmp_path_factory.mktemp("source"), NETWORKS)
    db.execute("insert into run_settings values ('test', 4000, 1, 0.1, false, 4000)")
    db.execute("""insert into inconsistency_tests values
        ('rules', 1, 0.1, 0.7), ('9', 0, null, null), ('inconsistent', 1, 3, 0.09), ('borderline', 1, 2.7, 0.1)""")
    return lambda text: sorted(db.execute(text).fetchall())


def test_the_rules_in_order(query):
    assert query("select * exclude network_id from arms where network_id = 'rules'") == [
        ("1", "A", 1, 10),
        ("1", "B", 2, 10),
        ("2", "A", 3, 10),
        ("2", "B", 3, 30),
        ("4", "A", 5, 30),
        ("4", "C", 6, 30),
        ("5", "A", 5, 30),
        ("5", "B", 7, 30),
    ]
    assert query("select network_id from networks where is_repaired") == [("rules",)]


def test_each_rule_that_fires_names_its_row(query):
    assert query("select file_row, kind from data_notes where detail like 'rules.csv, row ' || file_row || ':%'") == [
        (3, "study_continued"),
        (4, "blank_row"),
        (5, "counts_rounded"),
        (6, "doses_summed"),
        (8, "empty_arm_dropped"),
        (9, "single_arm_study_dropped"),
        (10, "empty_arm_dropped"),
        (13, "identical_arms"),
    ]


def test_every_record_has_the_first_reason_that_applies(query):
    assert dict(query("select network_id, reason from eligibility join eligibility_reasons using (reason)")) == {
        "rules": "eligible",
        "missing": "counts_missing",
        "no-study": "counts_missing",
        "invalid": "counts_invalid",
        "negative": "counts_invalid",
        "apart": "disconnected",
        "2": "excluded",
        "9": "eligible",
        "10": "duplicate",
        "undirected": "direction_unknown",
        "inconsistent": "inconsistent",
        "borderline": "eligible",
        "zeros": "untested",
    }


def test_factors(query):
    factors = "treatments_per_study, treatments_per_comparison, studies_per_comparison, rare_arm_share"
    assert query(f"select {factors} from network_covariates where network_id = 'zeros'") == [(4 / 3, 4 / 3, 1, 4 / 6)]
    pairs = query("select treatment_a, treatment_b from direct_comparisons where network_id = 'zeros'")
    assert pairs == [("2", "10"), ("2", "3"), ("2", "4")]


def test_a_treatment_with_no_events_or_only_events_is_prior_driven(query):
    pairs = {("2", "3"), ("10", "3"), ("2", "4"), ("10", "4"), ("3", "4")}
    assert set(query("select baseline_id, treatment_id from prior_driven_pairs")) == pairs | {(b, a) for a, b in pairs}


def test_row_order_changes_nothing_and_swapping_events_keeps_the_prior_driven_pairs(tmp_path):
    generator, networks = random.Random(1), {}
    for number in range(20):
        arms = [(s, t, generator.choice([0, 0, 3, 9]), 9) for s in range(6) for t in generator.sample("ABCDE", 2)]
        forms = {"a": arms, "b": generator.sample(arms, len(arms)), "c": [(s, t, n - r, n) for s, t, r, n in arms]}
        for form, rows in forms.items():
            networks[f"{form}{number}"] = "\n".join(",".join(map(str, row)) for row in rows)
    db = cleaned(tmp_path, networks)

    def of(relation, form):
        rows = f"select * replace (network_id[2:] as network_id) from {relation} where network_id[1] = ? order by all"
        return db.execute(rows, [form]).fetchall()

    assert of("arms", "a") == of("arms", "b") != []
    assert of("prior_driven_pairs", "a") == of("prior_driven_pairs", "b") == of("prior_driven_pairs", "c") != []
