"""The error that users are meant to read."""


class Refusal(Exception):
    """Bad input or a state that users can mend. The message names the file, the place and the remedy."""


def some_of(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if names[5:] else "")
