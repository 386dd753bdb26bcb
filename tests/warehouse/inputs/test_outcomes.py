"""Files with several outcomes, repeated treatments, or studies that do not report."""

import pytest

from nmaw.warehouse.errors import Refusal

HEADER = "study,outcome,t,r,n\n"
DEATHS = [("Ash", "A", 1, 10), ("Ash", "B", 2, 20), ("Elm", "A", 3, 30), ("Elm", "C", 4, 40)]
STROKES = [("Ash", "A", 5, 10), ("Ash", "B", 6, 20), ("Elm", "A", 7, 30), ("Elm", "C", 8, 40)]
TWO_OUTCOMES = {
    "on every row": HEADER
    + "Ash,Death,A,1,10\nAsh,Death,B,2,20\nAsh,Stroke,A,5,10\nAsh,Stroke,B,6,20\n"
    + "Elm,death,A,3,30\nElm,DEATH,C,4,40\nElm,Stroke,A,7,30\nElm,Stroke,C,8,40",
    "merged within studies": HEADER
    + "Ash,Death,A,1,10\n,,B,2,20\n,Stroke,A,5,10\n,,B,6,20\nElm,Death,A,3,30\n,,C,4,40\n,Stroke,A,7,30\n,,C,8,40",
    "merged across studies": HEADER
    + "Ash,Death,A,1,10\n,,B,2,20\nElm,,A,3,30\n,,C,4,40\nAsh,Stroke,A,5,10\n,,B,6,20\nElm,,A,7,30\n,,C,8,40",
    "merged within arms": "study,t,n,outcome,r\n"
    + "Ash,A,10,Death,1\n,,,Stroke,5\n,B,20,Death,2\n,,,Stroke,6\n"
    + "Elm,A,30,Death,3\n,,,Stroke,7\n,C,40,Death,4\n,,,Stroke,8",
    "under headings": "Death\nstudy,t,r,n\nAsh,A,1,10\nAsh,B,2,20\nElm,A,3,30\nElm,C,4,40\n\n"
    + "Stroke\nstudy,t,r,n\nAsh,A,5,10\nAsh,B,6,20\nElm,A,7,30\nElm,C,8,40",
    "in blocks that share the arms": ",,Death,,Stroke,\nstudy,t,r,n,r,n\n"
    + "Ash,A,1,10,5,10\nAsh,B,2,20,6,20\nElm,A,3,30,7,30\nElm,C,4,40,8,40",
    "in rows of comparisons": "study,outcome,t1,r1,n1,t2,r2,n2\n"
    + "Ash,Death,A,1,10,B,2,20\nAsh,Stroke,A,5,10,B,6,20\nElm,Death,A,3,30,C,4,40\nElm,Stroke,A,7,30,C,8,40",
}


def details(reading, kind):
    return " ".join(note.detail for note in reading.notes if note.kind == kind)


@pytest.mark.parametrize("layout", TWO_OUTCOMES)
def test_each_of_two_outcomes_is_offered_and_read(layout, write, arms_in):
    path = write("a.csv", TWO_OUTCOMES[layout])
    with pytest.raises(Refusal, match="--where outcome=Death\n  --where outcome=Stroke"):
        arms_in(path)
    assert arms_in(path, where=["outcome=death"]) == DEATHS
    assert arms_in(path, where=["OUTCOME = stroke"]) == STROKES


def test_tables_side_by_side_without_headings_are_numbered(write, arms_in):
    rows = [",".join(map(str, [*left, "", *right])) for left, right in zip(DEATHS, STROKES, strict=True)]
    path = write("a.csv", "\n".join(["study,t,r,n,,study,t,r,n", *rows]))
    with pytest.raises(Refusal, match="--where outcome=1\n  --where outcome=2"):
        arms_in(path)
    assert arms_in(path, where=["outcome=2"]) == STROKES


def test_summing_doses_does_not_sum_outcomes(write, read):
    with pytest.raises(Refusal, match="Choose the outcome"):
        read(write("a.csv", TWO_OUTCOMES["on every row"]), sum_doses=True)


def test_values_of_one_column_are_alternatives_and_columns_must_all_hold(write, arms_in):
    path = write("a.csv", TWO_OUTCOMES["on every row"] + "\nFir,Death,A,1,9\nFir,Death,B,1,9")
    assert arms_in(path, where=["study=Ash", "study=Elm", "outcome=Stroke"]) == STROKES


