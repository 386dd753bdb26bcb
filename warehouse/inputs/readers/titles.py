"""What a column's title says: its role and, where a row holds several arms, its arm."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

# The titles that other tools write, in order of preference: a code before a name.
_NAMES = {
    "study": "id studyid sid studyn trialid uniqueid studynumber study studlab studyc trial studyname studylabel "
    "trialname author authors firstauthor authoryear name",
    "treatment": "t tid trtn treatmentid treatmentcode trt treat treatment intervention trtc treatmentname",
    "events": "r responders events event d xi nevents numberofevents",
    "participants": "n samplesize sample participants total ni patients randomized randomised ntotal",
}
STANDARD = {role: names.split() for role, names in _NAMES.items()}
# The words that people add. They are tried only where no title is standard.
_EVERYDAY = {
    "study": "ref reference citation first",
    "treatment": "arm drug group regimen",
    "events": "deaths death cases responses ev",
    "participants": "size subjects analysed analyzed",
}
_FILLERS = {"no", "num", "number", "of", "with", "in", "name", "label", "id", "code", "year"}
_WORDS = {role: {*STANDARD[role], *more.split()} - _FILLERS for role, more in _EVERYDAY.items()}
_SIDES = {
    **dict.fromkeys(["e", "exp", "experimental", "t", "trt", "treat", "treatment", "i", "int", "intervention"], 1),
    **dict.fromkeys(["c", "ctrl", "cont", "control", "comparator", "plac", "placebo"], 2),
}
_METAFOR = {"ai": ("r", "e"), "ci": ("r", "c"), "n1i": ("n", "e"), "n2i": ("n", "c")}
UNNAMED_ARMS = ("Experimental", "Control")


class Part(NamedTuple):
    """One way to take a title apart. The titles of one quantity in different arms have the same `pattern`."""

    arm: int
    rest: tuple[str, ...]
    is_numbered: bool
    at: int

    @property
    def pattern(self) -> tuple[object, ...]:
        return self[1:]


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Letters, digits and % only, in lower case: `T.1`, `t[,1]` and `t1` are one name."""
    return re.sub(r"[^\w%]|_", "", unicodedata.normalize("NFKC", text).casefold())


def letters(title: str) -> str:
    """With their case, which is all that tells `n1` from `N1`."""
    return "".join(filter(str.isalpha, title))


@lru_cache(maxsize=4096)
def words(title: str) -> tuple[str, ...]:
    """Each digit is a word, as `event12` is arm 1 of outcome 2."""
    key = plain(title)
    if key in _METAFOR:
        return _METAFOR[key]
    if re.fullmatch("[erxdn][etc]", key):
        return "n" if key[0] == "n" else "r", key[1]
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", title))
    return tuple(re.findall(r"[^\W\d_]+|\d|%", spaced.casefold()))


def core(title_words: Sequence[str]) -> set[str]:
    return {word for word in title_words if word not in _FILLERS and not word.isdecimal()}


def role_of(title_words: Sequence[str]) -> str | None:
    """The role that all the words speak of. A count may mention its arm, and events their participants."""
    found = core(title_words)
    for role in ("study", "treatment"):
        if found and found <= _WORDS[role]:
            return role
    found -= _WORDS["treatment"]
    if found & _WORDS["events"] and found <= _WORDS["events"] | _WORDS["participants"]:
        return "events"
    return "participants" if found and found <= _WORDS["participants"] else None


def names_an_outcome(title: str) -> bool:
    """Whether an events column is called, say, `Deaths`: then others like it may stand beside it."""
    return core(words(title)).isdisjoint(STANDARD["events"]) or not core(words(title)).isdisjoint(
        _EVERYDAY["events"].split()
    )


def may_number_arms(title: str) -> bool:
    """`Arm` and `Group` hold treatments in some sheets, and 1 and 2 in others."""
    return not {"arm", "group"}.isdisjoint(words(title))


def lists_outcomes(title: str) -> bool:
    return bool(re.fullmatch(r"(outcome|endpoint)s?(name|label|type|measure)?|outclab", plain(title)))


def are_partners(events_title: str, participants_title: str) -> bool:
    """As `rAE` and `nAE` are: alike but for the role."""
    of_events = [word for word in words(events_title) if word not in STANDARD["events"]]
    of_participants = [word for word in words(participants_title) if word not in STANDARD["participants"]]
    return [] != of_events == of_participants != list(words(participants_title))


@lru_cache(maxsize=4096)
def parts(title: str) -> list[Part]:
    """An arm is marked by a digit or, failing that, by a word for experimental or control."""
    found = words(title)
    marks = {at: int(word) for at, word in enumerate(found) if word.isdecimal()}
    is_numbered = bool(marks)
    marks = marks or {at: _SIDES[word] for at, word in enumerate(found) if word in _SIDES}
    return [Part(arm, found[:at] + found[at + 1 :], is_numbered, at) for at, arm in marks.items()]


def role_of_part(part: Part) -> str | None:
    """`Control` alone names the control arm's treatment."""
    return role_of(part.rest) if part.is_numbered or core(part.rest) else "treatment"
