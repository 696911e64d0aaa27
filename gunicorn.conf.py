"""gunicorn reads this from the working folder. It sizes the server to the processors that it may use."""

import os
from pathlib import Path

from pca_dash.processors import usable_processors
from pca_dash.settings import Settings

processors = usable_processors()

bind = f"0.0.0.0:{os.environ['PORT']}" if "PORT" in os.environ else "127.0.0.1:8050"  # PORT is as gunicorn takes it
workers = int(os.environ.get("WEB_CONCURRENCY") or min(processors, 8))
# Ten may wait with heavy jobs or hold large downloads. The rest are always there for light requests.
threads = int(Settings.from_environment().heavy_jobs) + 18
timeout = 300
keepalive = 30
control_socket_disable = True
worker_tmp_dir = "/dev/shm" if Path("/dev/shm").is_dir() else None

# OpenBLAS and Arrow read these as they load, in each worker.
# Threads of linear algebra wait for each other, and stall badly when another job takes the core of one.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", str(max(processors // workers, 1)))
