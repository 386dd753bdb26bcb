"""Pictures of the charts for the UI. They take longer than the rest of a run, so a sensor draws them afterwards."""

import base64
import json
import time

import dagster as dg

from nmaw.assets.charts.saving import preview
from nmaw.warehouse.home.folder import Home
from nmaw.warehouse.home.freshness import PUBLISHED
from nmaw.warehouse.home.ledger import Ledger
from nmaw.warehouse.home.reading import open_warehouse

SECONDS_AT_A_TIME = 10  # Dagster allows a sensor a minute.


def previews_sensor(home: Home) -> dg.SensorDefinition:
    @dg.sensor(minimum_interval_seconds=5, default_status=dg.DefaultSensorStatus.RUNNING)
    def previews(context: dg.SensorEvaluationContext) -> dg.SensorResult | dg.SkipReason:
        """Adds a picture to each chart that has been published anew."""
        drawn, deadline = json.loads(context.cursor or "{}"), time.monotonic() + SECONDS_AT_A_TIME
        published = Ledger.read(home.ledger)[PUBLISHED].parts
        observations = []
        for name, version in published.items():
            if drawn.get(name) != version and time.monotonic() < deadline:
                observations.append(dg.AssetObservation(name, metadata=picture(home, name)))
                drawn[name] = version
        if not observations:
            return dg.SkipReason("Every published chart has its picture.")
        return dg.SensorResult(asset_events=list(observations), cursor=json.dumps(drawn))

    return previews


def picture(home: Home, name: str) -> dict[str, dg.MetadataValue]:
    import vl_convert

    with open_warehouse(home) as db:
        db.execute("set search_path = 'main,internal'")
        spec, caption = preview(name, db)
    shown = "The chart has nothing to show."
    if spec:
        try:
            shown = f"![{name}](data:image/png;base64,{base64.b64encode(vl_convert.vegalite_to_png(spec)).decode()})"
        except ValueError:  # No result rests on a preview.
            shown = "The preview could not be drawn."
    return {"preview of": dg.MetadataValue.text(caption), "preview": dg.MetadataValue.md(shown)}
