import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from plugin_api.context import Context, check
from reranker.errors import CancelledError
from reranker.runtime.workers import Workers


def one(_):
    return 1


def test_every_task_gives_its_result_with_its_index():
    assert dict(Workers(3).run(str.upper, "abcde", one)) == dict(enumerate("ABCDE"))
    assert list(Workers(3).run(str.upper, "", one)) == []


def test_the_workers_run_side_by_side():
    together = threading.Barrier(3, timeout=20)
    assert sorted(place for _, place in Workers(3).run(lambda _: together.wait(), "abc", one)) == [0, 1, 2]


def test_a_tasks_error_reaches_its_caller_and_the_workers_go_on():
    workers = Workers(1)
    with pytest.raises(ZeroDivisionError):
        list(workers.run(lambda n: 1 / n, [1, 0, 2], one))
    assert list(workers.run(abs, [-1], one)) == [(0, 1)]


def test_a_small_job_does_not_wait_for_a_large_one_and_closing_drops_the_rest():
    workers = Workers(1)
    large = workers.run(time.sleep, [0.01] * 5000, one)
    next(large)
    assert len(list(workers.run(time.sleep, [0.01] * 3, one))) == 3
    assert workers.queued > 4000
    large.close()
    assert workers.queued == 0


def test_cancelling_frees_the_caller_while_a_task_still_runs():
    workers, context, started, release = Workers(1), Context(), threading.Event(), threading.Event()

    def stuck(_):
        started.set()
        release.wait(20)

    with ThreadPoolExecutor() as pool:
        caller = pool.submit(context.run, lambda: list(workers.run(stuck, "abc", one, check)))
        started.wait(20)
        context.cancelled.set()
        assert isinstance(caller.exception(10), CancelledError)
    release.set()
    assert workers.queued == 0
