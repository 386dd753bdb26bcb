"""Charts as files: what the report's pages load, and SVG, PNG, PDF or CSV on demand."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import vl_convert
from altair import SCHEMA_URL
from altair.utils.schemapi import debug_mode
from duckdb import DuckDBPyConnection

from nmaw.assets.charts.catalog import CHARTS
from nmaw.assets.charts.datasets import Dataset, Filters
from nmaw.assets.charts.style import CONFIG
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.outputs.output import CAREFUL, Output

Spec = dict[str, Any]

OVERALL = "none"
IMAGE_FORMATS: dict[str, Callable[[Spec], bytes]] = {
    ".svg": lambda spec: vl_convert.vegalite_to_svg(spec).encode(),
    # Three pixels to each of the chart's gives a figure of a page's width about 400 dots per inch.
    ".png": lambda spec: vl_convert.vegalite_to_png(spec, scale=3),
    ".pdf": vl_convert.vegalite_to_pdf,
}


def save_chart(name: str, db: DuckDBPyConnection, report_dir: Path) -> Spec | None:
    """Write what the pages need to draw a chart, in each of its shadings. Returns the chart to preview, if any."""
    chart, folder = CHARTS[name], report_dir / "figures"
    folder.mkdir(parents=True, exist_ok=True)
    if chart.per_network:
        # Each network's page brings its own data; the preview shows a network of ordinary size.
        ordinary = db.sql(
            f"select network_id from network_covariates semi join {chart.data_view} using (network_id)"
            " order by abs(n_treatments - 6), network_id limit 1"
        )
        spec = _spec(db, name)
        _write_script(folder, f"{name}.{OVERALL}", spec, {})
        datasets = _datasets(db, name, {"network_id": [network_id for (network_id,) in ordinary.fetchall()]})
    else:
        (folder / f"{name}.csv").write_bytes(_csv(db, name, {}))
        for shade in [*(_shades(db) if chart.has_shades else []), OVERALL]:
            spec, datasets = _spec(db, name, shade), _datasets(db, name, _shading(name, shade))
            _write_script(folder, f"{name}.{shade}", spec, datasets)
    return None if _is_empty(datasets) else _filled(spec, datasets)


def export_chart(
    db: DuckDBPyConnection,
    name: str,
    path: Path,
    network_id: str | None = None,
    shade: str | None = None,
    against: str | None = None,
    output: Output = CAREFUL,
) -> None:
    """Save one chart, or its data, in the format that the path's suffix names."""
    _require("There is no chart", name, list(CHARTS))
    suffix = path.suffix.lower()
    _require("A chart cannot be saved as", suffix, [*IMAGE_FORMATS, ".csv"])
    chart = CHARTS[name]
    if chart.per_network != (network_id is not None):
        raise Refusal(f"{name} shows {'one network: give' if chart.per_network else 'the study: leave out'} --network.")
    if shade is not None:
        if not chart.has_shades:
            raise Refusal(f"{name} has no shaded form: leave out --shade.")
        _require("There is no factor", shade, list(_shades(db)))
    of_network = {} if network_id is None else {"network_id": [network_id]}
    spec = _spec(db, name, shade or OVERALL)
    datasets = _datasets(db, name, {**of_network, **_shading(name, shade or OVERALL)})
    if _is_empty(datasets):
        subject = "this cohort" if network_id is None else f"network {network_id!r}"
        raise Refusal(f"{name} has nothing to show for {subject}. The report's index lists each network, and says why.")
    if against is not None:
        if "params" not in spec:
            raise Refusal(f"{name} has no baseline to choose: leave out --against.")
        names = {row[end] for row in datasets[chart.data_view].rows() for end in ("baseline", "treatment")}
        _require(f"Network {network_id} has no treatment", against, sorted(names))
        spec["params"] = [{"name": "against", "value": against}]

    with output.writing(path) as new:
        new.write_bytes(
            _csv(db, name, of_network) if suffix == ".csv" else IMAGE_FORMATS[suffix](_filled(spec, datasets))
        )


def draft_notice(db: DuckDBPyConnection) -> str | None:
    found = db.sql("select ess from draft_precision").fetchall()
    return (
        f"Draft: sampled to an effective sample size of only {found[0][0]:,}. Not for publication." if found else None
    )


@cache
def bare_spec(name: str, shaded: bool) -> Spec:
    """A chart's specification without data. Checking it against the schema takes seconds, so only the tests do."""
    chart = CHARTS[name]
    with debug_mode(False):
        drawing = chart.draw(shaded=True) if shaded else chart.draw()
        spec = drawing.to_dict(validate=False)
    return spec | {"$schema": SCHEMA_URL, "config": CONFIG, "usermeta": {"views": list(chart.views)}}


def _spec(db: DuckDBPyConnection, name: str, shade: str = OVERALL) -> Spec:
    """The specification, with what a saved figure must say of itself: its shading, its flags, and if it is a draft."""
    notes = [note for note in (draft_notice(db), shade != OVERALL and _shades(db)[shade]) if note]
    title: Spec = {"text": notes, "anchor": "start", "fontSize": 13, "offset": 10}
    if footnotes := CHARTS[name].footnotes:
        # One specification serves every network, so the rows decide which footnotes it prints.
        rows = f"data('{CHARTS[name].views[0]}')"
        shown = dict.fromkeys(notes, "true")
        shown |= {note: f"indexof(pluck({rows}, '{flag}'), true) >= 0" for flag, note in footnotes.items()}
        lines = [f"({condition} ? {json.dumps(note)} + '\\n' : '')" for note, condition in shown.items()]
        title["text"] = {"expr": f"split(trim({' + '.join(lines)}), '\\n')"}
    return bare_spec(name, shade != OVERALL) | ({"title": title} if title["text"] else {})


def _shades(db: DuckDBPyConnection) -> dict[str, str]:
    return dict(db.sql("select factor, caption from shade_captions order by place").fetchall())


def _shading(name: str, shade: str) -> Filters:
    return {"factor": [shade]} if CHARTS[name].has_shades else {}


def _datasets(db: DuckDBPyConnection, name: str, filters: Filters) -> dict[str, Dataset]:
    chart = CHARTS[name]
    return {view: Dataset.read(db, view, {**chart.filters, **filters}) for view in chart.views}


def _csv(db: DuckDBPyConnection, name: str, filters: Filters) -> bytes:
    chart = CHARTS[name]
    data = Dataset.read(db, chart.data_view, {**chart.filters, **filters})
    if draft_notice(db):
        data = Dataset(["precision", *data.columns], [("draft", *row) for row in data.values])
    # The mark at the start tells Excel that the text is UTF-8.
    return data.csv().encode("utf-8-sig")


def _is_empty(datasets: dict[str, Dataset]) -> bool:
    return not any(dataset.values for dataset in datasets.values())


def _filled(spec: Spec, datasets: dict[str, Dataset]) -> Spec:
    return spec | {"datasets": {view: data.rows() for view, data in datasets.items()}}


def _write_script(folder: Path, key: str, spec: Spec, datasets: dict[str, Dataset]) -> None:
    """A page opened from disk may load scripts but not data, so the data come as a script."""
    figure = {"spec": spec, "packed": {view: dataset.packed() for view, dataset in datasets.items()}}
    (folder / f"{key}.js").write_text(f'figures["{key}"] = {json.dumps(figure, separators=(",", ":"))};\n')


def _require(complaint: str, value: str, choices: list[str]) -> None:
    if value not in choices:
        raise Refusal(f"{complaint} {value!r}. Choose from: {', '.join(choices)}.")
