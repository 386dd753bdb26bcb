"""What the process that workers are forked from imports, once for all of them."""

import os
import signal
from contextlib import suppress

from nmaw.warehouse.fits.workers import ONE_THREAD

# Ctrl-C reaches the whole process group; the run decides.
signal.signal(signal.SIGINT, signal.SIG_IGN)
os.environ.update(ONE_THREAD)
with suppress(Exception):  # The first fit meets the same fault, and records it.
    import nmaw.models.sampler.preload  # noqa: F401
