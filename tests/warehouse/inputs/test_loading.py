import pytest

from nmaw.warehouse.errors import Refusal

LABELS = "network_id,field,value,evidence\n"
CATALOGUE = [
    ["STUDY CHARACTERISTICS"],
    [
        "Ref ID",
        "Type of outcome ",
        "Harmful/\nBeneficial Outcome",
        "Objective outcome?",
        "Intervention comparison type",
    ],
    [479574, "Binary", "Beneficial", "semi-objective ", "2 (pharmacological vs placebo)"],
    [7, "Binary", "Harmful", "Unclear", "3 (non-pharmacological vs any)"],
    [8, "Continuous", "Harmful", "Objective", ""],
    [9, "Binary", "Harmful", "Objective", ""],
]


def network(events=1):
    return f"id,t,r,n\n1,1,{events},20\n1,2,2,20\n"


@pytest.fixture
def catalogued(write):
    write("source/catalog.xlsx", {"Papers": CATALOGUE})
    write("source/479574.csv", network(3))
    write("source/7.csv", network(4))
    write("source/unlisted.csv", network(5))


def test_corrections_apply_and_the_catalogues_values_are_kept(catalogued, load):
    query = load()
    assert query("select network_id, direction, catalogue_direction, objectivity from networks order by all") == [
        ("479574", "harmful", "beneficial", "semi-objective"),
        ("7", "harmful", "harmful", None),
        ("8", "harmful", "harmful", "objective"),
        ("9", "harmful", "harmful", "objective"),
    ]
    assert query("select reason from eligibility where network_id in ('8', '9') order by network_id") == [
        ("not_binary",),
        ("no_arm_data",),
    ]
    assert query("from input_warnings") == []


def test_the_user_overrides_corrections_excludes_and_names(catalogued, write, load):
    write(
        "networks/labels.csv",
        "Network ID;Field;Value\n479574;Direction; BENEFICIAL\n7;excluded;yes\n7;treatment 2;Café",
    )
    query = load()
    assert query("select direction from networks where network_id = '479574'") == [("beneficial",)]
    assert query("select reason from eligibility where network_id = '7'") == [("excluded",)]
    assert query("select name from treatments where network_id = '7' order by treatment_id") == [("1",), ("Café",)]


def test_a_catalogue_s_records_are_summed_and_keep_their_gaps(catalogued, write, load):
    write("source/7.csv", network() + "1,2,5,20")
    write("source/9.csv", network() + "2,1,NR,20\n2,2,NR,20")
    query = load()
    assert query("select events from arms where network_id = '7' order by treatment_id") == [(1,), (7,)]
    assert query("select reason from eligibility where network_id = '9'") == [("counts_missing",)]


def test_a_question_about_a_folder_s_file_is_answered_by_the_label_that_it_offers(write, load):
    write("source/7.csv", network() + "1,2,5,20")
    [(message,)] = load()("select message from input_warnings")
    write("networks/labels.csv", LABELS + next(line for line in message.splitlines() if line.startswith("  7,")))
    assert load()("select events from arms order by treatment_id") == [(1,), (7,)]


def test_corrections_leave_a_file_with_the_same_id_alone(write, load):
    write("networks/479574.csv", network())
    assert load()("select direction from networks") == [(None,)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LABELS + "7,directon,harmful", 'row 2: there is no field "directon". Did you mean "direction"'),
        (LABELS + "7,direction,harmfull", 'row 2: direction cannot be "harmfull"'),
        (LABELS + "7,direction,", "row 2: the value is blank"),
        (LABELS + "7,treatment 1,Aspirin, low dose", 'row 2: a comma may have cut the value short at "Aspirin"'),
        (LABELS + "7,where,death", "row 2: .* COLUMN=VALUE"),
        (LABELS + "7,year,last", "row 2: .* not a year"),
        (LABELS + "7,direction,harmful\n7,direction,beneficial", "row 3: row 2 sets the same field"),
        ("7,direction,harmful", "row 1: the header is missing"),
        ("7,direction,harmful\n" + LABELS, "row 1: a label is above the header"),
        ("network_id,field,value\n7,title,One, two", "row 2: the line has more cells"),
    ],
)
def test_a_typo_in_the_labels_is_refused(content, message, write, load):
    write("networks/labels.csv", content)
    with pytest.raises(Refusal, match=f"networks/labels.csv, {message}"):
        load()


