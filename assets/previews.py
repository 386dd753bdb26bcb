"""Pictures of the charts for the UI. They take longer than the rest of a run, so a sensor draws them afterwards."""

import base64
import time
from typing import Any

import dagster as dg

from nmaw.assets.charts.saving import preview
from nmaw.warehouse.files import read_cached, write_cached
from nmaw.warehouse.home.folder import Home
from nmaw.warehouse.home.freshness import PUBLISHED
from nmaw.warehouse.home.ledger import Ledger
from nmaw.warehouse.home.reading import open_warehouse

SECONDS_AT_A_TIME = 10  # Dagster allows a sensor a minute.


def previews_sensor(home: Home) -> dg.SensorDefinition:
    @dg.sensor(minimum_interval_seconds=5, default_status=dg.DefaultSensorStatus.RUNNING)
    def previews(context: dg.SensorEvaluationContext) -> dg.SensorResult | dg.SkipReason:
        """Adds a picture to each published chart that has none."""
        published, deadline = Ledger.read(home.ledger)[PUBLISHED], time.monotonic() + SECONDS_AT_A_TIME
        events: list[Any] = []
        for name, version in published.parts.items():
            event = context.instance.get_latest_materialization_event(dg.AssetKey(name))
            made = event and event.asset_materialization
            is_published = made and (made.tags or {}).get("dagster/data_version") == version
            if made and is_published and "preview" not in made.metadata and time.monotonic() < deadline:
                # The page shows the last materialisation, and no observation. The tags say what it was made from.
                events.append(dg.AssetMaterialization(name, metadata=_picture(home, name, version), tags=made.tags))
        # A run that began meanwhile has newer events.
        if not events or Ledger.read(home.ledger)[PUBLISHED] != published:
            return dg.SkipReason("No published chart is waiting for its picture.")
        return dg.SensorResult(asset_events=events)

    return previews


def _picture(home: Home, name: str, version: str) -> dict[str, dg.MetadataValue]:
    file = home.work / f"preview-{name}.json"
    if (drawn := read_cached(file)).get("version") != version:
        write_cached(file, drawn := {"version": version, **_draw(home, name)})
    return {"preview of": dg.MetadataValue.text(drawn["caption"]), "preview": dg.MetadataValue.md(drawn["markdown"])}


def _draw(home: Home, name: str) -> dict[str, str]:
    import vl_convert

    with open_warehouse(home) as db:
        db.execute("set search_path = 'main,internal'")
        spec, caption = preview(name, db)
    markdown = "The chart has nothing to show."
    if spec:
        try:
            markdown = f"![{name}](data:image/png;base64,{base64.b64encode(vl_convert.vegalite_to_png(spec)).decode()})"
        except ValueError:  # No result rests on a preview.
            markdown = "The preview could not be drawn."
    return {"caption": caption, "markdown": markdown}
