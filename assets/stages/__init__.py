"""A module of assets for each stage of the study. Each skips its work if nothing that it reads has changed."""
