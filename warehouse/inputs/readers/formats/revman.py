"""RevMan's reviews and exports, each as one table with a row for each study in each binary analysis."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.formats.markup import line_and_attributes, parse_xml
from nmaw.warehouse.inputs.readers.marks import code
from nmaw.warehouse.inputs.readers.sheets import Sheet
from nmaw.warehouse.inputs.readers.titles import UNNAMED_ARMS, plain

_HEADER = ("comparison", "outcome", "subgroup", "study", "treat1", "treat2", "event1", "n1", "event2", "n2")
_DEFAULT_LABELS = {"", "experimental", "treatment", "intervention", "control"}
_Cells = Mapping[str, str]


class _Entry(NamedTuple):
    row: int
    comparison: str
    outcome: str
    subgroup: str
    study: str
    labels: Sequence[str]
    counts: Sequence[str]


def rm5_sheets(data: bytes, file: str) -> list[Sheet]:
    return [_as_table(Sheet(file, list), 0, list(_review_entries(parse_xml(data, file))))]


def flattened(sheet: Sheet) -> Sheet:
    """The sheet itself, unless it is RevMan's export of a review's analyses."""
    exports = [
        ({"comparisonnumber", "outcomenumber", "name", "events1"}, _version_5_entries),
        ({"analysisgroup", "analysisname", "study", "experimentalcases"}, _web_entries),
    ]
    for header in sheet.head:
        titles = [plain(cell) for cell in header.cells]
        if entries := next((read for signature, read in exports if signature.issubset(titles)), None):
            body = [row for row in sheet.rows if row.number > header.number and any(row.cells)]
            rows = [(row.number, dict(zip(titles, row.cells, strict=False))) for row in body]
            return _as_table(sheet, header.number, list(entries(rows)))
    return sheet


def _review_entries(review: Element) -> Iterator[_Entry]:
    def text(element: Element, tag: str = "NAME") -> str:
        return "".join(piece for child in element.findall(tag) for piece in child.itertext()).strip()

    names = {study.get("ID"): study.get("NAME") for study in review.iter("STUDY")}
    for comparison in review.iter("COMPARISON"):
        for outcome in comparison.iter("DICH_OUTCOME"):
            labels = [text(outcome, f"GROUP_LABEL_{arm}") for arm in "12"]
            for group in (outcome, *outcome.iter("DICH_SUBGROUP")):
                place = text(comparison), text(outcome), "" if group is outcome else text(group)
                for line, data in map(line_and_attributes, group.findall("DICH_DATA")):
                    counts = [data.get(f"{count}_{arm}", "") for arm in "12" for count in ("EVENTS", "TOTAL")]
                    study = data.get("STUDY_ID", "")
                    yield _Entry(line, *place, names.get(study) or study, labels, counts)


def _version_5_entries(rows: Sequence[tuple[int, _Cells]]) -> Iterator[_Entry]:
    """The first row with a comparison's, an outcome's or a subgroup's numbers names and sums it. Studies follow."""
    firsts: dict[tuple[str, ...], _Cells] = {}
    for number, cells in rows:
        numbers = tuple(code(cells.get(f"{level}number") or "0") for level in ("comparison", "outcome", "subgroup"))
        if firsts.setdefault(numbers, cells) is cells:
            continue
        comparison = firsts.get((numbers[0], "0", "0"), {}).get("name", numbers[0])
        outcome = firsts.get((*numbers[:2], "0"), firsts[numbers])
        if outcome.get("datatype", "DIC") == "DIC" and not _is_given(cells, "sd1"):
            subgroup = "" if firsts[numbers] is outcome else firsts[numbers].get("name", "")
            labels = [outcome.get(f"grouplabel{arm}", "") for arm in "12"]
            counts = [cells.get(f"{count}{arm}", "") for arm in "12" for count in ("events", "total")]
            yield _Entry(number, comparison, outcome.get("name", ""), subgroup, cells.get("name", ""), labels, counts)


def _web_entries(rows: Sequence[tuple[int, _Cells]]) -> Iterator[_Entry]:
    """This export names no arms, and fills the counts of other kinds of outcome with 0."""
    for number, cells in rows:
        if not _is_given(cells, "experimentalsd", "givse", "variance"):
            comparison, outcome, subgroup, study = (
                cells.get(title, "") for title in ("analysisgroup", "analysisname", "subgroup", "study")
            )
            counts = [cells.get(arm + count, "") for arm in ("experimental", "control") for count in ("cases", "n")]
            yield _Entry(number, comparison, outcome, subgroup, study, ["", ""], counts)


def _is_given(cells: _Cells, *titles: str) -> bool:
    return any(re.search("[1-9]", cells.get(title, "")) for title in titles)


def _as_table(sheet: Sheet, header_row: int, entries: Sequence[_Entry]) -> Sheet:
    if not entries:
        raise Refusal(f"{sheet.place()}: RevMan's analyses here have no binary outcome with data. Add one in RevMan.")
    is_one_comparison = len({entry.comparison for entry in entries}) == 1
    rows = [(entry.row, [*entry[1:5], *_treatments(entry, is_one_comparison), *entry.counts]) for entry in entries]
    return replace(sheet, read=lambda: [(header_row, _HEADER), *rows])


def _treatments(entry: _Entry, is_one_comparison: bool) -> list[str]:
    """RevMan's default labels mean other treatments in each comparison, so they must not link comparisons."""
    is_default = [plain(label) in _DEFAULT_LABELS for label in entry.labels]
    stand_ins = re.split(r" (?:versus|vs\.?) ", entry.comparison, flags=re.IGNORECASE)
    if len(stand_ins) != 2:
        suffix = f" (comparison {entry.comparison})" if all(is_default) and not is_one_comparison else ""
        stand_ins = [(label or unnamed) + suffix for label, unnamed in zip(entry.labels, UNNAMED_ARMS, strict=True)]
    return [stand_ins[arm] if is_default[arm] else entry.labels[arm] for arm in (0, 1)]
