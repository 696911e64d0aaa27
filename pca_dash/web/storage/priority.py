"""Heavy work gives way to light work on the processors.

Linux lets a thread lower its own priority, but never raise it again. So each request gets a thread that ends with it.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

NAME = "request"
NICENESS = 10  # which leaves a tenth of a processor that others want, so that heavy work never starves
SWITCH_SECONDS = 0.0005  # that a thread waits for the interpreter's lock each time; Python's own is ten times as long
Wsgi = Callable[[Any, Any], Iterable[bytes]]


def own_thread() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, NAME)


def with_a_thread_for_each_request(app: Wsgi) -> Wsgi:
    sys.setswitchinterval(SWITCH_SECONDS)

    def respond(environ: Any, start_response: Any) -> Iterable[bytes]:
        with own_thread() as thread:
            return thread.submit(app, environ, start_response).result()

    return respond


def give_way() -> None:
    """For as long as this thread lasts, if it is one of those."""
    if sys.platform == "linux" and threading.current_thread().name.startswith(NAME):
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)
