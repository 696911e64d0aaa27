"""All that touches Dask: a cluster, and running work on every part."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial, reduce
from typing import Any

from pca_dash.errors import InputError
from pca_dash.processors import usable_processors

try:
    import dask
    import distributed
except ImportError:
    raise InputError(
        "Fitting in blocks needs Dask. Install PCA Dash with its extra, as in: pip install '.[dask]'"
    ) from None

Progress = Callable[[str], None]
MERGED_AT_ONCE = 8
THREADS_A_WORKER = 4  # Arrow and BLAS free the interpreter's lock for most of the work, but not for all
CONNECT_SECONDS = 15


@contextmanager
def cluster(scheduler: str) -> Iterator[None]:
    """While it lasts, work goes to the scheduler at this address; or to one of our own on loopback, for "local"."""
    with ExitStack() as running:
        address = running.enter_context(_local_cluster()) if scheduler == "local" else scheduler
        try:
            running.enter_context(distributed.Client(address, timeout=CONNECT_SECONDS))
        except OSError, ValueError:
            raise InputError(f"No Dask scheduler answers at {scheduler!r}. Give its address, or local.") from None
        yield


def _local_cluster() -> Any:
    workers = math.ceil((processors := usable_processors()) / THREADS_A_WORKER)
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=math.ceil(processors / workers),
        processes=workers > 1,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,
        silence_logs=logging.CRITICAL,
    )


def each[T](work: Callable[[Any, int], T], parts: Sequence[Any]) -> list[Any]:
    """The work on each part and its number, not yet done. A part may itself be waiting to be computed."""
    held = (part if dask.is_dask_collection(part) else dask.delayed(part, traverse=False) for part in parts)
    return [dask.delayed(work, name=f"block-{id(work)}", pure=False)(part, number) for number, part in enumerate(held)]


def merged[T](pending: list[Any], merge: Callable[[T, T], T], what: str, say: Progress) -> T:
    """In a tree and in order, so that few results are held at once and every run gives the same digits."""
    level = pending
    while len(level) > 1:
        groups = (level[start : start + MERGED_AT_ONCE] for start in range(0, len(level), MERGED_AT_ONCE))
        level = [dask.delayed(partial(_merged_group, merge), pure=False)(group) for group in groups]
    result: T = _computed(level[0], pending, what, say)
    return result


def _merged_group[T](merge: Callable[[T, T], T], results: list[T | None]) -> T | None:
    """A part with no rows has no result."""
    return reduce(merge, found) if (found := [result for result in results if result is not None]) else None


def _computed(whole: Any, pending: list[Any], what: str, say: Progress) -> Any:
    try:
        client = distributed.default_client()
    except ValueError:
        return whole.compute()
    say(what if client.nthreads() else "Waiting for the scheduler to have workers")
    result, *marks = client.compute([whole, *map(dask.delayed(bool), pending)])
    for done, mark in enumerate(distributed.as_completed(marks), 1):
        if mark.status == "error":
            break
        mark.release()
        say(f"{what}: {done:,} of {len(pending):,} blocks")
    try:
        return result.result()
    except distributed.KilledWorker:
        raise InputError("The same block ended several workers. Give each more memory, or fewer threads.") from None
