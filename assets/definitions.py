"""What Dagster's own commands load. The home is $NMAW_HOME, else ./nmaw-home."""

from nmaw.assets.pipeline import definitions_for
from nmaw.warehouse.home.folder import Home

defs = definitions_for(Home.find())
