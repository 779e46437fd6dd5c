"""A `claimrank serve` process on a free loopback port, for the benchmarks that call one."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def server(store: Path | None = None) -> Iterator[tuple[str, int]]:
    """Its URL and process id, once it is ready. CLAIMRANK_MODEL and CLAIMRANK_DEVICE apply."""
    environment = {
        name: value for name, value in os.environ.items() if not re.match(r"CLAIMRANK_.*KEY", name)
    }
    with TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as output:
        command = [
            "serve",
            "--host",
            "127.0.0.1",
            "--port",
            "0",
            "--store",
            str(store or Path(folder, "none")),
        ]
        with subprocess.Popen(
            [sys.executable, "-m", "plugin_api", *command], stderr=output, env=environment
        ) as process:
            try:
                while not (ready := re.search(r"Ready at (\S+),", log.read_text())):
                    if process.poll() is not None:
                        raise SystemExit(log.read_text())
                    time.sleep(0.2)
                yield ready[1], process.pid
            finally:
                process.terminate()
