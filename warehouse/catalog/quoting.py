"""Text as part of a SQL statement."""

import json
from collections.abc import Iterable


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def is_among(expression: str, texts: Iterable[str]) -> str:
    """A condition that stays quick to plan with thousands of texts."""
    return f"""{expression} in (select unnest(from_json({literal(json.dumps(list(texts)))}, '["varchar"]')))"""
