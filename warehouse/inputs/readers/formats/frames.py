"""Data frames: in memory, or from Stata, Parquet and R."""

import bz2
import gzip
import io
import lzma
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.limits import MAX_ROWS, MAX_UNPACKED_MB
from nmaw.warehouse.inputs.readers.sheets import Sheet, check_size, check_unpacked_size

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_R_PACKINGS: dict[bytes, Callable[[IO[bytes]], Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}


def frame_sheets(frame: "pd.DataFrame | pa.Table", file: str) -> list[Sheet]:
    """The header is row 0, so that observations count from 1."""
    import pyarrow as pa

    rows, columns = frame.shape
    check_size(file, rows, rows * columns)
    if isinstance(frame, pa.Table):
        header, values = frame.column_names, [column.to_pylist() for column in frame.columns]
    else:
        if any(frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        header, values = list(frame.columns), frame.astype(object).where(frame.notna(), None).T.to_numpy().tolist()
    return [Sheet(file, lambda: enumerate([header, *zip(*values, strict=True)]))]


def stata_sheets(data: bytes, file: str) -> list[Sheet]:
    import pandas as pd

    with pd.read_stata(io.BytesIO(data), iterator=True) as reader:
        # pandas refuses to apply a label that two codes share, and has no public list of each variable's labels.
        frame = reader.read(MAX_ROWS + 1, convert_categoricals=False)
        labels = reader.value_labels()
        for column, label_set in zip(frame.columns, reader._lbllist, strict=True):
            frame[column] = _labelled(frame[column].tolist(), labels.get(label_set, {}))
    return frame_sheets(frame, file)


def _labelled(codes: list[Any], labels: Mapping[Any, str]) -> list[Any]:
    """Codes that share a label stay apart."""
    used = {code: labels[code] for code in set(codes) if code in labels}
    uses = Counter(used.values())
    names = {code: label if uses[label] == 1 else f"{label} ({code:.0f})" for code, label in used.items()}
    return [names.get(code, code) for code in codes]


def parquet_sheets(data: bytes, file: str) -> list[Sheet]:
    from pyarrow.parquet import ParquetFile

    parquet = ParquetFile(io.BytesIO(data))
    check_size(file, parquet.metadata.num_rows, parquet.metadata.num_rows * parquet.metadata.num_columns)
    return frame_sheets(parquet.read(), file)


def r_sheets(data: bytes, file: str) -> list[Sheet]:
    """A sheet for each data frame, under its name in R. The file is parsed; nothing in it is run."""
    import rdata

    # Unpacked here, because rdata sets no limit.
    while unpack := _R_PACKINGS.get(data[:2]):
        data = unpack(io.BytesIO(data)).read(MAX_UNPACKED_MB * 10**6 + 1)
        check_unpacked_size(file, len(data))
    with warnings.catch_warnings(action="ignore"):  # Of classes that it does not know, and of the extension.
        content = rdata.conversion.convert(rdata.parser.parse_data(data), default_encoding="utf-8")
    if not (frames := dict(_frames_in(content, ""))):
        raise Refusal(f"{file}: it holds no data frame. Save the arms with saveRDS(as.data.frame(arms), FILE).")
    return [
        replace(frame_sheets(frame, file)[0], name=name or None, is_alone=len(frames) == 1)
        for name, frame in frames.items()
    ]


def _frames_in(content: object, name: str) -> Iterator[tuple[str, "pd.DataFrame"]]:
    import pandas as pd

    if isinstance(content, pd.DataFrame):
        yield name, content
    elif isinstance(content, dict):
        for key, part in content.items():
            yield from _frames_in(part, f"{name}.{key}" if name else str(key))
