"""The study's charts: each is an Altair specification and the views that fill it."""
