"""Writes the report: the study page, the index of records, and the pages of the networks that have changed."""

import shutil
from collections import defaultdict
from pathlib import Path

import vl_convert
from duckdb import DuckDBPyConnection

from nmaw.assets.charts.catalog import CHARTS
from nmaw.assets.charts.datasets import Dataset
from nmaw.assets.charts.saving import draft_notice
from nmaw.assets.report.rendering import templates
from nmaw.warehouse.files import digest, digest_files, read_cached, write_cached

HERE = Path(__file__).parent
STUDY_VIEWS = (
    "changed_conclusions",
    "changes_since_last_run",
    "cohort_kinds",
    "cohort_sizes",
    "cohort_summary",
    "convergence",
    "decision_intervals",
    "decision_ranges",
    "factor_signals",
    "factors",
    "most_discordant",
    "multilevel_effects",
    "multilevel_models",
    "noise_levels",
    "noise_totals",
    "outcomes",
    "record_index",
    "sensitivity_intervals",
    "typical_differences",
)
CHART_VIEWS = tuple(view for chart in CHARTS.values() if chart.per_network for view in chart.views)
NETWORK_VIEWS = (
    *CHART_VIEWS,
    "data_notes",
    "fits",
    "heterogeneity_rows",
    "network_covariates",
    "record_index",
    "treatment_cautions",
)
READS = tuple(dict.fromkeys([*STUDY_VIEWS, *NETWORK_VIEWS, "draft_precision"]))
VEGA_BUNDLE = f"static/vega-{vl_convert.get_vega_version()}-embed-{vl_convert.get_vega_embed_version()}.js"


def write_report(db: DuckDBPyConnection, report_dir: Path) -> int:
    """Bring the pages up to date, beside the files of `save_chart`. Returns how many networks' pages were written."""
    shutil.copytree(HERE / "static", report_dir / "static", dirs_exist_ok=True, copy_function=shutil.copyfile)
    if not (bundle := report_dir / VEGA_BUNDLE).exists():
        partial = bundle.with_suffix(".partial")
        partial.write_text(vl_convert.javascript_bundle(), encoding="utf-8")  # type: ignore[call-arg]
        partial.replace(bundle)

    shared = {"draft": draft_notice(db), "vega_bundle": VEGA_BUNDLE}
    study = {view: Dataset.read(db, view).rows() for view in STUDY_VIEWS}
    _write_page(report_dir / "index.html", "study.html", root="", **shared, **study)
    _write_page(report_dir / "networks.html", "index.html", root="", **shared, **study)
    pages = {record["network_id"]: record["page"] for record in study["record_index"]}
    return _write_network_pages(db, report_dir, pages, shared)


def _write_network_pages(db: DuckDBPyConnection, report_dir: Path, pages: dict[str, str], shared: dict) -> int:
    (report_dir / "networks").mkdir(exist_ok=True)
    for path in set((report_dir / "networks").iterdir()) - {report_dir / page for page in pages.values()}:
        path.unlink()

    manifest, fingerprints = report_dir / "pages.json", _fingerprints(db, shared)
    written = read_cached(manifest)
    current = {
        network_id: fingerprint
        for network_id, fingerprint in fingerprints.items()
        if written.get(network_id) == fingerprint and (report_dir / pages[network_id]).exists()
    }
    # Should the run stop here, no page that it had begun counts as written.
    write_cached(manifest, current)
    stale = [network_id for network_id in pages if network_id not in current]
    by_view = {view: Dataset.read(db, view, {"network_id": stale}).split("network_id") for view in NETWORK_VIEWS}
    for network_id in stale:
        own = {view: parts.get(network_id, Dataset([], [])) for view, parts in by_view.items()}
        rows = {view: dataset.rows() for view, dataset in own.items()}
        packed = {view: own[view].packed() for view in CHART_VIEWS}
        _write_page(report_dir / pages[network_id], "network.html", root="../", packed=packed, **shared, **rows)
    write_cached(manifest, fingerprints)
    return len(stale)


def _fingerprints(db: DuckDBPyConnection, shared: dict) -> dict[str, str]:
    """For each network, a hash of all that its page is made from."""
    code = digest_files([*HERE.glob("*.py"), *HERE.rglob("*.html"), *HERE.parent.glob("charts/*.py")])
    sums = defaultdict(list)
    for view in NETWORK_VIEWS:
        query = f"select network_id, sum(hash(rows)) from {view} as rows group by network_id"
        for network_id, total in db.sql(query).fetchall():
            sums[network_id].append((view, total))
    return {network_id: digest(code, shared, totals) for network_id, totals in sums.items()}


def _write_page(path: Path, template: str, **context: object) -> None:
    path.write_text(templates().get_template(template).render(context), encoding="utf-8")
