import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import pca_dash
from pca_dash.memo import Memo
from tests.tables import factors


def test_small_results_count_towards_the_budget_too():
    memo, alive = Memo(1_000_000), weakref.WeakValueDictionary()
    for key, size in enumerate(np.random.default_rng(0).integers(1, 40_000, 300)):
        alive[key] = memo.get(key, lambda size=size: np.zeros(size))
        assert sum(array.nbytes for array in alive.values()) <= memo.budget
    assert len(alive) > 2


def test_a_result_beyond_the_budget_is_kept_alone():
    memo = Memo(1000)
    small, large = (memo.get(size, lambda size=size: np.zeros(size)) for size in (10, 5000))
    assert (memo.get(5000, list) is large, memo.get(10, list) is small) == (True, False)


def test_threads_share_one_build_and_wait_only_for_their_own_key():
    memo, release, builds = Memo(1e6), threading.Event(), []

    def slow():
        builds.append(1)
        return release.wait(30)

    with ThreadPoolExecutor(4) as pool:
        waiting = [pool.submit(memo.get, "slow", slow) for _ in range(4)]
        assert memo.get("other", lambda: 7) == 7
        release.set()
    assert ([each.result() for each in waiting], builds) == ([True] * 4, [1])


def test_refits_on_many_threads_keep_a_table_within_what_it_declares():
    values = factors(30_000, 40)
    values[::50, 3] = np.nan
    dataset, tables, matrices = pca_dash.read(values), Memo(1e9), []

    def refit(step):
        analysis = pca_dash.fit(tables.get(step % 3, lambda: dataset), exclude_rows=f"{step + 1}", components=2)
        matrices.append(weakref.ref(analysis.model.prepared.complete.values))
        return len(analysis.scores)

    with ThreadPoolExecutor(4) as pool:
        assert min(pool.map(refit, range(24))) > 29_000
    gc.collect()
    held = sum(matrix().nbytes for matrix in matrices if matrix() is not None)
    assert 0 < held <= dataset.nbytes - dataset.numbers.nbytes
