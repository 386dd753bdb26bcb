"""Outcomes in blocks of columns, side by side under their headings."""

from collections.abc import Sequence
from dataclasses import replace

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.headers import Header
from nmaw.warehouse.inputs.readers.options import Choice
from nmaw.warehouse.inputs.readers.sheets import Row
from nmaw.warehouse.inputs.readers.spelling import spelling_key


def heading_condition(header: Header, heading: str) -> str:
    """A heading is chosen under any name that is not a column's."""
    name = next(name for name in ("outcome", "heading", "block", "") if not name or not header.titles.called(name))
    return f"{name}={heading}"


def block_choices(header: Header, columns: Sequence[int]) -> list[Choice]:
    """One for each of the columns, if each is under a heading of its own."""
    headings = [header.headings.get(column, "") for column in columns]
    if "" in headings or len(set(headings)) < len(headings):
        return []
    return [
        Choice("To read the block under one heading:", [("where", heading_condition(header, each))], each)
        for each in headings
    ]


def chosen_block(header: Header, where: Sequence[str]) -> tuple[Header, list[str]]:
    """The header without what other blocks repeat of the chosen one, and the conditions that choose no block."""
    for condition in where:
        name, _, value = condition.partition("=")
        block = {column for column, heading in header.headings.items() if spelling_key(heading) == spelling_key(value)}
        if block and not header.titles.called(name):
            return _narrowed(header, block, value.strip()), [other for other in where if other != condition]
    return header, list(where)


def _narrowed(header: Header, block: set[int], heading: str) -> Header:
    """Blocks may share the study, the treatment and the participants, but not the events."""

    def inside(columns: list[int]) -> list[int]:
        return [column for column in columns if column in block] or columns

    if not all(block.intersection(slot["events"]) for slot in header.slots):
        raise Refusal(
            f'{header.titles.place}: no column under "{heading}" is recognised as events. Name it with --events COLUMN.'
        )
    studies = inside(header.studies)
    slots = [{role: inside(columns) for role, columns in slot.items()} for slot in header.slots]
    kept = {*block, *studies, *(column for slot in slots for columns in slot.values() for column in columns)}
    own = {header.titles.keys[column] for column in block}
    cells = [
        "" if c not in kept and header.titles.keys.get(c) in own else cell for c, cell in enumerate(header.row.cells)
    ]
    titles = replace(header.titles, row=Row(header.row.number, cells))
    return Header(header.sheet, titles, Row(0, []), studies, slots)
