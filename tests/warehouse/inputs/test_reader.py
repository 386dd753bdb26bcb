import csv
import io
import random
from itertools import combinations, groupby

import pandas as pd
import pytest

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers import limits

ARMS = [
    ("1", "Aspirin, low dose", 1472, 20173),
    ("1", "Café", 652, 10344),
    ("1", "Placebo", 723, 10328),
    ("2", "Café", 0, 45),
    ("2", "Placebo", 12, 100),
    ("3", "Aspirin, low dose", 7, 98),
    ("3", "Placebo", 9, 97),
]
HEADER = ["study", "treatment", "responders", "sampleSize"]
STUDIES = [[arm[1:] for arm in arms] for _, arms in groupby(ARMS, key=lambda arm: arm[0])]
LONG = "study,t,r,n\n"


def text(rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()


def wide(names, blank=""):
    header = ["Study", *(name.format(number) for number in (1, 2, 3) for name in names)]
    rows = [[at, *(cell for arm in arms for cell in arm)] for at, arms in enumerate(STUDIES, start=1)]
    return [header, *(row + [blank] * (10 - len(row)) for row in rows)]


def grouped(separator):
    return [(s, t, f"{r:,}".replace(",", separator), f"{n:,}".replace(",", separator)) for s, t, r, n in ARMS]


PAIRS = [
    ["studlab", "treat1", "event1", "n1", "treat2", "event2", "n2"],
    *([at, *a, *b] for at, arms in enumerate(STUDIES, start=1) for a, b in combinations(arms, 2)),
]
BUGS = [
    [*wide(["t[,{}]", "r[,{}]", "n[,{}]"])[0][1:], "na[]"],
    *([*row[1:], len(arms), "#", "Smith"] for row, arms in zip(wide("trn", "NA")[1:], STUDIES, strict=True)),
    ["END"],
]
XML = "<network><studies>{}</studies></network>".format(
    "".join(
        f'<study id="{at}">'
        + "".join(f'<measurement treatment="{t}" responders="{r}" sample="{n}"/>\n' for t, r, n in arms)
        + "</study>"
        for at, arms in enumerate(STUDIES, start=1)
    )
)
FILES = {
    "nmadb.xlsx": {"Sheet": [["id", "t", "r", "n"], *ARMS]},
    "gemtc.csv": text([HEADER, *ARMS]),
    "bugsnet.csv": text([["study", "treatment", "events", "sampleSize"], *ARMS]),
    "metainsight.tsv": text([["Study", "T", "R", "N"], *ARMS], "\t"),
    "pcnetmeta.csv": text([["s.id", "t.id", "r", "n"], *ARMS]),
    "multinma.csv": text([["studyn", "trtc", "r", "n"], *ARMS]),
    "wide.xlsx": {"Sheet": wide(["T.{}", "R.{}", "N.{}"], None)},
    "wide.csv": text(wide(["treat{}", "event{}", "n{}"], "NA")),
    "winbugs.txt": text(BUGS, " "),
    "winbugs.csv": ",".join(BUGS[0]) + "\n" + text(BUGS[1:]),
    "pairs.csv": text(PAIRS),
    "gemtc.xml": XML,
    "semicolons-and-mark.csv": text([HEADER, *ARMS], ";").encode("utf-8-sig"),
    "windows.csv": text([HEADER, *ARMS]).encode("cp1252"),
    "unicode.txt": text([HEADER, *ARMS], "\t").encode("utf-16"),
    "titled.csv": text(
        [["Table 1: events, by study"], [], [f" {h.upper()} " for h in HEADER], *ARMS[:3], [], *ARMS[3:]]
    ),
    "titled.xlsx": {
        "Notes": [["Read me"]],
        "Data": [["Table 1"], [], *([None, *row] for row in [HEADER, *grouped(",")])],
    },
    "thousands-comma.csv": text([HEADER, *grouped(",")]),
    "thousands-point.csv": text([HEADER, *grouped(".")], ";"),
    "thousands-space.csv": text([HEADER, *grouped("\u202f")], ";"),
    "footer.csv": text([HEADER, *ARMS, ["Total", "", 2875, 41185], [], ["Source: table 2"]]),
    "wide-total.csv": text([*wide(["t{}", "r{}", "n{}"]), ["Total", 9, 1479, 20316, 9, 673, 10541]]),
    "subtotal.csv": text([HEADER, *ARMS[:5], ["2", "Total", 12, 145], *ARMS[5:]]),
    "called-subtotal.csv": text([HEADER, *ARMS[:5], ["2", "Sub-total", 12, 145], *ARMS[5:]]),
    "header-again.csv": text([HEADER, *ARMS[:3], HEADER, *ARMS[3:]]),
    "row-names.tsv": text([HEADER, *([at, *arm] for at, arm in enumerate(ARMS, start=1))], "\t"),
    "numbered-arms.csv": text([["id", *HEADER], *([at, *arm] for at, arm in enumerate(ARMS))]),
    "spelling.csv": text([HEADER, *ARMS[:-1], ["3.0", " placebo.", "9.0", 97]]),
}


@pytest.mark.parametrize("name", FILES)
def test_one_network_gives_the_same_arms_however_it_is_saved(name, write, arms_in):
    assert arms_in(write(name, FILES[name])) == ARMS


def test_stata_and_parquet_give_the_same_arms(tmp_path, arms_in):
    frame = pd.DataFrame(ARMS, columns=["study", "trt", "d", "n"]).astype({"trt": "category", "study": int})
    frame.to_stata(tmp_path / "a.dta", version=118, write_index=False)
    frame.to_parquet(tmp_path / "a.parquet")
    assert arms_in(tmp_path / "a.dta") == arms_in(tmp_path / "a.parquet") == ARMS


def test_names_in_any_script_survive_whole(write, arms_in):
    letters = "aZéßñŁβЖ安慰💊عא<>'\";,=+/%±µ()"
    generator = random.Random(1)
    for _ in range(100):
        names = [f"{first}{''.join(generator.choices(letters, k=generator.randint(1, 12)))}" for first in "AB"]
        arms = [("1", names[0], 1, 10), ("1", names[1], 2, 10)]
        assert arms_in(write("a.csv", text([HEADER, *arms], generator.choice(",;\t")))) == arms


def test_decimal_commas(write, arms_in):
    path = write("a.csv", "study;t;r;n\n1;A;7,5;1.200\n1;B;22,032;204")
    assert arms_in(path) == [("1", "A", 7.5, 1200), ("1", "B", 22.032, 204)]


def test_doses_in_rows_of_comparisons_count_once_each(write, arms_in):
    path = write("a.csv", "id,t1,r1,n1,t2,r2,n2\n1,P,1,10,A,2,20\n1,P,1,10,A,3,30\n1,A,2,20,A,3,30")
    assert arms_in(path) == [("1", "A", 2, 20), ("1", "A", 3, 30), ("1", "P", 1, 10)]


def test_an_author_with_trials_in_two_years_gives_two_studies(write, arms_in):
    path = write("a.csv", "author,year,t,r,n\nLi,2001,A,1,9\nLi,2001,B,2,9\nLi,2005,A,3,9\nLi,2005,C,4,9")
    assert [arm[0] for arm in arms_in(path)] == ["Li 2001", "Li 2001", "Li 2005", "Li 2005"]


def test_a_trial_called_total_and_a_treatment_called_na_are_kept(write, arms_in):
    path = write("a.csv", LONG + "TOTAL,NA,1,10\nTOTAL,Total,2,10")
    assert arms_in(path) == [("TOTAL", "NA", 1, 10), ("TOTAL", "Total", 2, 10)]


def test_options_name_the_sheet_and_the_columns(write, arms_in):
    rows = [["ref", "drug", "dead", "ill", "size"], [1, "A", 1, 5, 10], [1, "B", 2, 6, 10]]
    path = write("a.xlsx", {"Old": rows[:2], "New": rows})
    found = arms_in(path, sheet="new", study="ref", treatment="drug", events="ill", participants="Size")
    assert found == [("1", "A", 5, 10), ("1", "B", 6, 10)]
    path = write("b.csv", "id,t1,ill1,n1,t2,ill2,n2\n1,A,5,10,B,6,10")
    assert arms_in(path, events="ill") == found
    assert arms_in(write("c.csv", "id,t,n,N\n1,A,5,10\n1,B,6,10"), events="n") == found


TWO_ARMS = [["id", "t", "r", "n"], [1, 1, 1, 9], [1, 2, 2, 9]]
PAIR = "id,t1,r1,n1,t2,r2,n2\n1,A,1,10,B,2,10\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "study,t1,t2,TE,seTE\n1,A,B,0.1,0.2", "row 1: .* contrast-level"),
        ("a.csv", "study,treatment,mean,sd,n\n1,A,1.5,2,30", "row 1: .* continuous"),
        ("a.csv", "study,t,rAE,rSAE,n\n1,A,1,2,30", "row 1: .* --events COLUMN from: study, t, rAE"),
        ("a.csv", "study,t,r,events,n\n1,A,1,2,30", 'row 1: columns "r", "events" .* --events'),
        ("a.csv", "id,study,t1,r1,n1,t2,r2,n2\n1,Li,A,1,9,B,2,9\n2,Li,A,1,9,C,3,9", "row 1: .* --study"),
        ("a.csv", "t1,r1,n1,t2,r2,n2\nA,1,9,B,2,9", "row 1: .* --study"),
        ("a.csv", "id,t1,r1,n1,t2,r2,n2,t3,n3\n1,A,1,9,B,2,9,C,9", "row 1: arm 3 has no events column"),
        ("a.csv", PAIR + "1,A,3,10,C,2,10", "row 3: study 1 gives A 3 of 10 here, but 1 of 10 in row 2"),
        ("a.csv", PAIR + "1,C,3,10,D,2,10", "row 3: .* no arm in common"),
        ("a.txt", "t[,1] r[,1] n[,1] t[,2] r[,2] n[,2] na[]\n1 1 9 2 2 9 3", "row 2: the number of arms"),
        ("a.csv", "study;t;r;n\n1;A;1.200;5.000\n1;B;3;50", 'row 2: the mark in "1.200"'),
        ("a.csv", LONG + "1,A,12,1,200\n1,B,3,50", "row 2: the row has 5 cells"),
        ("a.csv", 'study,t,r,n,note\n1,A,1,9,"oops\n1,B,2,9,\n', "row 2: .* quotation mark"),
        ("a.csv", LONG + "1,A,0.25,40\n1,B,0.3,50", "row 2: .* proportions"),
        ("a.csv", LONG + "1,A,1,9\n1,a,2,9", 'row 3: study 1 has both "A" and "a"'),
        ("a.csv", LONG + "1,A,1,9\n#REF!,B,2,9", "row 3: .* #REF!"),
        ("a.csv", LONG + "1,A,1,9\n1,B,2,9\n" * 2, "row 4: .* No other column .* --sum-doses"),
        ("a.csv", LONG + "1,A,1,9\n1,B,2,9\n" + LONG + "1,A,3,9\n1,B,4,9", "row 5: .* --where outcome=2"),
        ("a.csv", "study,outcome,t,r,n\n1,x,A,1,9\n1,x,B,2,9\n1,y,A,3,9\n1,y,B,4,9", 'row 4: .* "outcome": x, y'),
        ("a.csv", LONG, "no arms"),
        ("a.csv", "", "empty"),
        ("a.xlsx", {"Deaths": TWO_ARMS, "Strokes": TWO_ARMS}, '"Deaths", "Strokes" .* --sheet'),
        ("a.xlsx", b"PK half a file", "damaged"),
        ("a.dta", b"half a file", "damaged"),
        ("a.xml", "<network>\n<study>", "row 2: the XML is not valid"),
        ("a.xml", '<!DOCTYPE n [<!ENTITY a "b">]><n/>', "entities"),
        ("a.sav", b"", "not read"),
    ],
)
def test_what_cannot_be_read_in_one_way_is_refused(name, content, message, write, read):
    with pytest.raises(Refusal, match=f"(?s)^{name}.*{message}"):
        read(write(name, content))


