"""The kinds of method. Light to import: each loads its libraries only when it fits."""