def test_a_blank_in_a_sparse_column_does_not_continue_another_study(write, arms_in):
    path = write("a.csv", "study,bias,t,r,n\nAsh,,A,1,10\n,,B,2,20\nFir,high,A,9,9\n,,B,9,9\nElm,,A,3,30\n,,C,4,40")
    assert arms_in(path, where=["bias="]) == DEATHS


@pytest.mark.parametrize(
    ("where", "message"),
    [("outcome=bleed", 'no row has "bleed".*outcome=Death'), ("kind=death", 'no column "kind".*are: outcome')],
)
def test_a_condition_that_nothing_meets_is_refused_with_what_there_is(where, message, write, read):
    with pytest.raises(Refusal, match=f"(?s){message}"):
        read(write("a.csv", TWO_OUTCOMES["on every row"]), where=[where])


def test_outcomes_that_repeat_no_arm_are_pooled_only_on_request(write, read):
    path = write("a.csv", HEADER + "Ash,Death,A,1,10\nAsh,Death,B,2,20\nElm,Mortality,A,3,30\nElm,Mortality,C,4,40")
    with pytest.raises(Refusal, match=r"(?s)Death, Mortality.*outcome=\*"):
        read(path)
    assert "as asked" in details(read(path, where=["outcome=*"]), "outcomes_pooled")


def test_remarks_in_the_margin_are_not_outcomes(write, read):
    rows = "1,A,1,9,,PASI 90\n1,B,2,9\n2,A,1,9,,Only RCTs\n2,B,2,9\n3,A,1,9\n3,B,2,9"
    reading = read(write("a.csv", "id,t,r,n,,Outcome:\n" + rows))
    assert len(reading.arms) == 6 and "taken for remarks" in details(reading, "outcomes_pooled")


def test_a_repeat_names_the_columns_that_differ(write, read):
    path = write("a.csv", "study,country,dose,t,r,n\nAsh,UK,0,A,1,10\nAsh,UK,5,B,2,20\nAsh,UK,10,B,3,20")
    with pytest.raises(Refusal, match=r'(?s)row 4: study Ash has treatment B in row 3.*differ in "dose"\..*sum-doses'):
        read(path)


def test_a_row_that_holds_a_whole_study_keeps_its_doses(write, arms_in):
    path = write("a.csv", "study,t1,r1,n1,t2,r2,n2,t3,r3,n3\nAsh,A,1,10,B,2,20,B,3,20")
    assert arms_in(path) == [("Ash", "A", 1, 10), ("Ash", "B", 2, 20), ("Ash", "B", 3, 20)]


@pytest.mark.parametrize("treatments", ["ABAB", "ABCD"])
def test_two_trials_by_one_author_are_asked_about_and_parted(treatments, write, arms_in):
    rows = [f"Li,{site},{t},{r},50" for r, (site, t) in enumerate(zip("xxyy", treatments, strict=True))]
    path = write("a.csv", "\n".join(["author,site,t,r,n", *rows, "Wu,x,A,1,9", "Wu,x,C,2,9"]))
    with pytest.raises(Refusal, match="--study author,site"):
        arms_in(path)
    assert [arm[0] for arm in arms_in(path, study="author,site")] == ["Li x", "Li x", "Li y", "Li y", "Wu x", "Wu x"]


@pytest.mark.parametrize("mark", ["", "NR", "nr", "NA", "*", "."])
def test_what_does_not_report_is_left_out_and_named(mark, write, read, arms_in):
    rows = f"Ash,A,1,10\n,B,2,20\nFir,A,{mark},9\n,B,{mark},{mark}\nElm,B,{mark},9\n,A,3,30\n,C,4,40"
    path = write("a.csv", "study,t,r,n\n" + rows)
    assert arms_in(path) == DEATHS
    assert details(read(path), "study_unreported").endswith(": Fir (row 4).")
    assert details(read(path), "arm_unreported").endswith(": B in Elm (row 6).")


def test_a_file_in_which_nothing_reports_is_refused(write, read):
    with pytest.raises(Refusal, match="no arm reports the outcome"):
        read(write("a.csv", "study,t,r,n\nAsh,A,NR,10\nAsh,B,NR,20"))
