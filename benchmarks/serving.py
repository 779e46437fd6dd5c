"""claimrank as a process of its own: a command, or a server on a free loopback port."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from plugin_api.settings import Settings


@dataclass(frozen=True)
class Version:
    """A source tree of claimrank, and a Python that has its dependencies."""

    source: Path = Path(__file__).parents[1]
    python: str = sys.executable
    settings: tuple[tuple[str, str], ...] = ()
    """Further variables of its environment."""

    @property
    def words_only(self) -> list[str]:
        """The options with which `index` embeds nothing."""
        return ["--no-vectors"] * (self.source / "indexer" / "vectors").is_dir()

    def start(self, *arguments: object, home: Path, **streams: Any) -> subprocess.Popen[bytes]:
        """Without the user's keys, and with `home` for data. CLAIMRANK_MODEL and CLAIMRANK_DEVICE apply.

        Of the user's cache it gets only the exported models, so no earlier run has done its work for it.
        """
        if not (cache := home / "cache").exists():
            (models := Settings().cache / "models").mkdir(parents=True, exist_ok=True)
            cache.mkdir()
            (cache / "models").symlink_to(models.absolute())
        environment = {n: value for n, value in os.environ.items() if not re.match(r"CLAIMRANK_.*KEY", n)}
        environment |= {
            "PYTHONPATH": str(self.source),
            "XDG_DATA_HOME": str(home),
            "CLAIMRANK_CACHE": str(cache),
            **dict(self.settings),
        }
        command = [self.python, "-m", "plugin_api", *map(str, arguments)]
        return subprocess.Popen(command, cwd=home, env=environment, **streams)

    def run(self, *arguments: object, home: Path | None = None) -> bytes:
        """What the command prints."""
        with TemporaryDirectory() as empty:
            process = self.start(
                *arguments, home=home or Path(empty), stdout=subprocess.PIPE, stderr=subprocess.PIPE
            )
            output, errors = process.communicate()
        if process.returncode:
            raise SystemExit(errors.decode())
        return output


CURRENT = Version()


@contextmanager
def server(
    store: Path | str | None = None, version: Version = CURRENT, home: Path | None = None
) -> Iterator[tuple[str, int]]:
    """Its URL and process id, once it is ready."""
    with TemporaryDirectory() as empty, (log := Path(empty, "log")).open("w") as output:
        place = store.absolute() if isinstance(store, Path) else store or "none"
        arguments = ["serve", "--host", "127.0.0.1", "--port", "0", "--store", place]
        with version.start(*arguments, home=home or Path(empty), stderr=output) as process:
            try:
                while not (ready := re.search(r"Ready at (\S+),", log.read_text())):
                    if process.poll() is not None:
                        raise SystemExit(log.read_text())
                    time.sleep(0.2)
                yield ready[1], process.pid
            finally:
                process.terminate()


def connect(url: str) -> httpx.Client:
    return httpx.Client(
        base_url=url, headers={"Content-Type": "application/json"}, timeout=600, trust_env=False
    )
