"""The multilevel tables and the static report."""
