"""Planning, running and storing fits."""
