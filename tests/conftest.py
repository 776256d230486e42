import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from playproof.base import budget, garbage
from playproof.batch.workers import core_count

pytest_plugins = ["tests.server.fixtures"]

SHARED = Path(__file__).resolve().parents[2] / "shared"

garbage.collect_seldom()  # as the commands do
# A shell starts background jobs with Ctrl-C ignored, and their children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """One more than the cores, as tests of pages and servers spend much of their time waiting."""
    return core_count() + 1


def pytest_make_parametrize_id(val, argname):
    """Name a case after its argument, never its bytes: an archive's bytes hold the time, and
    parallel workers refuse to start unless they collect the same names."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's data that lies beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the data in ../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def program_on_path():
    """Finds an outside program. Only in CI, which installs them all, is its absence a failure."""

    def find(name):
        found = shutil.which(name) or shutil.which(name, path=Path(sys.executable).parent)
        if found is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return found

    return find


@pytest.fixture
def cpu_clock(monkeypatch):
    """Time limits count CPU time, so a busy machine does not change what a search finds."""
    monkeypatch.setattr(budget, "monotonic", time.process_time)


class Finished(subprocess.CompletedProcess):
    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture
def cli(tmp_path):
    """Runs `playproof` as a user would, in the test's own folder."""

    def run(*arguments, stdin="", status=0, module="playproof"):
        command = [sys.executable, "-m", module, *map(str, arguments)]
        environment = {**os.environ, "PLAYPROOF_DEBUG": "1"}
        done = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=environment,
            timeout=300,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return Finished(command, done.returncode, done.stdout, done.stderr)

    return run
