"""Finding a network's header row, and the column for each role."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.readers.sheets import Row, Sheet

# In order of preference: a code before a name.
_NAMES = {
    "study": "id studyid sid studyn trialid uniqueid studynumber study studlab studyc trial studyname studylabel "
    "trialname author authors firstauthor authoryear name",
    "treatment": "t tid trtn treatmentid treatmentcode trt treat treatment intervention trtc treatmentname",
    "events": "r responders events event d xi nevents numberofevents",
    "participants": "n samplesize sample participants total ni patients randomized randomised ntotal",
}
ALIASES = {role: names.split() for role, names in _NAMES.items()}
ROLES = tuple(ALIASES)
ARM_ROLES = ROLES[1:]
_CONTRASTS = {"te", "sete", "effect", "diff", "logor", "lnor", "lor", "loghr", "hr", "or", "rr", "yi"}
_CONTINUOUS = {"mean", "sd", "stddev", "standarddeviation", "y"}
_NUMBERED = re.compile(r"(.*\D)(\d{1,2})")


@dataclass(frozen=True)
class Header:
    """The columns that could play each role: the study's, and those of each arm that a row holds."""

    sheet: Sheet
    row: Row
    studies: list[int]
    slots: list[dict[str, list[int]]]

    @property
    def body(self) -> list[Row]:
        return [row for row in self.sheet.rows if row.number > self.row.number]

    def column(self, name: str) -> int | None:
        return next(iter(self.columns({name})), None)

    def columns(self, names: set[str]) -> list[int]:
        return [column for column, cell in enumerate(self.row.cells) if plain(cell) in names]

    def titles(self, columns: Sequence[int]) -> str:
        return ", ".join(f'"{self.row[column]}"' for column in columns)


def plain(text: str) -> str:
    """Letters, digits and % only, in lower case: `T.1`, `t[,1]` and `t1` are one name."""
    return re.sub(r"[^\w%]|_", "", unicodedata.normalize("NFKC", text).casefold())


def find_header(sheets: Sequence[Sheet], columns: Mapping[str, str], sheet_name: str | None) -> Header:
    """The one header among the sheets. `columns` names the column, or the stem of numbered ones, for some roles."""
    file = sheets[0].file
    if sheet_name is not None:
        names = [sheet.name for sheet in sheets if sheet.name]
        sheets = [sheet for sheet in sheets if sheet.name == sheet_name] or [
            sheet for sheet in sheets if sheet.name and sheet.name.casefold() == sheet_name.casefold()
        ]
        if not sheets:
            remedy = f"Choose one of: {', '.join(names)}." if names else "Only a workbook has sheets; leave it out."
            raise Refusal(f'{file}: there is no sheet "{sheet_name}". {remedy}')
    else:
        sheets = [sheet for sheet in sheets if not sheet.is_hidden] or sheets
    headers = []
    for sheet in sheets:
        if header := next(filter(None, (_as_header(sheet, row, columns) for row in sheet.head)), None):
            if sheet.delimiter:
                return header
            headers.append(header)
    if len(headers) > 1:
        listed = ", ".join(f'"{header.sheet.name}"' for header in headers)
        raise Refusal(f"{file}: sheets {listed} each hold a network. Choose one with --sheet.")
    if not headers:
        raise Refusal(_explain_absence(sheets, columns))
    return headers[0]


def _candidates(titles: Mapping[int, str], role: str, columns: Mapping[str, str]) -> list[int]:
    names = [plain(columns[role])] if role in columns else ALIASES[role]
    return [column for name in names for column, title in titles.items() if title == name]


def _titles(row: Row) -> dict[int, str]:
    return {column: plain(cell) for column, cell in enumerate(row.cells) if cell}


def _numbered(titles: Mapping[int, str]) -> dict[int, dict[int, str]]:
    """The stems of numbered columns, by number."""
    stems: dict[int, dict[int, str]] = defaultdict(dict)
    for column, title in titles.items():
        if match := _NUMBERED.fullmatch(title):
            stems[int(match[2])][column] = match[1]
    return dict(sorted(stems.items()))


def _as_header(sheet: Sheet, row: Row, columns: Mapping[str, str]) -> Header | None:
    titles = _titles(row)
    slot = {role: _candidates(titles, role, columns) for role in ROLES}
    for role, name in columns.items():
        # "HBeAg+" and "HBeAg-" differ only in what `plain` drops.
        slot[role] = [column for column in slot[role] if row[column] == name] or slot[role]
    named = {column for role in columns for column in slot[role]}
    for role in slot.keys() - columns.keys():
        slot[role] = [column for column in slot[role] if column not in named]
    studies = slot.pop("study")
    numbered = {
        number: {role: _candidates(stems, role, columns) for role in ARM_ROLES}
        for number, stems in _numbered(titles).items()
    }
    slots = [arm for arm in numbered.values() if all(arm.values())]
    if len(slots) > 1 and (studies or "study" not in columns):
        for number, arm in numbered.items():
            if not all(arm.values()) and (arm["treatment"] or (arm["events"] and arm["participants"])):
                missing = " or ".join(role for role in ARM_ROLES if not arm[role])
                raise Refusal(
                    f"{sheet.place(row.number)}: arm {number} has no {missing} column. "
                    "Name its columns like those of the other arms."
                )
        return Header(sheet, row, studies, slots)
    return Header(sheet, row, studies, [slot]) if studies and all(slot.values()) else None


def roles_in(row: Row, columns: Mapping[str, str]) -> set[str]:
    """The roles that the row has a title for."""
    titles = _titles(row)
    stems = [titles, *_numbered(titles).values()]
    return {role for role in ROLES if any(_candidates(each, role, columns) for each in stems)}


def _explain_absence(sheets: Sequence[Sheet], columns: Mapping[str, str]) -> str:
    """Say what the row that comes nearest to a header lacks."""
    rows = [(sheet, row) for sheet in sheets for row in sheet.head if any(row.cells)]
    if not rows:
        return f"{sheets[0].file}: it is empty. Enter a header (study, treatment, events, participants) and the arms."

    # Splitting at spaces would make a header of any sentence.
    rows = [(sheet, row) for sheet, row in rows if sheet.delimiter != " " or len(roles_in(row, columns)) > 2] or rows
    sheet, row = max(rows, key=lambda entry: (len(roles_in(entry[1], columns)), sum(map(bool, entry[1].cells))))
    missing = [role for role in ROLES if role not in roles_in(row, columns)] or list(ARM_ROLES)
    stems = {title.rstrip("0123456789") for title in _titles(row).values()}
    listed = ", ".join(cell[:40] for cell in islice(filter(None, row.cells), 40))
    options = " and ".join(f"--{role} COLUMN" for role in missing)
    place = sheet.place(row.number)
    if unknown := [f'"{columns[role]}"' for role in missing if role in columns]:
        return f"{place}: there is no column {' or '.join(unknown)}. The columns are: {listed}."
    for kind, signs in [("contrast-level data", _CONTRASTS), ("a continuous outcome", _CONTINUOUS)]:
        if "events" in missing and stems & signs:
            return (
                f"{place}: the columns ({listed}) are those of {kind}. The five methods need each arm's events and "
                f"participants: add them or, if they are there, name them with {options}."
            )
    return f"{place}: no column is recognised as {' or '.join(missing)}. Name with {options} from: {listed}."
