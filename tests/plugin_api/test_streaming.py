import subprocess
import sys
import threading

import pytest

from plugin_api.context import Context, admit
from plugin_api.streaming import streamed
from reranker.errors import CancelledError


def test_it_gives_what_is_shown_and_then_what_is_returned_and_works_only_when_asked():
    done = []

    def work(show):
        for step in (1, 2):
            done.append(step)
            show(step)
        return 3

    stream = streamed(work)
    assert done == []
    assert (next(stream), done) == (1, [1])
    assert list(stream) == [2, 3]


def test_an_error_comes_after_what_was_shown():
    stream = streamed(lambda show: show(1) or 1 / 0)
    assert next(stream) == 1
    with pytest.raises(ZeroDivisionError):
        next(stream)


def test_closing_it_stops_the_work():
    stopped = threading.Event()

    def work(show):
        try:
            show(1)
        except CancelledError:
            stopped.set()

    stream = streamed(work)
    next(stream)
    stream.close()
    assert stopped.wait(60)


def test_the_work_runs_in_the_context_of_its_caller():
    class Refusing(Context):
        def admit(self, pairs, seconds):
            raise OverflowError(pairs)

    with pytest.raises(OverflowError, match="7"):
        Refusing().run(lambda: list(streamed(lambda _: admit(7))))


def test_a_stream_that_is_left_open_lets_the_program_end(fictional_store):
    script = (
        "import sys; from plugin_api import Searcher;"
        "stream = Searcher(store=sys.argv[1]).stream(claim='A cold plate with a valve.');"
        "print(next(stream).final)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script, fictional_store], timeout=300).strip()
        == b"False"
    )


@pytest.mark.parametrize("ending", ["stream.close()", "pass"])
def test_the_program_ends_cleanly_while_the_model_still_reads_for_a_stream(ending):
    script = f"""
from plugin_api import Searcher
from plugin_api.streaming import streamed
reranker = Searcher().reranker
def work(show):
    for scored in reranker.read("A valve.", None, [f"Valve {{n}} opens. " * 60 for n in range(50)]):
        show(scored)
stream = streamed(work)
next(stream)
{ending}
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=300).returncode == 0
