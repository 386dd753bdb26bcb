"""Random reviews, and the sheets that people would keep of them.

A layout takes a review and returns the file's rows (or its text), and the options that choose an outcome in it.
"""

from dataclasses import dataclass
from itertools import combinations
from xml.sax.saxutils import quoteattr

TREATMENTS = ["Placebo", "Aspirin", "Beta 5 mg", "Café, strong", "D+E", "Usual care"]
OUTCOMES = ["Relapse", "Stroke", "Nausea"]
MARKS = [None, "NR", "NA", "*", "."]


@dataclass
class Review:
    """`studies` maps a name to its arms: treatment, participants, and each outcome's events or a mark."""

    outcomes: list
    studies: dict

    def arms(self, outcome):
        reported = [(s, t, events[outcome], n) for s, arms in self.studies.items() for t, n, events in arms]
        return sorted(arm for arm in reported if isinstance(arm[2], int))

    def rows(self, outcome):
        return [[study, t, events[outcome], n] for study, arms in self.studies.items() for t, n, events in arms]

    def pairs(self):
        return [(study, a, b) for study, arms in self.studies.items() for a, b in combinations(arms, 2)]


def random_review(rng):
    outcomes = OUTCOMES[: rng.randint(1, 3)]
    studies = {}
    for number in range(rng.randint(2, 7)):
        arms = [(t, rng.randint(20, 3000), {}) for t in rng.sample(TREATMENTS, rng.choice([2, 2, 2, 3, 4]))]
        for outcome in outcomes:
            # The first study reports everything, so that no outcome is empty.
            silent = rng.choice([[], [], [], arms, arms[:1], arms[-1:]]) if number else []
            mark = rng.choice(MARKS)
            for arm in arms:
                arm[2][outcome] = mark if any(arm is each for each in silent) else rng.randint(1, arm[1] // 2)
        studies[f"{rng.choice(['Li', 'Berg', 'Öz'])} {1990 + number}"] = arms
    return Review(outcomes, studies)


def merged(rows, *columns):
    """With a cell blank where it, and those before it in `columns`, repeat the row above."""
    result = [list(row) for row in rows]
    for at in range(1, len(rows)):
        for column in columns:
            if rows[at][column] != rows[at - 1][column]:
                break
            result[at][column] = None
    return result


def by_where(column):
    return lambda outcome: {"where": [f"{column}={outcome.upper()}"]}


def in_rows(review, title="outcome", merge=()):
    rows = [[outcome, *row] for outcome in review.outcomes for row in review.rows(outcome)]
    return [[title, "study", "treatment", "events", "n"], *merged(rows, *merge)], by_where(title)


def in_rows_with_another_title(review):
    return in_rows(review, "what was counted")


def in_merged_rows(review):
    return in_rows(review, merge=(0, 1))


def in_rows_by_study(review):
    rows = [
        [s, o, t, events[o], n] for s, arms in review.studies.items() for o in review.outcomes for t, n, events in arms
    ]
    return [["Study", "Endpoint", "Drug", "No. of events", "Total N"], *merged(rows, 0, 1)], by_where("endpoint")


def in_rows_by_arm(review):
    rows = [
        [s, t, n, o, events[o]] for s, arms in review.studies.items() for t, n, events in arms for o in review.outcomes
    ]
    return [["Trial", "Arm", "N", "Outcome", "Events"], *merged(rows, 0, 1, 2)], by_where("outcome")


def in_columns(review):
    rows = [[study, t, n, *events.values()] for study, arms in review.studies.items() for t, n, events in arms]
    return [["Study", "Arm", "N", *review.outcomes], *rows], lambda outcome: {"events": outcome}


def in_pairs_of_columns(review):
    header = ["name", "treat", *(kind + outcome for outcome in review.outcomes for kind in "rn")]
    rows = [
        [study, t, *(cell for count in events.values() for cell in (count, n))]
        for study, arms in review.studies.items()
        for t, n, events in arms
    ]
    return [header, *rows], lambda outcome: {"events": f"r{outcome}", "participants": f"n{outcome}"}


def side_by_side(review):
    blocks = [[[o, None, None, None], ["study", "treatment", "events", "n"], *review.rows(o)] for o in review.outcomes]
    rows = [[cell for part in parts for cell in (*part, None)] for parts in zip(*blocks, strict=True)]
    return rows, by_where("outcome") if review.outcomes[1:] else lambda _: {}


def under_two_header_rows(review):
    rows, _ = in_pairs_of_columns(review)
    upper = ["Study", "Treatment", *(cell for outcome in review.outcomes for cell in (outcome, None))]
    lower = [None, None, *["Events", "Total"] * len(review.outcomes)]
    return [upper, lower, *rows[1:]], by_where("outcome") if review.outcomes[1:] else lambda _: {}


def stacked(review):
    tables = [[[o], ["study", "treatment", "events", "n"], *review.rows(o), []] for o in review.outcomes]
    return [row for table in tables for row in table], by_where("outcome") if review.outcomes[1:] else lambda _: {}


def on_sheets(review):
    sheets = {outcome: [["Study", "Arm", "Cases", "N"], *review.rows(outcome)] for outcome in review.outcomes}
    return sheets, lambda outcome: {"sheet": outcome}


def row_per_study(review):
    header = ["study", *(f"{stem}{arm}" for arm in range(1, 5) for stem in ("treat", "n", *review.outcomes))]
    rows = [
        [study, *(cell for t, n, events in arms for cell in (t, n, *events.values()))]
        for study, arms in review.studies.items()
    ]
    return [header, *rows], lambda outcome: {"events": f"{outcome}1"}


def comparisons(review, titles=("t1", "t2", "r1", "n1", "r2", "n2")):
    rows = [[s, o, a[0], b[0], a[2][o], a[1], b[2][o], b[1]] for o in review.outcomes for s, a, b in review.pairs()]
    return [["study", "outcome", *titles], *rows], by_where("outcome")


def e_and_c(review):
    return comparisons(review, ["t1", "t2", "e.events", "e.total", "c.events", "c.total"])


def meta(review):
    return comparisons(review, ["treat.e", "treat.c", "event.e", "n.e", "event.c", "n.c"])


def metafor(review):
    return comparisons(review, ["Intervention", "Comparator", "ai", "n1i", "ci", "n2i"])


def n_beside_capital_n(review):
    return comparisons(review, ["t1", "t2", "n1", "N1", "n2", "N2"])


def arms_under_headings(review):
    rows, choose = comparisons(review, ["Intervention", "Comparator", "Events", "Total", "Events", "Total"])
    return [[None] * 4 + ["Experimental", None, "Control", None], *rows], choose


def nmastudio(review):
    numbers = range(1, len(review.outcomes) + 1)
    header = ["studlab", "treat1", "treat2", *(f"{s}{arm}{k}" for k in numbers for arm in "12" for s in ("event", "n"))]
    rows = [
        [study, a[0], b[0], *(cell for o in review.outcomes for arm in (a, b) for cell in (arm[2][o], arm[1]))]
        for study, a, b in review.pairs()
    ]
    return [header, *rows], lambda outcome: {"events": f"event1{review.outcomes.index(outcome) + 1}"}


def _analyses(review):
    """RevMan's comparisons: for each pair of treatments, the studies that have both."""
    found = {}
    for study, a, b in review.pairs():
        found.setdefault((a[0], b[0]), []).append((study, a, b))
    return found


def revman_csv(review):
    rows = [["Comparison Number", "Outcome Number", "Subgroup Number", "Name", "Data Type"]]
    rows[0] += ["Events 1", "Total 1", "Events 2", "Total 2", "Group Label 1", "Group Label 2"]
    for c, (labels, pairs) in enumerate(_analyses(review).items(), start=1):
        rows.append([c, 0, 0, f"Comparison {c}"])
        for k, o in enumerate(review.outcomes, start=1):
            rows += [[c, k, 0, o, "DIC", 7, 70, 8, 80, *labels], [c, k, 1, "Adults", None, 7, 70, 8, 80]]
            rows += [[c, k, 1, study, None, a[2][o], a[1], b[2][o], b[1]] for study, a, b in pairs]
        rows += [[c, 9, 0, "Pain", "CON", 0, 70, 0, 80, *labels], [c, 9, 0, pairs[0][0], None, 0, 70, 0, 80]]
    return rows, by_where("outcome")


def rm5(review):
    ids = {study: f"STD-{at}" for at, study in enumerate(review.studies)}
    lines = ["<COCHRANE_REVIEW>", *(f'<STUDY ID="{id_}" NAME={quoteattr(study)}/>' for study, id_ in ids.items())]
    for (one, other), pairs in _analyses(review).items():
        lines.append(f"<COMPARISON><NAME>{one} versus {other}</NAME>")
        for o in review.outcomes:
            lines.append(f"<DICH_OUTCOME><NAME>{o}</NAME><GROUP_LABEL_1>Experimental</GROUP_LABEL_1>")
            lines += [
                f'<DICH_DATA STUDY_ID="{ids[study]}" EVENTS_1="{a[2][o] or ""}" TOTAL_1="{a[1]}" '
                f'EVENTS_2="{b[2][o] or ""}" TOTAL_2="{b[1]}"/>'
                for study, a, b in pairs
            ]
            lines.append("<GROUP_LABEL_2>Control</GROUP_LABEL_2></DICH_OUTCOME>")
        lines.append("</COMPARISON>")
    return "\n".join([*lines, "</COCHRANE_REVIEW>"]), by_where("outcome")


FLAT = [
    *(in_rows, in_rows_with_another_title, in_merged_rows, in_rows_by_study, in_rows_by_arm),
    *(
        in_columns,
        in_pairs_of_columns,
        row_per_study,
        comparisons,
        e_and_c,
        meta,
        metafor,
        n_beside_capital_n,
        nmastudio,
    ),
]
LAYOUTS = [*FLAT, side_by_side, under_two_header_rows, stacked, on_sheets, arms_under_headings, revman_csv, rm5]
