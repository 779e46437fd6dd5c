"""A real OpenSearch on loopback, installed from conda-forge into the user's cache on first use."""

import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from platformdirs import user_cache_path

VERSION = os.environ.get("CLAIMRANK_TEST_OPENSEARCH_VERSION", "3.5")
AS_ROOT = os.geteuid() == 0
NOBODY = 65534
# OpenSearch refuses to run as root, and another user cannot read root's cache.
CACHE = Path("/var/cache/claimrank-tests") if AS_ROOT else user_cache_path("claimrank-tests")


def install():
    from filelock import FileLock

    prefix = CACHE / f"opensearch-{VERSION}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "install.lock"):
        if not (prefix / "installed").exists():
            import rattler

            async def download():
                machine = rattler.VirtualPackage.detect()
                # Version 2 needs the security manager, which later Javas lack.
                wanted = [f"opensearch {VERSION}.*", "openjdk 21.*" if VERSION < "3" else "openjdk"]
                records = await rattler.solve(["conda-forge"], wanted, virtual_packages=machine)
                await rattler.install(records, prefix, cache_dir=CACHE / "packages", show_progress=False)

            asyncio.run(download())
            (prefix / "libexec/opensearch/plugins").mkdir(exist_ok=True)
            (prefix / "installed").touch()
    return prefix


class OpenSearch:
    def __init__(self, quick_start=True):
        self.prefix = install()
        self.folder = Path(tempfile.mkdtemp(prefix="claimrank-opensearch-"))
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self.process = None
        config = shutil.copytree(self.prefix / "libexec/opensearch/config", self.folder / "config")
        (config / "opensearch.yml").write_text(
            f"discovery.type: single-node\nnetwork.host: 127.0.0.1\nhttp.port: {port}\ntransport.port: 0\n"
            f"path.data: {self.folder}/data\npath.logs: {self.folder}/logs\n"
            "cluster.routing.allocation.disk.threshold_enabled: false\n"
        )
        # The stock options log into the installation. Without the optimising compiler it starts sooner.
        stock = (config / "jvm.options").read_text().splitlines()
        kept = [line for line in stock if "logs/" not in line and "PreTouch" not in line]
        (config / "jvm.options").write_text("\n".join([*kept, "-XX:TieredStopAtLevel=1" * quick_start, ""]))
        if AS_ROOT:
            for path in [self.folder, *self.folder.rglob("*")]:
                os.chown(path, NOBODY, NOBODY)

    def start(self):
        import httpx

        environment = {
            "PATH": os.environ["PATH"],
            "OPENSEARCH_JAVA_HOME": str(self.prefix / "lib/jvm"),
            "OPENSEARCH_PATH_CONF": str(self.folder / "config"),
            "OPENSEARCH_TMPDIR": str(self.folder),
            "OPENSEARCH_JAVA_OPTS": "-Xms1g -Xmx1g",
        }
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if AS_ROOT else {}
        log = self.folder / "output.log"
        with log.open("w") as output:
            command = [self.prefix / "libexec/opensearch/bin/opensearch"]
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdout=output, stderr=output, **user
            )
        deadline = time.monotonic() + 300
        with httpx.Client(trust_env=False) as client:
            while self.process.poll() is None and time.monotonic() < deadline:
                try:
                    if client.get(f"{self.url}/_cluster/health?wait_for_status=yellow&timeout=2s").is_success:
                        return
                except httpx.TransportError:
                    pass
                time.sleep(0.5)
        raise RuntimeError(f"OpenSearch did not start:\n{log.read_text()[-3000:]}")

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)
