"""A sceptic can read all the code that checks a certificate."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[1] / "samples"
MOST_LINES = {
    "catabot-first-order": 2000,
    "catabot-deduction": 1500,
    "catabot": 800,
    "sweeper": 1700,
    "ceptre": 3800,
}
SOLVERS = {"highspy", "numpy", "pysat", "scipy", "wasmtime", "z3"}
VERIFY = """
import json, sys
from playproof.verify import verify
assert verify(sys.argv[1]).valid
print(json.dumps({name: getattr(module, "__file__", None) for name, module in sys.modules.items()}))
"""
CERTIFICATES = [
    path.relative_to(SAMPLES).as_posix()
    for path in sorted(SAMPLES.rglob("*.json"))
    if '"playproof-certificate"' in path.read_text("utf-8")[:60]
]


@pytest.mark.parametrize("name", CERTIFICATES)
def test_verifying_loads_few_lines_and_no_solver(name):
    kind = json.loads((SAMPLES / name).read_text("utf-8"))["kind"]
    most = next(lines for prefix, lines in MOST_LINES.items() if kind.startswith(prefix))
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", VERIFY, SAMPLES / name]))
    lines = {
        module: len(Path(file).read_bytes().splitlines())
        for module, file in loaded.items()
        if module.startswith("playproof")
    }
    print(kind, sum(lines.values()))
    assert sum(lines.values()) <= most, lines
    assert not SOLVERS & set(loaded)
