"""Dagster definitions, charts and the report."""
