"""Importing this loads all that the built-in methods need, so that a worker forked afterwards starts fitting at once.

It compiles nothing, starts no thread and raises nothing. The first fit makes what is missing, or records the fault.
"""

from contextlib import suppress

with suppress(Exception):
    from nmaw.models.fitting import prepare
    from nmaw.models.methods import METHODS
    from nmaw.models.sampler.compilation import cache_only

    for method in METHODS.values():
        with suppress(Exception), cache_only():
            prepare(method)
