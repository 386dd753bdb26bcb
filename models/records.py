"""A fit's results as plain values, with the fields of the `fit_records` table."""

from typing import Any

import numpy as np

from nmaw.models.network import Network

Record = dict[str, Any]


def rows(**columns: Any) -> list[Record]:
    values = [column.tolist() if isinstance(column, np.ndarray) else column for column in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]


def pair_rows(network: Network, **columns: Any) -> list[Record]:
    baseline_id, treatment_id = ([network.treatment_ids[k] for k in side] for side in network.pairs)
    return rows(baseline_id=baseline_id, treatment_id=treatment_id, **columns)
