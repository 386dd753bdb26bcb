"""The error that users are meant to read."""


class Refusal(Exception):
    """Bad input or a state that users can mend. The message names the file, the place and the remedy."""
