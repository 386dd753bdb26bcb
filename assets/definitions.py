"""What Dagster's own commands load. The home is $NMAW_HOME, else ./nmaw-home."""

from nmaw.assets.pipeline import definitions_for
from nmaw.assets.your_files import YourFiles
from nmaw.warehouse.home.folder import Home

home = Home.find()
defs = definitions_for(home, YourFiles.as_first_loaded(home))
