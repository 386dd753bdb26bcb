"""One statement per file, in a folder per layer; each file is a relation and an asset."""
