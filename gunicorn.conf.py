"""gunicorn reads this from the working folder. It sizes the server to the processors that it may use."""

import math
import os
from contextlib import suppress
from pathlib import Path

processors = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
with suppress(OSError, ValueError):  # no container, or one without a limit
    quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
    processors = min(processors, math.ceil(quota / period))

workers = int(os.environ.get("WEB_CONCURRENCY") or min(processors, 8))
threads = 16  # more than the heavy jobs that may run or wait, so that light requests always find one
timeout = 300
keepalive = 30
control_socket_disable = True
worker_tmp_dir = "/dev/shm" if Path("/dev/shm").is_dir() else None

# OpenBLAS and Arrow read these as they load, in each worker.
os.environ.setdefault("OMP_NUM_THREADS", str(max(processors // workers, 1)))
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
