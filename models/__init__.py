"""Statistics on arrays: no DuckDB, no Dagster, no files."""
