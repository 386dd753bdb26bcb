"""The largest input that is read. Each limit is several times the largest published network."""

MAX_FILE_MB = 20
MAX_UNPACKED_MB = 200
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
MAX_STUDIES = 5_000
MAX_TREATMENTS = 200
MAX_NAME_LENGTH = 500
