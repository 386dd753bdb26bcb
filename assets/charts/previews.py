"""Render previews in a second process, while this one prepares the next charts. vl-convert holds the GIL."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import vl_convert

from nmaw.warehouse.workers import follow_parent


def previews(charts: Iterable[tuple[str, dict[str, Any]]]) -> Iterator[tuple[str, bytes]]:
    """Each chart's name with its PNG."""
    painter = ProcessPoolExecutor(1, get_context("spawn"), follow_parent)
    try:
        for name, png in [(name, painter.submit(_render, spec)) for name, spec in charts]:
            yield name, png.result()
    finally:
        painter.shutdown(cancel_futures=True)


def _render(spec: dict[str, Any]) -> bytes:
    return vl_convert.vegalite_to_png(spec)
