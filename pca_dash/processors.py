"""How many processors this process may use."""

import math
import os
from contextlib import suppress
from pathlib import Path

QUOTA_FILES = ["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]  # of cgroup v2, and of v1


def usable_processors(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    processors = os.process_cpu_count() or 1
    for names in QUOTA_FILES:
        with suppress(OSError, ValueError):  # no container, or one without a limit
            quota, period = map(int, " ".join((cgroup / name).read_text() for name in names).split())
            processors = min(processors, math.ceil(quota / period)) if quota > 0 else processors
    return processors
