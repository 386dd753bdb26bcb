import pytest

ARMS = [["id", "t", "r", "n"], [1, 1, 1, 9], [1, 2, 2, 9], [2, 1, 3, 9], [2, 3, 4, 9], [3, 2, 5, 9], [3, 3, 6, 9]]
NAMES = {"1": "Placebo", "2": "Aspirin", "3": "Warfarin"}
LEGEND = [["Treatments", 1, "Placebo"], [None, 2, "Aspirin"], [None, 3, "Warfarin"]]


def beside(legend):
    return [ARMS[0], *([*arm, None, *(legend[at] if at < len(legend) else [])] for at, arm in enumerate(ARMS[1:]))]


@pytest.mark.parametrize(
    "sheets",
    [
        {"Data": beside(LEGEND)},
        {"Data": beside([["Treatment", "Code"], ["Placebo", 1], ["Aspirin", 2], ["Warfarin", 3]])},
        {"Data": beside([["Treatments", 1, "Placebo - common comparator", 3, "Warfarin"], [None, 2, "Aspirin"]])},
        {"Data": beside([["Treatments"], [None, "2:Aspirin"], ["1: Placebo", None, "3:Warfarin"]])},
        {"Data": ARMS, "Other": LEGEND},
        {"Data": beside(LEGEND), "Other": [["Treatments", 1, "X"], [None, 2, "Y"], [None, 3, "Z"]]},
        {"Data": [["studyn", "trtn", "r", "n", "trtc"], *([*arm, NAMES[str(arm[1])]] for arm in ARMS[1:])]},
    ],
    ids=["name right", "name left", "folded", "in one cell", "other sheet", "own sheet first", "column"],
)
def test_a_legend_names_the_treatments(sheets, write, read):
    assert read(write("a.xlsx", sheets)).names == NAMES


@pytest.mark.parametrize(
    "sheets",
    [
        {"Data": beside(LEGEND[:2])},
        {"Data": beside([*LEGEND, [None, 3, "Heparin"]])},
        {"Data": beside([*LEGEND[:2], [None, 3, "aspirin"]])},
        {"Data": beside([["Risk of bias", 1, "Low"], [None, 2, "Unclear"], [None, 3, "High"]])},
        {"Data": beside([["Treatments"], ["A", 1, "Placebo"], ["B", 2, "Aspirin"], ["C", 3, "Warfarin"]])},
        {"Data": ARMS, "Other outcome": beside(LEGEND)},
    ],
    ids=["incomplete", "code twice", "name twice", "another list", "names on both sides", "another table's"],
)
def test_no_name_is_better_than_a_doubtful_one(sheets, write, read):
    assert read(write("a.xlsx", sheets), sheet="Data").names == {}
