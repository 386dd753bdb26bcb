"""What follows from the product's code alone, kept for the machine so that no run or home works it out twice."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from platformdirs import user_cache_path

from nmaw.warehouse.files import digest, read_cached, write_cached


def cached(make: Callable[[], Any], *fingerprint: object) -> Any:
    """What `make` returns, which JSON must hold unchanged. `fingerprint` must cover all that it depends on."""
    path = user_cache_path("nmaw") / f"{digest(*fingerprint)}.json"
    with suppress(OSError):
        if found := read_cached(path):
            return found["value"]
    value = make()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_cached(path, {"value": value})
    return value
