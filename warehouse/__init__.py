"""The home folder, the DuckDB file, sources, the fit store, publishing and the command line."""
