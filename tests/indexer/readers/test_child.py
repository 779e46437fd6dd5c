import os
import subprocess
import sys
import time

import psutil
import pytest

from indexer.errors import ReadError
from indexer.readers.documents.child import in_child


def test_one_child_reads_file_after_file():
    assert in_child(os.getpid) == in_child(os.getpid) != os.getpid()


def test_what_the_child_prints_is_not_taken_for_its_result():
    assert in_child(os.write, 1, b"noise") == 5


@pytest.mark.parametrize(
    ("call", "limit", "cause"),
    [
        ((exec, "import time; held = b'x' * 200_000_000; time.sleep(60)"), {"memory": 10**8}, "100 MB"),
        ((time.sleep, 60), {"seconds": 0.2}, "0.2 seconds"),
        ((os._exit, 1), {}, "crashed"),
        ((int, "a secret"), {}, r"failed \(ValueError\)\. Save"),
    ],
)
def test_failure_is_named_and_costs_only_its_own_call(call, limit, cause):
    with pytest.raises(ReadError, match=cause):
        in_child(*call, **limit)
    assert in_child(len, b"next") == 4


def test_cancelled_work_ends_its_child():
    def check():
        raise InterruptedError

    child = in_child(os.getpid)
    with pytest.raises(InterruptedError):
        in_child(time.sleep, 60, check=check)
    assert not psutil.pid_exists(child)


def test_child_that_died_while_idle_is_replaced():
    child = psutil.Process(in_child(os.getpid))
    child.kill()
    child.wait(30)
    assert in_child(len, b"next") == 4


def test_script_without_a_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from indexer.readers.documents.child import in_child\nprint(in_child(len, 'pot'))")
    assert subprocess.check_output([sys.executable, script], text=True) == "3\n"
