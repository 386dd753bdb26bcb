# Each new home gets a copy of this file, as dagster/dagster.yaml.
telemetry:
  enabled: false

nux:
  enabled: false

# The home's lock already makes runs take turns, and a killed run cannot hold it as it would a place in a queue.
run_coordinator:
  module: dagster.core.run_coordinator
  class: DefaultRunCoordinator

# Progress reaches the UI through the logger below. Capturing stdout would start two more processes for each run.
compute_logs:
  module: dagster.core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

python_logs:
  managed_python_loggers: [nmaw]
  python_log_level: INFO

retention:
  sensor:
    purge_after_days:
      skipped: 1
