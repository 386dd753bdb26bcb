"""The report's style sheet and scripts, Vega among them."""

from pathlib import Path

from nmaw.assets.charts.specs import library_version
from nmaw.warehouse.cache import cached
from nmaw.warehouse.files import write_anew

VEGA_BUNDLE = f"static/vega-{library_version('vl-convert-python')}.js"


def write_static_files(report_dir: Path) -> None:
    """Only those that are missing or differ."""
    folder = report_dir / "static"
    folder.mkdir(parents=True, exist_ok=True)
    files = {folder / source.name: source.read_bytes() for source in Path(__file__).with_name("static").iterdir()}
    files[report_dir / VEGA_BUNDLE] = cached(_bundle, VEGA_BUNDLE).encode()
    for path in set(folder.iterdir()) - files.keys():
        path.unlink()
    for path, content in files.items():
        if not path.exists() or path.read_bytes() != content:
            write_anew(path, content)


def _bundle() -> str:
    import vl_convert  # Needed only until the bundle, which takes it seconds, is cached.

    return vl_convert.javascript_bundle()  # type: ignore[call-arg]