@pytest.mark.parametrize(
    ("row", "count", "message"),
    [
        ("{},A,1,9\n", limits.MAX_STUDIES + 1, "5,000 studies"),
        ("1,T{},1,9\n", limits.MAX_TREATMENTS + 1, "200 treatments"),
        ("1,A,1,{}\n", limits.MAX_ROWS, "100,000 rows"),
    ],
)
def test_limits(row, count, message, write, read):
    with pytest.raises(Refusal, match=message):
        read(write("a.csv", LONG + "".join(row.format(number) for number in range(count))))


def sample(folder, name):
    """The sample, read with pandas alone."""
    path = folder / name
    if path.suffix == ".gemtc":
        return pd.read_xml(path, xpath=".//measurement", parser="etree")
    if path.suffix == ".dta":
        return pd.read_stata(path)
    if path.suffix == ".xlsx":
        return pd.read_excel(path, engine="openpyxl")
    return pd.read_csv(path, sep="\t" if path.suffix == ".txt" else "[,;]", engine="python")


@pytest.mark.parametrize(
    ("name", "columns", "options"),
    [
        ("gemtc_afstroke.csv", [("responders", "sampleSize")], {}),
        ("gemtc_smoking.gemtc", [("responders", "sample")], {}),
        ("metainsight_long.csv", [("R", "N")], {}),
        ("metainsight_wide.xlsx", [("R.1", "N.1"), ("R.2", "N.2")], {}),
        ("nmastudio_long.csv", [("rAE", "nAE")], {"events": "rAE", "participants": "nAE"}),
        ("stata_smoking.dta", [("d", "n")], {}),
        ("stata_thromb.dta", [("r", "n")], {}),
        ("winbugs_tsd2_diabetes.txt", [(f"r[,{k}]", f"n[,{k}]") for k in (1, 2, 3)], {}),
    ],
)
def test_other_tools_samples(name, columns, options, outside, arms_in):
    frame = sample(outside("formats"), name)
    expected = sorted(tuple(counts) for pair in columns for counts in frame[list(pair)].dropna().to_numpy().tolist())
    assert sorted(arm[2:] for arm in arms_in(outside("formats") / name, **options)) == expected


def test_cinemas_comparisons_count_each_arm_once(outside, arms_in):
    frame = sample(outside("formats"), "cinema_wide.csv")
    rows = [row for k in "12" for row in frame[["id", f"t{k}", f"r{k}", f"n{k}"]].to_numpy().tolist()]
    assert arms_in(outside("formats") / "cinema_wide.csv") == sorted({(str(s), str(t), r, n) for s, t, r, n in rows})
