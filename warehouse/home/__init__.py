"""The folder that holds a study, and what it remembers."""
