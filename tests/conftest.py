"""Fixtures for every test: the real data, and a home folder of its own."""

import os
from pathlib import Path

import pytest
from hypothesis import settings
from platformdirs import user_cache_path

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("CLAIMRANK_TEST_DATA", ROOT.parent / "shared" / "data"))

pytest_plugins = [f"tests.fixtures.{path.stem}" for path in sorted(ROOT.glob("tests/fixtures/[!_]*.py"))]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip(f"no real data at {DATA}; set CLAIMRANK_TEST_DATA")
    return DATA


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_store(tmp_path_factory):
    """Only the model cache is shared with the user, since an export takes a minute."""
    cache = os.environ.get("CLAIMRANK_CACHE", user_cache_path("claimrank"))
    with pytest.MonkeyPatch.context() as patch:
        for name in [n for n in os.environ if n.startswith("CLAIMRANK_") and "_TEST_" not in n]:
            patch.delenv(name)
        patch.setenv("CLAIMRANK_CACHE", str(cache))
        home = tmp_path_factory.mktemp("home")
        patch.setenv("CLAIMRANK_STORE", str(home / "store"))
        patch.setenv("XDG_DATA_HOME", str(home / "data"))
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI") and not item.get_closest_marker("gpu"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skipped test: {report.longrepr}"
    return report
