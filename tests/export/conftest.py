import json
import runpy
import subprocess
from pathlib import Path

import pytest

from playproof.ceptre.export import export_wasm

WEB = Path(__file__).resolve().parents[2] / "web"


@pytest.fixture(scope="session")
def node():
    """Runs Node, which building the pages has found already, and gives what it printed."""
    command = runpy.run_path(str(WEB / "tasks.py"))["commands"]()["node"]

    def run(*arguments, cwd=WEB):
        done = subprocess.run(
            [*command, *map(str, arguments)], cwd=cwd, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def drive(node, tmp_path_factory):
    """Runs one of the jobs of driver.ts on a world."""
    folder = tmp_path_factory.mktemp("driver")
    options = {
        "entryPoints": [str(Path(__file__).with_name("driver.ts"))],
        "outfile": str(folder / "driver.js"),
        "bundle": True,
        "platform": "node",
    }
    node("--eval", f"require('esbuild').buildSync({json.dumps(options)})")

    def run(job, world, **given):
        (folder / "game.wasm").write_bytes(export_wasm(world))
        return json.loads(node(folder / "driver.js", job, folder / "game.wasm", json.dumps(given)))

    return run
