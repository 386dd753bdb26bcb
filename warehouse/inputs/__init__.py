"""From files to the raw tables."""
