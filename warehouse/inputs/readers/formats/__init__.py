"""Opening a file, by its extension, as sheets."""

from collections.abc import Callable
from pathlib import Path

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.formats.frames import parquet_sheets, r_sheets, stata_sheets
from nmaw.warehouse.inputs.readers.formats.gemtc import gemtc_sheets
from nmaw.warehouse.inputs.readers.formats.revman import rm5_sheets
from nmaw.warehouse.inputs.readers.formats.text import text_sheets
from nmaw.warehouse.inputs.readers.formats.workbooks import workbook_sheets
from nmaw.warehouse.inputs.readers.limits import MAX_FILE_MB
from nmaw.warehouse.inputs.readers.sheets import Sheet, refusing_damage

READERS: dict[str, Callable[[bytes, str], list[Sheet]]] = {
    **dict.fromkeys([".xlsx", ".xls", ".xlsm", ".ods"], workbook_sheets),
    **dict.fromkeys([".csv", ".tsv", ".txt"], text_sheets),
    ".dta": stata_sheets,
    ".parquet": parquet_sheets,
    **dict.fromkeys([".gemtc", ".xml"], gemtc_sheets),
    **dict.fromkeys([".rds", ".rda", ".rdata"], r_sheets),
    ".rm5": rm5_sheets,
}


def open_sheets(path: Path, file: str) -> list[Sheet]:
    """The sheets of a file, which messages call `file`."""
    if (reader := READERS.get(path.suffix.lower())) is None:
        raise Refusal(f"{file}: this type of file is not read. Save it as one of {', '.join(READERS)}.")
    with refusing_damage(file):
        if path.stat().st_size > MAX_FILE_MB * 10**6:
            raise Refusal(f"{file}: it is past the limit of {MAX_FILE_MB} MB. Save the network's table alone.")
        return reader(path.read_bytes(), file)
