"""The columns that could play each role, by their titles. A slot is the columns of one arm."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.options import NO_COLUMN, ROLES, Unclear, column_choice
from nmaw.warehouse.inputs.readers.sheets import Row
from nmaw.warehouse.inputs.readers.titles import STANDARD, letters, parts, plain, role_of, role_of_part, words

ARM_ROLES = ROLES[1:]
_NUMBERED = re.compile(r"(.*\D)(\d{1,2})")

Slot = dict[str, list[int]]
_ByArm = dict[int, list[int]]


@dataclass(frozen=True)
class Titles:
    """A row taken as a header. `named` holds the user's names for some roles' columns."""

    place: str
    row: Row
    named: Mapping[str, str]

    @cached_property
    def keys(self) -> dict[int, str]:
        return {column: plain(cell) for column, cell in enumerate(self.row.cells) if cell}

    def called(self, name: str, keys: Mapping[int, str] | None = None) -> list[int]:
        """The closest matches: "HBeAg+" and "HBeAg-", like `n` and `N`, differ only in what `plain` drops."""
        found = [column for column, key in (self.keys if keys is None else keys).items() if key == plain(name)]
        exact = [column for column in found if self.row[column] == name]
        return exact or [column for column in found if letters(self.row[column]) == letters(name)] or found

    def listed(self, role: str) -> list[list[int]]:
        """The columns of each name, where the user gave several with commas between. `none` has none."""
        name = self.named.get(role, "")
        names = [each.strip() for each in name.split(",")]
        if any(cell.casefold() == name.casefold() for cell in self.row.cells):
            return []
        found = [self.called(each) for each in names]
        is_blank = [role == "treatment" and each.casefold() == NO_COLUMN for each in names]
        is_list = all(columns or blank for columns, blank in zip(found, is_blank, strict=True))
        return found if is_list and (len(names) > 1 or not found[0]) else []

    def candidates(self, role: str, keys: Mapping[int, str] | None = None, *, loosely: bool = False) -> list[int]:
        """Among the titles or, given `keys`, the stems of one arm's."""
        if role in self.named:
            return (
                self.listed(role)[0] if role == "study" and self.listed(role) else self.called(self.named[role], keys)
            )
        taken = {column for name in self.named.values() for column in self.called(name, keys)}
        free = {column: key for column, key in (self.keys if keys is None else keys).items() if column not in taken}
        found = [column for name in STANDARD[role] for column, key in free.items() if key == name]
        if found or not loosely:
            return found
        # A numbered treatment is one of a row's several arms. A numbered count may be one of several outcomes.
        found = [column for column, key in free.items() if role != "treatment" or key.isalpha()]
        return [column for column in found if role_of(words(self.row[column])) == role]

    def one_slot(self, loosely: bool) -> list[Slot]:
        slot = _parted_by_case(self.row, {role: self.candidates(role, loosely=loosely) for role in ARM_ROLES}, loosely)
        return [slot] if all(slot.values()) else []

    def numbered_slots(self) -> list[Slot]:
        """From standard titles that end in their arm's number."""
        stems: dict[int, dict[int, str]] = defaultdict(dict)
        for column, key in self.keys.items():
            if match := _NUMBERED.fullmatch(key):
                stems[int(match[2])][column] = match[1]
        slots = {arm: {role: self.candidates(role, stems[arm]) for role in ARM_ROLES} for arm in sorted(stems)}
        return self._complete(slots)

    def marked_slots(self) -> list[Slot]:
        """From titles that mark their arm in any way. Of two arms, either may have no treatment column."""
        found = {role: self.by_arm(role) for role in ARM_ROLES}
        slots = {
            arm: _parted_by_case(self.row, {role: found[role].get(arm, []) for role in ARM_ROLES}, loosely=True)
            for arm in sorted({arm for by_arm in found.values() for arm in by_arm})
        }
        if complete := self._complete(slots):
            return complete
        pair = [slot for slot in slots.values() if slot["events"] and slot["participants"]]
        if len(pair) != 2:
            return []
        if not pair[0]["treatment"] and not self.listed("treatment"):
            pair[0]["treatment"] = [c for c in self.candidates("treatment") if c not in pair[1]["treatment"]]
            if not pair[0]["treatment"] and "treatment" in self.named:
                return []
        # Beside one column of treatments, r1 and r2 may as well be two outcomes.
        is_numbered = any(part.is_numbered for part in parts(self.row[pair[0]["events"][0]]))
        is_half_named = not pair[1]["treatment"] and bool(
            pair[0]["treatment"] or self.candidates("treatment", loosely=True)
        )
        return [] if is_numbered and is_half_named and not self.listed("events") else pair

    def by_arm(self, role: str) -> _ByArm:
        if listed := self.listed(role):
            return dict(enumerate(listed, start=1))
        name = self.named.get(role)
        if name and (first := self.called(name)) and (like := self._like_first_arm(role, first)):
            return like
        taken = {column for other in self.named if other != role for column in self._of_name(other)}
        ranked: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for column in sorted(self.keys.keys() - taken):
            title = self.row[column]
            for part in parts(title)[: 1 if any(map(str.isdecimal, title)) else None]:
                if name and "".join(part.rest) == plain(name):
                    ranked[part.arm][letters(name) not in title].append(column)
                elif not name and role_of_part(part) == role:
                    ranked[part.arm]["".join(part.rest) not in STANDARD[role]].append(column)
        return {arm: list(dict.fromkeys(ranks[min(ranks)])) for arm, ranks in ranked.items()}

    def _of_name(self, role: str) -> list[int]:
        """The columns that differ from the role's name in their arm's number alone."""
        return [column for column in self.keys if letters(self.row[column]) == letters(self.named[role])]

    def _like_first_arm(self, role: str, first: list[int]) -> _ByArm:
        """The first arm's column stands for those of the others."""
        title = self.row[first[0]]
        readings = []
        for pattern in [part.pattern for part in parts(title) if part.arm == 1]:
            found: _ByArm = defaultdict(list)
            for column in self.keys:
                for part in parts(self.row[column]):
                    if part.pattern == pattern and (not part.is_numbered or column in self._of_name(role)):
                        found[part.arm].append(column)
            if 2 in found:
                readings.append({**found, 1: first})
        if len(readings) > 1 and role != "treatment":
            return self._likeliest(role, readings)
        return readings[0] if readings else {}

    def _likeliest(self, role: str, readings: list[_ByArm]) -> _ByArm:
        """In `event11` either digit could be the arm's. NMAstudio's is the first, and it keeps an outcome together."""
        treatments = {arm: columns[0] for arm, columns in self.by_arm("treatment").items() if columns}
        if 2 not in treatments:
            return {}
        readings = [each for each in readings if each.keys() == treatments.keys()] or readings
        if treatments.get(1, -1) < readings[0][1][0] < treatments[2]:
            readings = [each for each in readings if each[2][0] > treatments[2]] or readings
        if readings[0][2] == min(each[2] for each in readings):
            return readings[0]
        raise Unclear(
            f'{self.place}: either number in "{self.named[role]}" could be the arm\'s. Name the column of each arm:',
            [column_choice(role, *(self.row[each[arm][0]] for arm in sorted(each))) for each in readings],
        )

    def _complete(self, slots: Mapping[int, Slot]) -> list[Slot]:
        complete = [slot for slot in slots.values() if all(slot.values())]
        if len(complete) < 2:
            return []
        for arm, slot in slots.items():
            if not all(slot.values()) and (slot["treatment"] or (slot["events"] and slot["participants"])):
                missing = " or ".join(role for role in ARM_ROLES if not slot[role])
                raise Refusal(
                    f"{self.place}: arm {arm} has no {missing} column. Name its columns like those of the other arms."
                )
        return complete


def _parted_by_case(row: Row, slot: Slot, loosely: bool) -> Slot:
    """Where nothing else is the events, `n` beside `N` is."""
    small, large = ([c for c in slot["participants"] if letters(row[c]) == letter] for letter in "nN")
    if loosely and small and large and not slot["events"]:
        return slot | {"events": small, "participants": large}
    return slot