def test_labels_saved_as_a_workbook_are_not_passed_over(write, load):
    write("networks/labels.xlsx", {"Sheet": [["network_id", "field", "value"]]})
    with pytest.raises(Refusal, match="read only from labels"):
        load()


def test_whatever_is_left_out_is_warned_of_and_stops_nothing(catalogued, write, load):
    write(
        "networks/labels.csv",
        LABELS + "70,excluded,true\n7,treatment 3,X\nown,events_column,dead\nown,direction,harmful",
    )
    write("networks/own.csv", network(6).replace(",r,", ",dead,"))
    write("networks/dropped.csv", network(7))
    write("networks/broken.xlsx", b"half a file")
    write("networks/7.csv", network(8))
    write("networks/twice.csv", network(9))
    write("networks/twice.tsv", network(9))
    write("networks/notes.docx", b"")
    write("networks/~$open.xlsx", b"")
    query = load()
    warnings = dict(query("select network_id, message from input_warnings"))
    expected = {
        "70": 'row 2: there is no network "70"',
        "7": 'row 3: network 7 has no treatment "3"',
        "dropped": "until it has a direction",
        "broken": "damaged",
        "networks/7.csv": "the source has a network 7",
        "twice": "the same id",
        "networks/notes.docx": "not read",
    }
    assert warnings.keys() == expected.keys()
    assert all(part in warnings[key] for key, part in expected.items())
    assert sorted(query("select network_id, events from arms where treatment_id = '1'")) == [
        ("479574", 3),
        ("7", 4),
        ("dropped", 7),
        ("own", 6),
    ]


def test_a_missing_source_is_refused(load, tmp_path):
    with pytest.raises(Refusal, match="not a folder"):
        load(source=str(tmp_path / "absent"))


def test_the_examples_have_their_published_sizes(load):
    query = load(source="examples")
    sizes = {row[0]: row[1:] for row in query("select network_id, n_studies, n_participants from network_covariates")}
    assert len(sizes) == 8
    assert (sizes["dogliotti2014"], sizes["dong2013"], sizes["gurusamy2011"]) == ((20, 79808), (41, 52462), (14, 1002))
    assert query("from networks where (direction || objectivity || comparison_type || doi) is null") == []
    assert query("from input_warnings") == []


def test_nmadb_agrees_with_an_independent_reading(load, outside):
    query = load(source=str(outside("nmadb")))
    for name in ("eligibility", "totals", "shapes", "inconsistency_tests"):
        path = outside("reference") / f"{name}.csv"
        query(f"create temp table ref_{name} as from read_csv('{path}', types = {{network_id: varchar}})")
    query("insert into inconsistency_tests by name select network_id, df, chi2, p_value from ref_inconsistency_tests")
    query("insert into run_settings values ('nmadb', 4000, 1, 0.1, false, 4000)")
    assert sorted(query("select network_id, reason from eligibility")) == sorted(query("from ref_eligibility"))
    assert query("""
        select network_id, n_studies, n_treatments, n_arms, sum(events), n_participants
        from network_covariates join arms using (network_id) group by all order by all
    """) == query("from ref_totals order by all")
    assert query("""
        select network_id, n_direct_comparisons, round(rare_arm_share, 5), count(baseline_id) / 2
        from network_covariates left join prior_driven_pairs using (network_id) group by all order by all
    """) == query("select * replace (round(rare_arm_share, 5) as rare_arm_share) from ref_shapes order by all")
    named = "select network_id from treatments join connected_networks using (network_id) group by all"
    assert len(query(f"{named} having bool_and(is_named)")) >= 155
