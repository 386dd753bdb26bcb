"""Render previews in a second process, while this one prepares the next charts. vl-convert holds the GIL."""

import base64
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import vl_convert

from nmaw.warehouse.fits.workers import follow_parent

Spec = dict[str, Any]


def previews(charts: Iterable[tuple[str, Spec | None]]) -> Iterator[tuple[str, str]]:
    """Each chart's name with Markdown: its picture, or why it has none. No result rests on a preview."""
    painter = ProcessPoolExecutor(1, get_context("spawn"), follow_parent)
    try:
        for name, picture in [(name, _started(painter, name, spec)) for name, spec in charts]:
            fault = picture.exception()
            yield name, f"The preview could not be drawn ({type(fault).__name__})." if fault else picture.result()
    finally:
        painter.shutdown(cancel_futures=True)


def _started(painter: ProcessPoolExecutor, name: str, spec: Spec | None) -> Future[str]:
    try:
        return painter.submit(_markdown, name, spec)
    except BrokenExecutor as fault:
        failed: Future[str] = Future()
        failed.set_exception(fault)
        return failed


def _markdown(name: str, spec: Spec | None) -> str:
    if spec is None:
        return "The chart has nothing to show."
    return f"![{name}](data:image/png;base64,{base64.b64encode(vl_convert.vegalite_to_png(spec)).decode()})"
