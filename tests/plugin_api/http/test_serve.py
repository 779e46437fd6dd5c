"""`claimrank serve` as an operator meets it."""

import json
import re
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil
import pytest
import yaml

from tests.conftest import ROOT
from tests.fixtures.server import CLAIM, TEXTS, metric, running, until

SERVE = [sys.executable, "-m", "plugin_api", "serve"]
DOCKERFILE = ROOT / "docker" / "Dockerfile"


def docker_health_check(url, monkeypatch):
    _, *arguments = json.loads(re.search(r'CMD (\["python".*\])', DOCKERFILE.read_text())[1])
    monkeypatch.setenv("CLAIMRANK_PORT", str(httpx.URL(url).port))
    return subprocess.run([sys.executable, *arguments], check=False).returncode


def test_the_gpu_image_has_a_name_of_its_own():
    cpu, gpu = (
        yaml.safe_load(DOCKERFILE.with_name(f"compose{part}.yaml").read_text()) for part in ("", ".gpu")
    )
    of_cpu = cpu["services"]["claimrank"].get("image", f"{cpu['name']}-claimrank")
    assert gpu["services"]["claimrank"].get("image", of_cpu) != of_cpu


def test_a_shutdown_finishes_the_request_in_flight_and_nothing_logs_the_claim(tmp_path):
    log, texts = tmp_path / "log", [f"{i}. " + TEXTS[1] * 6 for i in range(60)]
    command = [*SERVE, "--port", "0", "--store", tmp_path / "none"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            until(lambda: "Ready at" in log.read_text() or process.poll() is not None)
            url = re.search(r"Ready at (\S+),", log.read_text())[1]
            assert httpx.get(f"{url}/{CLAIM}", params={"claim": CLAIM}).status_code == 404
            assert httpx.post(f"{url}/v1/score", json={"claim": CLAIM, "texts": CLAIM}).status_code == 422
            assert httpx.post(f"{url}/v1/search", json={"claim": CLAIM}).status_code == 409
            with ThreadPoolExecutor() as pool:
                body = {"claim": CLAIM, "texts": texts, "exhaustive": True}
                reply = pool.submit(httpx.post, f"{url}/v1/score", json=body, timeout=120)
                until(lambda: metric(url, "claimrank_queued_requests"))
                metrics = httpx.get(f"{url}/metrics").text
                if sys.platform == "linux":
                    assert not any("torch" in m.path for m in psutil.Process(process.pid).memory_maps())
                process.terminate()
            assert reply.result().json()["reranked"] == len(texts)
            assert process.wait(60) == 0
        finally:
            process.kill()
    assert "POST /v1/score 200" in log.read_text()
    assert 'claimrank_requests_total{route="/v1/search",status="409"} 1.0' in metrics
    assert "coolant" not in log.read_text() + metrics
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--host", "192.0.2.7"], 2, "CLAIMRANK_API_KEY"),
        (["--port", "{taken}"], 1, "Cannot listen"),
        (["--port", "0", "--model", "{folder}"], 1, "{folder}"),
    ],
)
def test_a_server_that_cannot_start_says_why_in_one_line(tmp_path, options, status, cause, monkeypatch):
    monkeypatch.setenv(
        "CLAIMRANK_PORT", "tcp://10.96.0.7:80"
    )  # Kubernetes sets it, and it is never the cause.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [part.format(taken=taken.getsockname()[1], folder=tmp_path) for part in SERVE + options]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == status
    assert cause.format(folder=tmp_path) in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_health_is_ready_only_once_the_model_is_warm(searcher_for, tmp_path, monkeypatch):
    searcher, may_warm = searcher_for(tmp_path / "none"), threading.Event()
    monkeypatch.setattr(searcher.reranker, "warm", may_warm.wait)
    with running(searcher, warm=False) as server:
        early = httpx.get(f"{server.url}/health", timeout=60)
        assert (early.status_code, early.json()["status"]) == (503, "starting")
        assert httpx.post(f"{server.url}/rerank", json={"query": CLAIM, "texts": TEXTS}).status_code == 503
        assert docker_health_check(server.url, monkeypatch) == 1
        may_warm.set()
        until(lambda: httpx.get(f"{server.url}/health").status_code == 200)
        assert docker_health_check(server.url, monkeypatch) == 0
        health = httpx.get(f"{server.url}/health").json()
    assert health["device"] == searcher.reranker.device
    assert health["store"] == {"location": str(tmp_path / "none"), "state": "none"}


def test_metrics_count_latency_and_pairs(serve):
    url = serve()
    before = metric(url, "claimrank_pairs_total")
    httpx.post(
        f"{url}/rerank", json={"query": "A claim that only this test sends", "texts": TEXTS}, timeout=60
    )
    assert metric(url, "claimrank_pairs_total") == before + len(TEXTS)
    until(lambda: metric(url, 'claimrank_request_seconds_count{route="/rerank"}') == 1)


def test_the_docker_image_keeps_all_state_in_its_volume():
    environment = dict(re.findall(r"^\s+([A-Z_]+)=(/\S+)", DOCKERFILE.read_text(), re.MULTILINE))
    script = (
        "from huggingface_hub.constants import HF_HUB_CACHE; from platformdirs import user_data_path;"
        "from plugin_api.settings import Settings;"
        "print(Settings().store, Settings().cache, user_data_path('claimrank'), HF_HUB_CACHE)"
    )
    places = subprocess.check_output(
        [sys.executable, "-c", script], env=environment, cwd=ROOT, text=True
    ).split()
    (volume,) = re.findall(r"^VOLUME (.*)", DOCKERFILE.read_text(), re.MULTILINE)
    assert [Path(place).is_relative_to(volume) for place in places] == [True] * 4
