import json
import os
import subprocess
import sys
import zipfile

from tests.conftest import ROOT


def test_a_built_wheel_has_every_file_and_searches_away_from_the_checkout(tmp_path, fictional_store):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = set(wheel.namelist())
    sources = (
        path for package in ("indexer", "reranker", "plugin_api") for path in (ROOT / package).rglob("*")
    )
    assert {p.relative_to(ROOT).as_posix() for p in sources if p.is_file() and p.suffix != ".pyc"} <= packed
    assert not [name for name in packed if name.endswith((".ts", "package.json", "eslint.config.js"))]
    script = "import plugin_api.cli as cli, reranker; assert 'site' in reranker.__file__; cli.main()"
    search = [
        "search",
        "--claim",
        "A sensor",
        "--budget",
        "4",
        "--store",
        fictional_store,
        "--format",
        "json",
    ]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output([sys.executable, "-c", script, *search], cwd=tmp_path, env=environment)
    assert json.loads(output)["pairs"] == 4
