"""One spelling for names that differ only in case or spacing."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.arms import Arm, Note, by_study
from nmaw.warehouse.inputs.readers.sheets import Sheet

_PLAIN_MARKS = str.maketrans("‐‑‒–—−’‘", "------''")
# Leading zeros of a number, a full stop at the end, and a hyphen that stands for a space.
_IMMATERIAL = re.compile(r"^0+(?=\d+$)|(?<=[^\W\d])\.$|(?<=[^\W\d]{2})[-_](?=[^\W\d]{2})")


@lru_cache(maxsize=2**14)
def spelling_key(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).casefold().translate(_PLAIN_MARKS)
    return _IMMATERIAL.sub("", "".join(folded.split()))


def unify_spellings(sheet: Sheet, arms: Sequence[Arm], role: Literal["study", "treatment"]) -> list[Note]:
    """Give each name its commonest spelling, in place, and say so."""
    spellings: dict[str, list[str]] = defaultdict(list)
    uses = Counter(getattr(arm, role) for arm in arms)
    for name in sorted(uses, key=lambda name: (-uses[name], name)):
        spellings[spelling_key(name)].append(name)
    usual = {name: names[0] for names in spellings.values() for name in names}
    if role == "treatment":
        _refuse_spellings_in_one_study(sheet, arms, usual)
    notes: dict[str, Note] = {}
    for arm in arms:
        if usual[name := getattr(arm, role)] != name:
            setattr(arm, role, usual[name])
            finding = f'{role} "{name}" was read as "{usual[name]}", which differs only in case, spacing or a mark.'
            notes.setdefault(name, Note("spelling_merged", arm.row, f"{sheet.place(arm.row)}: {finding}"))
    return list(notes.values())


def _refuse_spellings_in_one_study(sheet: Sheet, arms: Sequence[Arm], usual: dict[str, str]) -> None:
    """Two arms of one study may be different treatments, such as `a` and `A`: merging them would sum them."""
    for study, members in by_study(arms).items():
        first: dict[str, Arm] = {}
        for arm in members:
            other = first.setdefault(usual[arm.treatment], arm)
            is_repeat = other.row != arm.row and (other.events, other.participants) == (arm.events, arm.participants)
            if other.treatment != arm.treatment and not is_repeat:
                raise Refusal(
                    f'{sheet.place(arm.row)}: study {study} has both "{other.treatment}" and "{arm.treatment}", which '
                    "differ only in case or spacing. Spell them alike if they are one treatment, or rename one."
                )
